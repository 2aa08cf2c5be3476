/* The rules about tilesets, and about the gids that name their tiles. */
#include "files/path.h"
#include "lint/checker.h"

#include <inttypes.h>
#include <stdlib.h>

/* Why the tileset has no such tile, or NULL if it has or its atlas cannot be read. */
static const char *find_tile_fault(struct checker *checker, const struct tileset *tileset,
                                   int64_t id)
{
    if (tileset->failure)
        return NULL;
    if (tileset->atlas) {
        struct position size = examine_image(checker, tileset->atlas)->size;
        if (!size.x || !rect_is_empty(tileset_atlas_part(tileset, size, id)))
            return NULL;
    } else {
        const struct tile *tile = tileset_find_tile(tileset, id);
        if (tile && tile->image)
            return NULL;
    }
    return arena_format(&checker->scratch, "tileset '%.200s' has no tile %" PRId64, tileset->name,
                        id);
}

static const char *find_gid_fault(struct checker *checker, const struct tileset_list *tilesets,
                                  uint32_t gid)
{
    if (!(gid & ~GID_FLAGS))
        return NULL;
    const struct tileset_entry *entry = tileset_list_find(tilesets, gid);
    if (!entry)
        return "it belongs to no tileset";
    return find_tile_fault(checker, entry->tileset, (gid & ~GID_FLAGS) - entry->first_gid);
}

/* A layer has one problem for all its cells, since one cause may spoil thousands. */
void check_cells(struct checker *checker, const struct element *element)
{
    const struct layer *layer = element->layer;
    const struct cells *cells = layer->cells;
    const char *first_fault = NULL;
    size_t *uses = NULL, first_code = 0, cell_count = 0;
    for (size_t code = 1; cells && code < cells_code_count(cells); code++) {
        const char *fault =
            find_gid_fault(checker, &element->map->tilesets, cells_gid(cells, code));
        if (!fault)
            continue;
        if (!uses)
            uses = cells_count_uses(cells);
        if (!cell_count) {
            first_fault = fault;
            first_code = code;
        }
        cell_count += uses[code];
    }
    free(uses);
    struct position cell;
    if (!cell_count || !cells_find(cells, (uint32_t)first_code, &cell))
        return;
    cell.x += layer->cell_shift.x;
    cell.y += layer->cell_shift.y;
    struct element first = *element;
    first.cell = &cell;
    struct problem problem = {RULE_MISSING_TILE, location_of(checker, &first), .key = "cells",
                              .count = cell_count};
    add_problem_as(checker, problem,
                   "layer '%s': %zu %s no tile; at %" PRId64 ",%" PRId64 " is gid %" PRIu32
                   ", but %s",
                   layer_path(&checker->scratch, layer), cell_count,
                   cell_count == 1 ? "cell names" : "cells name", cell.x, cell.y,
                   cells_gid(cells, first_code) & ~GID_FLAGS, first_fault);
}

void check_tile_object(struct checker *checker, const struct element *element)
{
    const struct object *object = element->object;
    /* A gid that comes from a template is the template's fault. */
    if (!object->gid || !details_find(object->details, "gid"))
        return;
    const char *fault = find_gid_fault(checker, object->tilesets, object->gid);
    if (fault)
        add_problem(checker, RULE_MISSING_TILE, element, fault, "%s has gid %" PRIu32 ", but %s",
                    object_title(&checker->scratch, object), object->gid & ~GID_FLAGS, fault);
}

void check_frames(struct checker *checker, const struct element *element)
{
    const struct tile *tile = tileset_find_tile(element->tileset, element->details->id);
    const char *fault = NULL;
    for (size_t i = 0; tile && i < tile->frame_count && !fault; i++)
        fault = find_tile_fault(checker, element->tileset, tile->frames[i].tile_id);
    if (fault)
        add_problem(checker, RULE_MISSING_TILE, element, fault,
                    "a frame of tile %" PRId64 "'s animation names no tile: %s", tile->id, fault);
}

void check_atlas_resized(struct checker *checker, const struct element *element)
{
    const struct tileset *tileset = element->tileset;
    if (!tileset->atlas || tileset->failure)
        return;
    struct position size = examine_image(checker, tileset->atlas)->size;
    int64_t recorded = tileset_recorded_columns(tileset);
    if (!size.x || !recorded)
        return;
    int64_t columns = tileset_atlas_layout(tileset, size).x;
    if (columns != recorded)
        add_problem(checker, RULE_ATLAS_RESIZED, element, tileset->name,
                    "%s is %" PRId64 " x %" PRId64 " and has %" PRId64
                    " columns, but tileset '%s' records %" PRId64,
                    tileset->atlas->path, size.x, size.y, columns, tileset->name, recorded);
}

/* `used` is a set of the addresses of tilesets. */
static void note_use(struct dictionary *used, const struct tileset_list *tilesets, uint32_t gid)
{
    const struct tileset_entry *entry = gid & ~GID_FLAGS ? tileset_list_find(tilesets, gid) : NULL;
    if (!entry)
        return;
    dictionary_add(used, ADDRESS_KEY(entry->tileset));
}

/* Returns the element of the map that names or holds the tileset. */
static struct element entry_element(const struct element *map, struct tileset_entry entry)
{
    struct element element = *map;
    element.line = (entry.reference ? entry.reference : entry.tileset->details)->line;
    return element;
}

/* A tileset that could not be read has no name. */
static const char *tileset_title(const struct tileset *tileset)
{
    return tileset->name[0] || !tileset->path ? tileset->name : path_name(tileset->path);
}

void check_overlapping_gids(struct checker *checker, const struct element *element)
{
    const struct tileset_list *tilesets = &element->map->tilesets;
    for (size_t i = 1; i < tilesets->count; i++) {
        struct tileset_entry hidden = tilesets->entries[i - 1], entry = tilesets->entries[i];
        /* Tiled gives a collection that has no tiles the gid of the next tileset. */
        bool is_empty =
            !hidden.tileset->atlas && !hidden.tileset->tile_count && !hidden.tileset->failure;
        if (entry.first_gid != hidden.first_gid || is_empty)
            continue;
        struct element later = entry_element(element, entry);
        const char *title = tileset_title(entry.tileset);
        add_problem(checker, RULE_OVERLAPPING_GIDS, &later, title,
                    "tileset '%s' has firstgid %" PRIu32 ", as '%s' does", title, entry.first_gid,
                    tileset_title(hidden.tileset));
    }
}

void check_unused_tileset(struct checker *checker, const struct element *element)
{
    const struct map *map = element->map;
    struct dictionary *used = dictionary_new(&checker->scratch);
    for (const struct layer *layer = map->layers; layer; layer = layer->next) {
        for (size_t code = 1; layer->cells && code < cells_code_count(layer->cells); code++)
            note_use(used, &map->tilesets, cells_gid(layer->cells, code));
        for (size_t i = 0; i < layer->object_count; i++)
            note_use(used, layer->objects[i].tilesets, layer->objects[i].gid);
    }
    for (size_t i = 0; i < map->tilesets.count; i++) {
        struct tileset_entry entry = map->tilesets.entries[i];
        if (entry.tileset->failure || dictionary_find(used, ADDRESS_KEY(entry.tileset)))
            continue;
        struct element unused = entry_element(element, entry);
        add_problem(checker, RULE_UNUSED_TILESET, &unused, NULL, "tileset '%s' is never used",
                    entry.tileset->name);
    }
}
