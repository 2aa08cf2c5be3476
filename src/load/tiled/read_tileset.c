/* Reads tilesets, their tiles, and references to images. */
#include "base/base64.h"
#include "base/color.h"
#include "base/dictionary.h"
#include "base/names.h"
#include "base/stated_limits.h"
#include "files/locate.h"
#include "files/path.h"
#include "files/url.h"
#include "load/loader_private.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

enum { OLD_DELAY_UNIT_MS = 10 };

/* After the first, these are three rows of three. */
static const char *const alignments[] = {"unspecified", "topleft",     "top",   "topright",
                                         "left",        "center",      "right", "bottomleft",
                                         "bottom",      "bottomright", NULL};

const struct image_reference *read_image(struct loader *loader, struct document *document,
                                         const struct node *owner)
{
    const struct node *node = node_child(owner, "image");
    if (!node)
        return NULL;
    const struct node *data = node_child(node, "data");
    struct image_reference image = {0};
    const char *source = node_string(node, "source", NULL);
    if (source && reference_is_url(source)) {
        image.path = url_shortened(document->model, source);
        image.is_url = true;
    } else if (source) {
        image.path = loader_resolve(loader, document, source);
    } else if (data && data->text) {
        struct error fault;
        size_t length = strlen(data->text);
        unsigned char *bytes = arena_allocate(document->model, base64_room(length), 1);
        if (!base64_decode(&(struct base64){0}, data->text, length, bytes, &image.size, &fault))
            document_fail(document, data->line, "embedded image: %s", fault.message);
        image.data = bytes;
        image.path = arena_format(document->model, "embedded at %s:%d", document->path, node->line);
    } else {
        return NULL;
    }
    if (color_parse_loosely(node_string(node, "trans", ""), &image.color_key))
        image.color_key |= COLOR_OPAQUE;
    else if (node_has(node, "trans"))
        note_unreadable(document, node, "trans", "a colour such as #ff00ff", &image.unreadable);
    return arena_copy(document->model, &image, 1, sizeof image);
}

/* The tile's properties whose names start with "animation-", by name. Returns NULL if there are
 * none. */
static struct dictionary *find_animation_properties(struct document *document,
                                                    const struct node *tile)
{
    static const char prefix[] = "animation-";
    struct dictionary *found = NULL;
    FOR_EACH_CHILD (properties, tile, "properties") {
        FOR_EACH_CHILD (property, properties, "property") {
            const char *name = node_string(property, "name", "");
            if (strncmp(name, prefix, sizeof prefix - 1) != 0)
                continue;
            if (!found)
                found = dictionary_new(&document->arena);
            void **first = dictionary_text_slot(found, name);
            if (!*first)
                *first = property;
        }
    }
    return found;
}

static const struct node *find_numbered_property(const struct dictionary *properties,
                                                 const char *prefix, size_t number)
{
    char name[64];
    snprintf(name, sizeof name, "%s%zu", prefix, number);
    return dictionary_get(properties, name);
}

static void read_frames(struct document *document, const struct node *node, struct tile *tile)
{
    LIST(struct frame) frames = {0};
    FOR_EACH_CHILD (animation, node, "animation")
        FOR_EACH_CHILD (frame, animation, "frame")
            LIST_APPEND(frames, (struct frame){node_integer(document, frame, "tileid", 0),
                                               node_integer(document, frame, "duration", 0)});
    /* Tiled follows The Mana World's convention of giving frames as properties. */
    const struct dictionary *properties =
        frames.count || document->is_json ? NULL : find_animation_properties(document, node);
    while (properties) {
        const struct node *id = find_numbered_property(properties, "animation-frame", frames.count);
        const struct node *delay =
            find_numbered_property(properties, "animation-delay", frames.count);
        if (!id || !delay)
            break;
        LIST_APPEND(frames,
                    (struct frame){node_integer(document, id, "value", 0),
                                   node_integer(document, delay, "value", 0) * OLD_DELAY_UNIT_MS});
    }
    tile->frames = arena_copy(document->model, frames.items, frames.count, sizeof *frames.items);
    tile->frame_count = frames.count;
    free(frames.items);
}

static int compare_tiles(const void *left, const void *right)
{
    return COMPARE(((const struct tile *)left)->id, ((const struct tile *)right)->id);
}

static void read_tiles(struct loader *loader, struct document *document, const struct node *node,
                       struct tileset *tileset)
{
    struct tile *tiles =
        arena_allocate(&document->arena, node_count_children(node, "tile"), sizeof *tiles);
    FOR_EACH_CHILD (child, node, "tile") {
        struct tile tile = {.image = read_image(loader, document, child)};
        read_frames(document, child, &tile);
        read_collision_shapes(loader, document, child, &tile);
        tile.class_name = read_class_name(document, child, NULL);
        tile.level = read_level(document, child, tile.level);
        if (!tile.image && !tile.frame_count && !tile.collision_shape_count && !tile.class_name &&
            !tile.level.given && !tile.level.unreadable)
            continue;
        tile.id = node_integer(document, child, "id", 0);
        tile.part = rect_at(
            node_integer(document, child, "x", 0), node_integer(document, child, "y", 0),
            node_integer(document, child, "width", 0), node_integer(document, child, "height", 0));
        tiles[tileset->tile_count++] = tile;
    }
    /* Tiles may share an id, as after a bad merge. */
    tileset->tiles =
        sort_into_model(document, tiles, &tileset->tile_count, sizeof *tiles, compare_tiles, true);
}

static struct position read_isometric_cell(const struct node *grid)
{
    if (!grid || strcmp(node_string(grid, "orientation", ""), "isometric") != 0)
        return (struct position){0, 0};
    return (struct position){
        clamp64(floor64(read_real_loosely(grid, "width", 1)), 1, MAX_CELL_SIDE),
        clamp64(floor64(read_real_loosely(grid, "height", 1)), 1, MAX_CELL_SIDE)};
}

static const struct tileset *read_tileset(struct loader *loader, struct document *document,
                                          const struct node *node)
{
    struct tileset *tileset = ARENA_NEW(document->model, struct tileset);
    tileset->name = arena_string(document->model, node_string(node, "name", ""));
    tileset->path = node == document->root ? arena_string(document->model, document->path) : NULL;
    tileset->tile_width = node_integer_in(document, node, "tilewidth", 0, 0, INT32_MAX);
    tileset->tile_height = node_integer_in(document, node, "tileheight", 0, 0, INT32_MAX);
    tileset->margin = node_integer_in(document, node, "margin", 0, 0, INT32_MAX);
    tileset->spacing = node_integer_in(document, node, "spacing", 0, 0, INT32_MAX);
    tileset->atlas = read_image(loader, document, node);
    if (tileset->atlas) {
        const struct node *image = node_child(node, "image");
        tileset->saved_atlas_size.x = (int64_t)read_real_loosely(image, "width", 0);
        tileset->saved_atlas_size.y = (int64_t)read_real_loosely(image, "height", 0);
        tileset->saved_columns = (int64_t)read_real_loosely(node, "columns", 0);
    }
    if (tileset->atlas && !(tileset->tile_width && tileset->tile_height))
        tileset->failure = arena_format(
            document->model, "tileset '%s' (%s:%d) needs a tilewidth and a tileheight above 0",
            tileset->name, document->path, node->line);
    FOR_EACH_CHILD (offset, node, "tileoffset")
        tileset->tile_offset = (struct position){llround(node_real(document, offset, "x", 0)),
                                                 llround(node_real(document, offset, "y", 0))};
    int alignment =
        node_choice(document, node, "objectalignment", alignments, &tileset->unreadable.alignment);
    div_t row_and_column = div(alignment - 1, 3);
    tileset->aligned = alignment;
    tileset->alignment = (struct point){row_and_column.rem / 2.0, row_and_column.quot / 2.0};
    tileset->fit_to_grid = node_choice(document, node, "tilerendersize", NAMES("tile", "grid"),
                                       &tileset->unreadable.render_size);
    tileset->keep_aspect =
        node_choice(document, node, "fillmode", NAMES("stretch", "preserve-aspect-fit"),
                    &tileset->unreadable.fill_mode);
    tileset->isometric_cell = read_isometric_cell(node_child(node, "grid"));
    read_tiles(loader, document, node, tileset);
    tileset->details = read_details(document, node);
    read_tile_details(document, node, tileset);
    return tileset;
}

const void *read_tileset_file(struct loader *loader, struct document *document)
{
    return read_tileset(loader, document, document->root);
}

const struct tileset *loader_read_tileset(struct loader *loader, const char *path,
                                          struct error *err)
{
    return loader_read_file(loader, path, "tileset", read_tileset_file, err);
}

bool tileset_is_built_in(const char *source)
{
    return !strncmp(source, ":/", 2) || !strncmp(source, "qrc:/", 5);
}

static bool can_locate(struct arena *arena, const struct file_source *files, const char *path)
{
    path = file_locate_whole_name(arena, files, path);
    return file_is_allowed(files, path, IGNORE_ERROR) && file_exists(files, path);
}

/* Maps exported to JSON often still name the TSX of a tileset that was exported too. */
static const struct tileset *read_exported_twin(struct loader *loader, struct document *document,
                                                const char *path, struct error *cause)
{
    static const char *const extensions[] = {"tsj", "json"};
    const char *extension = path_extension(path);
    if (strcasecmp(extension, "tsx") != 0 || can_locate(&document->arena, loader->files, path))
        return NULL;
    for (size_t i = 0; i < COUNT_OF(extensions); i++) {
        const char *twin =
            arena_format(&document->arena, "%.*s%s", (int)(extension - path), path, extensions[i]);
        if (!can_locate(&document->arena, loader->files, twin))
            continue;
        struct error fault;
        const struct tileset *tileset = loader_read_tileset(loader, twin, &fault);
        if (tileset) {
            warn(loader->options.warnings, "%s: tileset %s is missing; using %s", document->path,
                 path, twin);
            return tileset;
        }
        /* A .json of that name may well be something else, such as the map's own export. */
        if (!strcmp(extensions[i], "tsj"))
            error_append(cause, "; nor can its twin be read: %s", fault.message);
    }
    return NULL;
}

static const struct tileset *read_external_tileset(struct loader *loader, struct document *document,
                                                   const char *source)
{
    struct error cause;
    const struct tileset *tileset = NULL;
    const char *path = source;
    if (tileset_is_built_in(source)) {
        error_set(&cause,
                  "%s is built into the Tiled editor, where it marks AutoMapping rules, and is not "
                  "a file; hide the layers that use it, or refer to a copy of it",
                  source);
    } else {
        path = loader_resolve(loader, document, source);
        tileset = loader_read_tileset(loader, path, &cause);
        if (!tileset)
            tileset = read_exported_twin(loader, document, path, &cause);
    }
    if (tileset)
        return tileset;
    struct tileset unread = {.name = "",
                             .path = arena_string(document->model, path),
                             .failure = arena_format(document->model, "tileset %s", cause.message)};
    return arena_copy(document->model, &unread, 1, sizeof unread);
}

static int compare_entries(const void *left, const void *right)
{
    const struct tileset_entry *a = left, *b = right;
    return COMPARE(a->first_gid, b->first_gid);
}

struct tileset_list read_tilesets(struct loader *loader, struct document *document,
                                  const struct node *owner)
{
    size_t count = 0;
    struct tileset_entry *entries =
        arena_allocate(&document->arena, node_count_children(owner, "tileset"), sizeof *entries);
    FOR_EACH_CHILD (node, owner, "tileset") {
        const char *source = node_string(node, "source", NULL);
        if (count && !node_has(node, "firstgid"))
            document_fail(document, node->line, "the tileset has no firstgid");
        struct tileset_entry *entry = &entries[count++];
        entry->first_gid = (uint32_t)node_integer_in(document, node, "firstgid", 1, 0, UINT32_MAX);
        entry->tileset = source ? read_external_tileset(loader, document, source)
                                : read_tileset(loader, document, node);
        entry->reference = source ? read_details(document, node) : NULL;
    }
    entries = sort_into_model(document, entries, &count, sizeof *entries, compare_entries, false);
    return (struct tileset_list){entries, count};
}
