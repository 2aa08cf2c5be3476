/* Checks a map's layers and objects, and the templates that those use. */
#include "base/dictionary.h"
#include "lint/checker.h"
#include "map/object_box.h"
#include "map/summary.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

struct map_check {
    struct checker *checker;
    const struct map *map;
    struct dictionary *objects_by_id, *used_tilesets;
};

static void note_use(struct map_check *check, const struct tileset_list *tilesets, uint32_t gid)
{
    const struct tileset_entry *entry = gid & ~GID_FLAGS ? tileset_list_find(tilesets, gid) : NULL;
    if (!entry)
        return;
    uintptr_t address = (uintptr_t)entry->tileset;
    *dictionary_slot(check->used_tilesets, &address, sizeof address) = check;
}

/* A layer has one problem for all its cells, since one cause may spoil thousands. */
static void check_cells(struct map_check *check, const struct layer *layer)
{
    struct checker *checker = check->checker;
    const struct cells *cells = layer->cells;
    const char *first_fault = NULL;
    size_t *uses = NULL, first_code = 0, cell_count = 0;
    for (size_t code = 1; code < cells_code_count(cells); code++) {
        note_use(check, &check->map->tilesets, cells_gid(cells, code));
        const char *fault = find_gid_fault(checker, &check->map->tilesets, cells_gid(cells, code));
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
    add_problem(checker, RULE_MISSING_TILE, check->map->path, layer->line,
                "layer '%s': %zu %s no tile; at %" PRId64 ",%" PRId64 " is gid %" PRIu32 ", but %s",
                layer_path(&checker->scratch, layer), cell_count,
                cell_count == 1 ? "cell names" : "cells name", cell.x + layer->cell_shift.x,
                cell.y + layer->cell_shift.y, cells_gid(cells, first_code) & ~GID_FLAGS,
                first_fault);
}

/* A gid that comes from a template is the template's fault. */
static void check_own_gid(struct checker *checker, const struct object *object)
{
    if (!details_find(object->details, "gid"))
        return;
    const char *fault = find_gid_fault(checker, object->tilesets, object->gid);
    if (fault)
        add_problem(checker, RULE_MISSING_TILE, object->details->file, object->line,
                    "%s has gid %" PRIu32 ", but %s", object_title(&checker->scratch, object),
                    object->gid & ~GID_FLAGS, fault);
}

static void check_object_values(struct checker *checker, const struct object *object)
{
    check_value(checker, object->details, object->unreadable);
    if (object->text)
        check_value(checker, object->details, object->text->unreadable);
}

void check_template_file(struct checker *checker, const char *path)
{
    if (!take_file(checker, path))
        return;
    struct error cause;
    const struct object *object = loader_read_template(checker->loader, path, &cause);
    if (!object) {
        add_unreadable(checker, path, cause.message);
        return;
    }
    if (object->tilesets)
        check_tileset_entries(checker, object->tilesets);
    check_own_gid(checker, object);
    check_object_values(checker, object);
    check_property_files(checker, object->details);
}

/* Compares the object's box on the canvas with the map's. Touching counts as inside. */
static bool lies_outside(const struct map *map, const struct layer *layer,
                         const struct object *object)
{
    const struct grid *grid = &map->grid;
    struct rect box = object_box(grid, object, affine_shift(layer->offset.x, layer->offset.y));
    struct rect whole = grid_pixel_rect(grid, rect_at(0, 0, grid->columns, grid->rows));
    return box.right < whole.left || box.bottom < whole.top || box.left > whole.right ||
           box.top > whole.bottom;
}

static void check_object(struct map_check *check, const struct layer *layer,
                         const struct object *object)
{
    struct checker *checker = check->checker;
    const struct map *map = check->map;
    const char *template = check_reference(checker, object->details, "template", "template");
    if (template)
        check_template_file(checker, template);
    note_use(check, object->tilesets, object->gid);
    check_own_gid(checker, object);
    check_object_values(checker, object);
    check_property_files(checker, object->details);
    /* Where a layer with parallax lies depends on the camera. */
    bool moves = layer->parallax_lag.x != 0 || layer->parallax_lag.y != 0;
    if (!map->infinite && !moves && !object->failure && lies_outside(map, layer, object))
        add_problem(checker, RULE_OUTSIDE_MAP, map->path, object->line,
                    "%s at %.12g,%.12g lies outside the map",
                    object_title(&checker->scratch, object), object->x, object->y);
    if (!object->id)
        return;
    const struct object **first = (const struct object **)dictionary_slot(
        check->objects_by_id, &object->id, sizeof object->id);
    if (*first)
        add_problem(checker, RULE_DANGLING_OBJECT, map->path, object->line,
                    "%s has the same id as the object on line %d",
                    object_title(&checker->scratch, object), (*first)->line);
    else
        *first = object;
}

/* `outer` names the property that holds these, since an item has no name. An id of 0 is unset. */
static void check_object_properties(struct map_check *check, const char *outer,
                                    property_list properties)
{
    for (size_t i = 0; i < properties.count; i++) {
        const struct property *property = &properties.items[i];
        const char *name = property->name[0] ? property->name : outer;
        check_object_properties(check, name, property->members);
        int64_t id = property_has_type(property, "object") ? strtoll(property->value, NULL, 10) : 0;
        if (id && !dictionary_find(check->objects_by_id, &id, sizeof id))
            add_problem(check->checker, RULE_DANGLING_OBJECT, check->map->path, property->line,
                        "property '%s' points to object %" PRId64 ", which the map does not have",
                        name, id);
    }
}

static void check_unused_tilesets(struct map_check *check)
{
    const struct map *map = check->map;
    for (size_t i = 0; i < map->tilesets.count; i++) {
        struct tileset_entry entry = map->tilesets.entries[i];
        uintptr_t address = (uintptr_t)entry.tileset;
        if (entry.tileset->failure ||
            dictionary_find(check->used_tilesets, &address, sizeof address))
            continue;
        const struct details *element = entry.reference ? entry.reference : entry.tileset->details;
        add_problem(check->checker, RULE_UNUSED_TILESET, map->path, element->line,
                    "tileset '%s' is never used", entry.tileset->name);
    }
}

static void check_layer_values(struct checker *checker, const struct layer *layer)
{
    check_value(checker, layer->details, layer->unreadable.visible);
    check_value(checker, layer->details, layer->unreadable.mode);
    check_value(checker, layer->details, layer->unreadable.parallax);
    check_value(checker, layer->details, layer->unreadable.repeat);
    check_value(checker, layer->details, layer->unreadable.color);
    if (layer->image)
        check_value(checker, layer->details, layer->image->unreadable);
    /* Tiled ignores such a tint, and so does drawing. */
    if (layer->unreadable.tint)
        add_failure(checker, RULE_MALFORMED, layer->details->file, layer->unreadable.tint);
}

static void check_map_values(struct checker *checker, const struct map *map)
{
    check_value(checker, map->details, map->unreadable.render_order);
    check_value(checker, map->details, map->unreadable.stagger);
    check_value(checker, map->details, map->unreadable.background);
    check_value(checker, map->details, map->unreadable.parallax_origin);
}

void check_map(struct checker *checker, const struct map *map)
{
    struct map_check check = {checker, map, dictionary_new(&checker->scratch),
                              dictionary_new(&checker->scratch)};
    check_tileset_entries(checker, &map->tilesets);
    check_map_values(checker, map);
    check_property_files(checker, map->details);
    for (const struct layer *layer = map->layers; layer; layer = layer->next) {
        check_layer_values(checker, layer);
        check_property_files(checker, layer->details);
        check_image(checker, layer->details, layer->image);
        if (layer->cells)
            check_cells(&check, layer);
        for (size_t i = 0; i < layer->object_count; i++)
            check_object(&check, layer, &layer->objects[i]);
    }
    check_object_properties(&check, "", map->details->properties);
    for (const struct layer *layer = map->layers; layer; layer = layer->next) {
        check_object_properties(&check, "", layer->details->properties);
        for (size_t i = 0; i < layer->object_count; i++)
            check_object_properties(&check, "", layer->objects[i].details->properties);
    }
    check_unused_tilesets(&check);
}
