#include "scene/build/layers/reveal.h"

#include "scene/build/named_cells.h"

#include <limits.h>
#include <stdlib.h>
#include <strings.h>

static bool says_roof(const char *text)
{
    return text && strcasecmp(text, "roof") == 0;
}

static bool is_roof(const struct layer *layer)
{
    for (; layer; layer = layer->group)
        if (says_roof(layer->name) || says_roof(layer->class_name))
            return true;
    return false;
}

/* Marks the cell and lists it, if it holds a tile and has no mark yet. */
static void take_cell(const struct layer *layer, struct position cell, unsigned char *marks,
                      cell_list *taken)
{
    int64_t x = cell.x - layer->cell_shift.x;
    int64_t y = cell.y - layer->cell_shift.y;
    if (!rect_contains(layer->cells->bounds, rect_at(x, y, 1, 1)) || !cells_at(layer->cells, x, y))
        return;
    size_t offset = cells_offset(layer->cells, x, y);
    unsigned char bit = (unsigned char)(1U << offset % CHAR_BIT);
    if (!(marks[offset / CHAR_BIT] & bit))
        LIST_APPEND(*taken, cell);
    marks[offset / CHAR_BIT] |= bit;
}

const unsigned char *find_revealed_cells(struct builder *builder, const struct layer_place *place)
{
    const cell_list *named = &builder->options->revealed_cells;
    const struct layer *layer = place->layer;
    if (!named->count || !is_roof(layer))
        return NULL;
    builder->has_roof = true;
    unsigned char *marks = allocate(layer->cells->codes.count / CHAR_BIT + 1, 1);
    arena_defer(builder->arena, free, marks);

    /* Spreading in waves keeps only the edge of the roof in memory. */
    cell_list wave = {0};
    for (size_t i = 0; i < named->count; i++)
        take_cell(layer, named_cell_in(builder, place, named->items[i]), marks, &wave);
    while (wave.count) {
        cell_list next = {0};
        for (size_t i = 0; i < wave.count; i++) {
            struct position neighbors[MAX_CELL_NEIGHBORS];
            size_t count = grid_neighbors(&place->grid, wave.items[i], neighbors);
            for (size_t k = 0; k < count; k++)
                take_cell(layer, neighbors[k], marks, &next);
        }
        free(wave.items);
        wave = next;
    }
    free(wave.items);
    return marks;
}

bool check_revealed_cells(struct builder *builder)
{
    const cell_list *revealed = &builder->options->revealed_cells;
    for (size_t i = 0; i < revealed->count; i++)
        if (!check_named_cell(builder, SETTING_REVEAL, point_of(revealed->items[i])))
            return false;
    return true;
}

void warn_if_no_roof(const struct builder *builder)
{
    const struct scene_options *options = builder->options;
    /* If the picture has only some of the input's maps or layers, the roof may be in the rest. */
    bool is_partial =
        builder->world->is_part || options->selection.only_layer || options->selection.slice;
    if (options->revealed_cells.count && !builder->has_roof && !is_partial)
        warn(options->warnings,
             "%s: %s has no effect: no drawn tile layer has the class or name 'roof'",
             builder->world->path, setting_name(SETTING_REVEAL));
}
