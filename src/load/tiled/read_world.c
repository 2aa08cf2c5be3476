/* Reads a world: the maps that it lists, and those that its patterns find. */
#include "base/dictionary.h"
#include "base/stated_limits.h"
#include "files/library.h"
#include "files/path.h"
#include "load/file_kind.h"
#include "load/loader_private.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

#define PCRE2_CODE_UNIT_WIDTH 8
#include <pcre2.h>

#define PCRE2_FUNCTIONS(X)                                                                         \
    X(pcre2_code_free)                                                                             \
    X(pcre2_compile)                                                                               \
    X(pcre2_get_error_message)                                                                     \
    X(pcre2_get_ovector_pointer)                                                                   \
    X(pcre2_match)                                                                                 \
    X(pcre2_match_context_create)                                                                  \
    X(pcre2_match_context_free)                                                                    \
    X(pcre2_match_data_create_from_pattern)                                                        \
    X(pcre2_match_data_free)                                                                       \
    X(pcre2_pattern_info)                                                                          \
    X(pcre2_set_callout)                                                                           \
    X(pcre2_set_heap_limit)                                                                        \
    X(pcre2_set_match_limit)
#define SYMBOL(name) LIBRARY_SYMBOL(pcre2, name)

static struct {
    PCRE2_FUNCTIONS(LIBRARY_POINTER)
} pcre2 = {PCRE2_FUNCTIONS(LIBRARY_POINTER_VALUE)};

/* Ample for a file name, and small enough that a runaway expression fails at once. */
enum { MATCH_LIMIT = 100000, HEAP_LIMIT_KIB = 16384, CAPTURE_COUNT = 2 };

struct world_reader {
    struct loader *loader;
    struct document *document;
    LIST(struct placed_map) maps;
    int64_t named_count, cell_count, pattern_steps;
    const char **names;       /* They are in the world's folder, and NULL until needed. */
    struct dictionary *kinds; /* It has what find_kind() said of each name. */
};

struct pattern {
    const struct node *node;
    pcre2_code *code;
    struct position multiplier, offset;
};

static void add_map(struct world_reader *reader, const struct node *node, const char *file,
                    struct position position)
{
    struct loader *loader = reader->loader;
    reader->named_count++;
    if (reader->named_count > MAX_WORLD_MAPS) {
        document_fail(reader->document, node->line, "the world passes the limit of %d maps",
                      MAX_WORLD_MAPS);
        return;
    }
    struct error cause;
    const char *path = loader_resolve(loader, reader->document, file);
    const struct map *map = loader_read_map(loader, path, &cause);
    if (!map && loader->options.keeps_broken_members)
        map = arena_copy(&loader->model, &(struct map){.path = path}, 1, sizeof *map);
    if (map) {
        LIST_APPEND(reader->maps, (struct placed_map){map, position});
        reader->cell_count += map->cell_count;
    } else if (loader->options.allow_missing) {
        warn(loader->options.warnings, "%s:%d: map %s", reader->document->path, node->line,
             cause.message);
    } else {
        document_fail_as(reader->document, ERROR_MISSING_MAP, node->line, "map %s", cause.message);
    }
    if (map && reader->cell_count > MAX_CELLS)
        document_fail(reader->document, node->line,
                      "with %s the world passes the limit of %" PRId64 " stored cells", map->path,
                      MAX_CELLS);
}

/* Returns one of document_kinds, "placeholder" or "other". */
static const char *find_kind(const struct file_source *files, const char *path)
{
    /* What a file outside the root holds must make no difference. */
    if (!file_is_allowed(files, path, IGNORE_ERROR))
        return has_image_extension(path) ? "other" : "map";
    const char *kind = tiled_file_kind(files, path);
    if (kind)
        return kind;
    return !has_image_extension(path) && file_is_placeholder(files, path) ? "placeholder" : "other";
}

/* A pattern is unanchored, so it also finds such things as its maps' pictures and tilesets. A file
 * that has lost its content counts if maps have such an extension, or the pattern spells it out. */
static bool could_be_map(struct world_reader *reader, const char *name, bool matches_to_end)
{
    const char **kind = dictionary_text_slot(reader->kinds, name);
    if (!*kind)
        *kind = find_kind(reader->loader->files,
                          path_beside(&reader->document->arena, reader->document->base, name));
    if (!strcmp(*kind, "placeholder"))
        return matches_to_end || has_generic_extension(name);
    return !strcmp(*kind, "map");
}

/* PCRE2's own limit starts afresh at each place in each name. */
static int count_step(pcre2_callout_block *block, void *context)
{
    (void)block;
    struct world_reader *reader = context;
    reader->pattern_steps++;
    return reader->pattern_steps > MAX_PATTERN_STEPS ? PCRE2_ERROR_MATCHLIMIT : 0;
}

static int64_t place_on_axis(struct document *document, const char *name, const PCRE2_SIZE *capture,
                             int64_t multiplier, int64_t offset)
{
    int64_t index = 0;
    if (capture[0] != PCRE2_UNSET && capture[1] > capture[0])
        index =
            strtoll(arena_substring(&document->arena, name + capture[0], capture[1] - capture[0]),
                    NULL, 10);
    double place = (double)index * (double)multiplier + (double)offset;
    if (place >= -MAX_COORDINATE && place <= MAX_COORDINATE)
        return (int64_t)place;
    document_fail(document, 0, "'%s' is placed past the limit of %g pixels", name, MAX_COORDINATE);
    return 0;
}

static void add_matching_maps(struct world_reader *reader, struct pattern pattern)
{
    struct document *document = reader->document;
    pcre2_match_data *match = pcre2.pcre2_match_data_create_from_pattern(pattern.code, NULL);
    pcre2_match_context *limits = pcre2.pcre2_match_context_create(NULL);
    if (!match || !limits)
        memory_exhausted();
    pcre2.pcre2_set_match_limit(limits, MATCH_LIMIT);
    pcre2.pcre2_set_heap_limit(limits, HEAP_LIMIT_KIB);
    pcre2.pcre2_set_callout(limits, count_step, reader);
    if (!reader->names) {
        reader->loader->pattern_folder = path_folder(document->model, document->base);
        reader->names = file_list_folder(&document->arena, reader->loader->files,
                                         reader->loader->pattern_folder);
        reader->kinds = dictionary_new(&document->arena);
    }
    for (const char **names = reader->names; *names && !document->failed; names++) {
        int result = count_step(NULL, reader);
        if (!result)
            result = pcre2.pcre2_match(pattern.code, (PCRE2_SPTR)*names, PCRE2_ZERO_TERMINATED, 0,
                                       0, match, limits);
        if (result < 0 && result != PCRE2_ERROR_NOMATCH)
            document_fail(document, pattern.node->line,
                          "the pattern passes the match limit on '%s'; simplify its regexp",
                          *names);
        const PCRE2_SIZE *captures = pcre2.pcre2_get_ovector_pointer(match);
        /* Tiled does not list hidden files, such as the "._map.tmx" that macOS leaves. */
        if (result < 0 || **names == '.')
            continue;
        bool matches_to_end = !(*names)[captures[1]];
        if (!could_be_map(reader, *names, matches_to_end))
            continue;
        struct position position = {
            place_on_axis(document, *names, captures + 2, pattern.multiplier.x, pattern.offset.x),
            place_on_axis(document, *names, captures + 4, pattern.multiplier.y, pattern.offset.y),
        };
        add_map(reader, pattern.node, *names, position);
    }
    pcre2.pcre2_match_context_free(limits);
    pcre2.pcre2_match_data_free(match);
}

/* Returns why Tiled drops the pattern, or NULL if it does not. */
static const char *pattern_flaw(struct document *document, struct pattern pattern)
{
    uint32_t capture_count;
    pcre2.pcre2_pattern_info(pattern.code, PCRE2_INFO_CAPTURECOUNT, &capture_count);
    if (capture_count != CAPTURE_COUNT)
        return "its regexp needs exactly two captures";
    if (!pattern.multiplier.x || !pattern.multiplier.y)
        return "a multiplier is 0";
    if (node_integer(document, pattern.node, "mapWidth", 1) <= 0 ||
        node_integer(document, pattern.node, "mapHeight", 1) <= 0)
        return "mapWidth and mapHeight must be above 0";
    return NULL;
}

static void read_pattern(struct world_reader *reader, const struct node *node)
{
    struct document *document = reader->document;
    static const struct library_symbol symbols[] = {PCRE2_FUNCTIONS(SYMBOL){NULL, NULL}};
    struct error failure;
    if (LOADS_LIBRARIES && !library_load("libpcre2-8.so.0", "libpcre2-8-0", symbols, &failure)) {
        document_fail(document, node->line, "to read a pattern, %s", failure.message);
        return;
    }
    const char *expression = node_string(node, "regexp", "");
    int fault;
    PCRE2_SIZE fault_offset;
    struct pattern pattern = {.node = node};
    pattern.multiplier.x = node_integer(document, node, "multiplierX", 1);
    pattern.multiplier.y = node_integer(document, node, "multiplierY", 1);
    pattern.offset.x = node_integer(document, node, "offsetX", 0);
    pattern.offset.y = node_integer(document, node, "offsetY", 0);
    pattern.code = pcre2.pcre2_compile((PCRE2_SPTR)expression, PCRE2_ZERO_TERMINATED,
                                       PCRE2_UTF | PCRE2_MATCH_INVALID_UTF | PCRE2_AUTO_CALLOUT,
                                       &fault, &fault_offset, NULL);
    if (!pattern.code) {
        PCRE2_UCHAR reason[256];
        pcre2.pcre2_get_error_message(fault, reason, sizeof reason);
        document_fail(document, node->line, "bad regexp '%s': %s", expression,
                      (const char *)reason);
        return;
    }
    const char *flaw = pattern_flaw(document, pattern);
    if (flaw)
        warn(reader->loader->options.warnings, "%s:%d: the pattern is ignored: %s", document->path,
             node->line, flaw);
    else
        add_matching_maps(reader, pattern);
    pcre2.pcre2_code_free(pattern.code);
}

const void *read_world(struct loader *loader, struct document *document)
{
    struct world_reader reader = {.loader = loader, .document = document};
    FOR_EACH_CHILD (node, document->root, "maps") {
        struct position position = {node_integer(document, node, "x", 0),
                                    node_integer(document, node, "y", 0)};
        if (!node_has(node, "fileName"))
            document_fail(document, node->line, "a map of the world has no fileName");
        if (!document->failed)
            add_map(&reader, node, node_string(node, "fileName", ""), position);
    }
    FOR_EACH_CHILD (node, document->root, "patterns")
        read_pattern(&reader, node);
    bool has_patterns = node_child(document->root, "patterns");
    if (!reader.maps.count && !loader->options.keeps_broken_members)
        document_fail(document, 0, "the world has no maps%s",
                      has_patterns ? ": no map in its folder matches a pattern" : "");
    struct world world = {.path = document->path, .map_count = reader.maps.count};
    world.details = read_details(document, document->root);
    world.maps =
        arena_copy(document->model, reader.maps.items, world.map_count, sizeof *world.maps);
    free(reader.maps.items);
    return arena_copy(document->model, &world, 1, sizeof world);
}
