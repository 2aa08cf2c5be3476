#include "review/trees/map_pairs.h"

#include "base/dictionary.h"
#include "base/digest.h"
#include "base/names.h"
#include "base/text.h"
#include "files/path.h"
#include "load/loader.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>

/* The search starts from here, and so does each path that it gives. */
#define TOP "./"

struct finder {
    struct arena *arena;
    const struct tree *trees;
    const struct warning_sink *warnings;
    struct input_files found[VERSION_COUNT];
    string_list named_paths;           /* These are the pathspecs that are plain paths. */
    const struct dictionary *selected; /* It is NULL if there are no pathspecs. */
    string_list lost_submodules;
    candidate_list candidates[VERSION_COUNT];
};

static const char *path_from_top(const struct input_file *file)
{
    return file->path + strlen(TOP);
}

/* A folder that cannot be searched is judged by a map that it might hold. */
static const char *path_to_select(struct arena *arena, const struct input_file *file)
{
    return file->failure ? path_join(arena, path_from_top(file), "map.tmx") : path_from_top(file);
}

static bool is_selected(const struct finder *finder, enum version version,
                        const struct input_file *file)
{
    const struct tree *tree = &finder->trees[version];
    if (tree->repository && git_files_ignore(tree->files, file->path))
        return false;
    const char *path = path_to_select(finder->arena, file);
    if (!finder->selected || dictionary_get(finder->selected, path))
        return true;
    const char *folder = path_join(finder->arena, path_from_top(file), "");
    for (size_t i = 0; file->failure && i < finder->named_paths.count; i++)
        if (text_starts_with(finder->named_paths.items[i], folder))
            return true;
    return false;
}

static bool is_lost_submodule(const struct file_source *files, const char *folder)
{
    struct arena scratch = {0};
    bool is_lost = !file_exists(files, arena_format(&scratch, "%s/.git", folder)) && errno == EIO;
    arena_free(&scratch);
    return is_lost;
}

static bool note_failure(struct finder *finder, enum version version, const struct input_file *file,
                         struct error *err)
{
    const struct tree *tree = &finder->trees[version];
    const char *path = path_from_top(file);
    if (!path[0] || !is_lost_submodule(tree->files, path))
        return FAIL(err, "%s", file->failure);
    ARENA_APPEND(finder->arena, finder->lost_submodules, arena_format(finder->arena, "%s/", path));
    /* The other tree has the same commit if it fails alike. An empty folder has no maps either. */
    const struct file_source *other = finder->trees[version == BEFORE ? AFTER : BEFORE].files;
    struct error cause;
    bool is_alike = file_can_search_folder(other, file->path, &cause)
                        ? !*file_list_folder(finder->arena, other, file->path)
                        : !strcmp(cause.message, file->failure);
    if (!is_alike)
        warn(finder->warnings, "%s; any maps in it are not compared", file->failure);
    return true;
}

/* Of git's magic, which starts with a colon, only ":/" still leaves a plain path. */
static string_list list_named_paths(struct arena *arena, const struct tree *tree)
{
    string_list named = {0};
    for (size_t i = 0; i < tree->pathspecs.count; i++) {
        const char *pathspec = tree->pathspecs.items[i];
        const char *path = pathspec[0] == ':' ? NULL : tree_path_of(arena, tree, pathspec);
        if (text_starts_with(pathspec, ":/"))
            path = path_kept_inside(arena, pathspec + 2);
        if (path)
            ARENA_APPEND(arena, named, path);
    }
    return named;
}

static bool search_trees(struct finder *finder, struct input_request search, struct error *err)
{
    struct arena *arena = finder->arena;
    const struct tree *earlier = &finder->trees[BEFORE];
    const char *top = TOP;
    finder->named_paths = list_named_paths(arena, earlier);
    search.names = (string_list){.items = &top, .count = 1};
    search.named_below = finder->named_paths;
    search.takes_worlds = true;
    string_list paths = {0};
    for (enum version version = BEFORE; version <= AFTER; version++) {
        struct input_files *found = &finder->found[version];
        if (!inputs_gather(arena, finder->trees[version].files, &search, found, err))
            return false;
        for (size_t i = 0; i < found->list.count; i++)
            ARENA_APPEND(arena, paths, path_to_select(arena, &found->list.items[i]));
    }
    if (!earlier->pathspecs.count)
        return true;
    finder->selected = repository_select(arena, earlier->pathspecs, paths, earlier->id, err);
    return finder->selected;
}

static bool note_failures(struct finder *finder, enum version version, struct error *err)
{
    const input_file_list *files = &finder->found[version].list;
    for (size_t i = 0; i < files->count; i++) {
        const struct input_file *file = &files->items[i];
        if (file->failure && is_selected(finder, version, file) &&
            !note_failure(finder, version, file, err))
            return false;
    }
    return true;
}

/* Names that differ only in how their accents are encoded are one name. */
static void add_candidate(struct finder *finder, enum version version,
                          const struct input_file *file)
{
    const char *path = path_from_top(file);
    if (file->failure || !is_selected(finder, version, file))
        return;
    for (size_t i = 0; i < finder->lost_submodules.count; i++)
        if (text_starts_with(path, finder->lost_submodules.items[i]))
            return;
    ARENA_APPEND(
        finder->arena, finder->candidates[version],
        (struct candidate){.thing = file, .keys = {path, name_compose(finder->arena, path)}});
}

static struct map_pair map_pair_of(struct pair match)
{
    struct map_pair pair = {.may_be_foreign = true};
    for (enum version version = BEFORE; version <= AFTER; version++) {
        if (!match.of[version])
            continue;
        const struct input_file *file = match.of[version]->thing;
        pair.paths[version] = path_from_top(file);
        pair.may_be_foreign &= file->may_be_foreign;
    }
    return pair;
}

/* Renames. Files are taken for edited copies of each other by the features that they share. Those
 * of a map are its objects and its small groups of cells, wherever they lie. Its tilesets do not
 * count, since unrelated maps share them. Any other file has its lines. */

enum {
    SKETCH_SIZE = 128,
    MAX_LINE_SIZE = 64,       /* Longer lines are cut into pieces of this size. */
    MIN_SHARED_FEATURES = 16, /* Any two small maps have some in common. */
    MIN_SIMILARITY = 500,
    /* Files that share none of their first so many samples are all but certainly unlike. */
    FIRST_SAMPLES = 16,
};

/* The smallest hashes of a file's distinct features, in order. They are a fair sample of it. */
struct sketch {
    int64_t map_area; /* It is in cells. */
    size_t count;
    uint64_t hashes[SKETCH_SIZE];
};

static void add_hash(struct sketch *sketch, uint64_t hash)
{
    size_t place = sketch->count;
    while (place && sketch->hashes[place - 1] > hash)
        place--;
    if (place == SKETCH_SIZE || (place && sketch->hashes[place - 1] == hash))
        return;
    if (sketch->count < SKETCH_SIZE)
        sketch->count++;
    memmove(sketch->hashes + place + 1, sketch->hashes + place,
            (sketch->count - 1 - place) * sizeof hash);
    sketch->hashes[place] = hash;
}

static void add_lines(struct sketch *sketch, const struct file_source *files, const char *path)
{
    struct bytes text = {0};
    bool is_read = file_read_whole(files, path, &text, IGNORE_ERROR);
    size_t start = 0;
    for (size_t i = 0; is_read && i < text.count; i++) {
        bool ends_line = text.items[i] == '\n' || text.items[i] == '\r';
        if (!ends_line && i - start < MAX_LINE_SIZE)
            continue;
        if (i > start)
            add_hash(sketch, hash_bytes(0, text.items + start, i - start));
        start = i + 1;
    }
    free(text.items);
}

static uint64_t hash_text(uint64_t hash, const char *text)
{
    return text ? hash_bytes(hash, text, strlen(text)) : hash;
}

/* It stays the same when the tilesets are numbered anew. */
static uint64_t hash_gid(const struct tileset_list *tilesets, uint32_t gid)
{
    const struct tileset_entry *entry = gid ? tileset_list_find(tilesets, gid) : NULL;
    return entry ? hash_text(gid - entry->first_gid, entry->tileset->name) : gid;
}

/* Each cell that has a tile gives a feature, together with those to its right and below it. */
static void add_cells_in(struct sketch *sketch, const struct cells *cells,
                         const uint64_t *code_hashes, struct rect area)
{
    for (int64_t y = area.top; y < area.bottom; y++) {
        for (int64_t x = area.left; x < area.right; x++) {
            uint32_t code = cells_at(cells, x, y);
            if (!code)
                continue;
            uint32_t right = x + 1 < cells->bounds.right ? cells_at(cells, x + 1, y) : 0;
            uint32_t below = y + 1 < cells->bounds.bottom ? cells_at(cells, x, y + 1) : 0;
            uint64_t hash = hash_mix(1, code_hashes[code]);
            add_hash(sketch, hash_mix(hash_mix(hash, code_hashes[right]), code_hashes[below]));
        }
    }
}

static void add_cells(struct sketch *sketch, const struct map *map, const struct cells *cells)
{
    uint64_t *code_hashes = allocate(cells_code_count(cells), sizeof *code_hashes);
    for (size_t code = 0; code < cells_code_count(cells); code++)
        code_hashes[code] = hash_gid(&map->tilesets, cells_gid(cells, code));
    if (!cells->sparse)
        add_cells_in(sketch, cells, code_hashes, cells->bounds);
    for (size_t i = 0; cells->sparse && i < cells->blocks.count; i++) {
        struct position block = cells->blocks.items[i];
        struct rect area = rect_magnified(rect_at(block.x, block.y, 1, 1),
                                          (struct position){CELL_BLOCK_SIDE, CELL_BLOCK_SIDE});
        add_cells_in(sketch, cells, code_hashes, rect_intersection(area, cells->bounds));
    }
    free(code_hashes);
}

static void add_map(struct sketch *sketch, const struct map *map)
{
    sketch->map_area = map->grid.columns * map->grid.rows;
    for (const struct layer *layer = map->layers; layer; layer = layer->next) {
        if (layer->cells)
            add_cells(sketch, map, layer->cells);
        for (size_t i = 0; i < layer->object_count; i++) {
            const struct object *object = &layer->objects[i];
            double box[] = {object->x, object->y, object->width, object->height};
            uint64_t hash = hash_text(hash_gid(object->tilesets, object->gid), object->name);
            add_hash(sketch, hash_bytes(hash, box, sizeof box));
        }
    }
}

/* It is empty if the file cannot be read. */
static struct sketch sketch_of_file(const struct file_source *files, const char *path,
                                    struct shared_cache *tilesets)
{
    struct sketch sketch = {0};
    struct loader *loader = loader_new(files, &(struct load_options){0}, tilesets);
    const struct world *world = loader_read_input(loader, path, IGNORE_ERROR);
    if (!loader_input_is_map(loader))
        add_lines(&sketch, files, path);
    else if (world)
        add_map(&sketch, world->maps[0].map);
    loader_free(loader);
    return sketch;
}

/* Estimates the share of both files' features that each has, in thousandths. It is 0 for files that
 * share too little to be taken for versions of one. */
static int sketches_similarity(const struct sketch *a, const struct sketch *b)
{
    /* A few tiles can be put together in only a few ways, which unrelated maps share. Such
     * maps must be of a like size too. */
    bool is_poor = a->count < SKETCH_SIZE && b->count < SKETCH_SIZE;
    if (is_poor && max64(a->map_area, b->map_area) / 2 > min64(a->map_area, b->map_area))
        return 0;
    int sampled = 0, shared = 0;
    for (size_t i = 0, j = 0; sampled < SKETCH_SIZE && (i < a->count || j < b->count); sampled++) {
        if (sampled == FIRST_SAMPLES && !shared)
            return 0;
        uint64_t first = i < a->count ? a->hashes[i] : UINT64_MAX;
        uint64_t second = j < b->count ? b->hashes[j] : UINT64_MAX;
        shared += first == second;
        i += first <= second;
        j += second <= first;
    }
    if (shared < MIN_SHARED_FEATURES)
        return 0;
    int similarity = 1000 * shared / sampled;
    return similarity >= MIN_SIMILARITY ? similarity : 0;
}

/* Each removed map is compared with each added one, so the search is given up past this many. */
enum { MAX_COMPARISONS = 4 * 1000 * 1000 };
enum { IDLE_TILESET_BYTES = 16 * 1024 * 1024 };

/* A map that only one tree has. */
struct lone_map {
    struct map_pair *pair;
    struct sketch sketch;
    int best_similarity;
    struct lone_map *best; /* It is NULL if none is like it, or two are equally so. */
};

typedef LIST(struct lone_map) lone_map_list;

/* Returns false if there is nothing to join. */
static bool list_lone_maps(struct arena *arena, map_pair_list pairs,
                           lone_map_list lists[VERSION_COUNT])
{
    lists[BEFORE].count = 0;
    lists[AFTER].count = 0;
    for (size_t i = 0; i < pairs.count; i++) {
        struct map_pair *pair = &pairs.items[i];
        if (!pair->paths[BEFORE] != !pair->paths[AFTER])
            ARENA_APPEND(arena, lists[pair->paths[AFTER] ? AFTER : BEFORE],
                         (struct lone_map){.pair = pair});
    }
    return lists[BEFORE].count && lists[AFTER].count;
}

/* It leaves the removed map's pair with no path. */
static void join(const struct lone_map *removed, const struct lone_map *added)
{
    added->pair->paths[BEFORE] = removed->pair->paths[BEFORE];
    added->pair->may_be_foreign &= removed->pair->may_be_foreign;
    added->pair->is_renamed = true;
    removed->pair->paths[BEFORE] = NULL;
}

/* Of maps with the same content, those that keep their name or their folder are paired first. */
static candidate_list list_by_content(struct arena *arena, const struct tree *tree,
                                      lone_map_list maps)
{
    candidate_list list = {0};
    for (size_t i = 0; i < maps.count; i++) {
        const char *path = map_pair_path(maps.items[i].pair);
        struct digest digest;
        if (!file_digest(tree->files, path, &digest))
            continue;
        const char *content = arena_string(arena, digest_to_text(digest).digits);
        struct candidate candidate = {.thing = &maps.items[i],
                                      .keys = {path_join(arena, content, path_name(path)),
                                               path_join(arena, content, path_folder(arena, path)),
                                               content}};
        ARENA_APPEND(arena, list, candidate);
    }
    return list;
}

static void join_equal_maps(struct arena *arena, const struct tree *trees,
                            const lone_map_list lists[VERSION_COUNT])
{
    candidate_list candidates[] = {list_by_content(arena, &trees[BEFORE], lists[BEFORE]),
                                   list_by_content(arena, &trees[AFTER], lists[AFTER])};
    pair_list matches = pair_up(arena, candidates);
    for (size_t i = 0; i < matches.count; i++) {
        const struct pair *match = &matches.items[i];
        if (match->of[BEFORE] && match->of[AFTER])
            join(pair_thing(match, BEFORE), pair_thing(match, AFTER));
    }
}

static void offer(struct lone_map *map, struct lone_map *other, int similarity)
{
    if (similarity == map->best_similarity)
        map->best = NULL;
    if (similarity > map->best_similarity) {
        map->best_similarity = similarity;
        map->best = other;
    }
}

static void join_similar_maps(const struct tree *trees, const lone_map_list lists[VERSION_COUNT])
{
    if (lists[BEFORE].count > MAX_COMPARISONS / lists[AFTER].count)
        return;
    struct shared_cache *tilesets = shared_cache_new(IDLE_TILESET_BYTES);
    for (enum version version = BEFORE; version <= AFTER; version++) {
        for (size_t i = 0; i < lists[version].count; i++) {
            struct lone_map *map = &lists[version].items[i];
            map->sketch = sketch_of_file(trees[version].files, map_pair_path(map->pair), tilesets);
        }
    }
    shared_cache_free(tilesets);
    for (size_t i = 0; i < lists[BEFORE].count; i++) {
        for (size_t j = 0; j < lists[AFTER].count; j++) {
            struct lone_map *removed = &lists[BEFORE].items[i], *added = &lists[AFTER].items[j];
            int similarity = sketches_similarity(&removed->sketch, &added->sketch);
            offer(removed, added, similarity);
            offer(added, removed, similarity);
        }
    }
    for (size_t i = 0; i < lists[BEFORE].count; i++) {
        const struct lone_map *removed = &lists[BEFORE].items[i];
        if (removed->best && removed->best->best == removed)
            join(removed, removed->best);
    }
}

/* Maps with the same content are joined first. Of the rest, two are joined if they are mostly the
 * same, and neither is as much like any other. The pairs are then in no order. */
static void join_renames(const struct tree trees[VERSION_COUNT], map_pair_list *pairs)
{
    struct arena scratch = {0};
    lone_map_list lists[VERSION_COUNT] = {{0}};
    if (list_lone_maps(&scratch, *pairs, lists))
        join_equal_maps(&scratch, trees, lists);
    if (list_lone_maps(&scratch, *pairs, lists))
        join_similar_maps(trees, lists);
    arena_free(&scratch);
    size_t kept = 0;
    for (size_t i = 0; i < pairs->count; i++)
        if (map_pair_path(&pairs->items[i]))
            pairs->items[kept++] = pairs->items[i];
    pairs->count = kept;
}

static int compare_pairs(const void *a, const void *b)
{
    return strcmp(map_pair_path(a), map_pair_path(b));
}

bool map_pairs_find(struct arena *arena, const struct tree trees[VERSION_COUNT],
                    struct input_request search, const struct warning_sink *warnings,
                    map_pair_list *pairs, struct error *err)
{
    struct finder finder = {.arena = arena, .trees = trees, .warnings = warnings};
    if (!search_trees(&finder, search, err))
        return false;
    for (enum version version = BEFORE; version <= AFTER; version++)
        if (!note_failures(&finder, version, err))
            return false;
    for (enum version version = BEFORE; version <= AFTER; version++)
        for (size_t i = 0; i < finder.found[version].list.count; i++)
            add_candidate(&finder, version, &finder.found[version].list.items[i]);
    pair_list matches = pair_up(arena, finder.candidates);
    *pairs = (map_pair_list){0};
    for (size_t i = 0; i < matches.count; i++)
        ARENA_APPEND(arena, *pairs, map_pair_of(matches.items[i]));
    /* Paths that select nothing are probably mistyped, and must not pass for an unchanged game. */
    if (!pairs->count)
        return !finder.selected || FAIL(err, "the paths select no map or world on either side");
    join_renames(trees, pairs);
    LIST_SORT(*pairs, compare_pairs);
    return true;
}
