/* Checks a layer's cells against its declared size, and gives them their places. */
#include "base/stated_limits.h"
#include "load/loader_private.h"
#include "load/tree/cell_decoder.h"

#include <inttypes.h>
#include <stdlib.h>

typedef LIST(struct chunk) chunk_list;

struct cell_source {
    struct document *document;
    const struct node *layer;
    bool may_stop_early; /* A list of <tile> elements may be shorter than its layer. */
};

/* Adds the cells of `run`, a <data> or <chunk> that is to fill `area`. */
static void add_run(struct cell_source source, const struct node *run, struct rect area,
                    chunk_list *chunks)
{
    int64_t width = rect_width(area), count = (int64_t)run->cell_count;
    if (count == rect_area(area)) {
        LIST_APPEND(*chunks, (struct chunk){area, run->first_cell});
    } else if (count < rect_area(area) && source.may_stop_early) {
        struct rect rows = rect_at(area.left, area.top, width, count / width);
        struct rect rest = rect_at(area.left, rows.bottom, count % width, 1);
        LIST_APPEND(*chunks, (struct chunk){rows, run->first_cell});
        LIST_APPEND(*chunks, (struct chunk){rest, run->first_cell + (size_t)rect_area(rows)});
    } else {
        fail_in_layer(source.document, source.layer, run->line,
                      "the %s has %" PRId64 " cells, but %" PRId64 " x %" PRId64 " is %" PRId64,
                      run->name, count, width, rect_height(area), rect_area(area));
    }
}

static struct rect read_area(struct document *document, const struct node *node, const char *x,
                             const char *y, struct position fallback_size)
{
    int64_t left = node_integer(document, node, x, 0), top = node_integer(document, node, y, 0);
    int64_t width = node_integer_in(document, node, "width", fallback_size.x, 0, INT32_MAX);
    return rect_at(left, top, width,
                   node_integer_in(document, node, "height", fallback_size.y, 0, INT32_MAX));
}

/* Counts the blocks that the chunks need in place of the cells that were read. */
static bool make_room(struct document *document, const struct node *layer,
                      const struct cells *cells, const chunk_list *chunks)
{
    document->cell_total -= (int64_t)cells->codes.count;
    for (size_t i = 0; i < chunks->count; i++)
        document->cell_total += cells_room_for_chunk(chunks->items[i].area);
    if (document->cell_total > MAX_CELLS)
        fail_in_layer(document, layer, layer->line,
                      "its chunks, as blocks of 16 x 16, pass the limit of %" PRId64
                      " stored cells",
                      MAX_CELLS);
    return !document->failed;
}

const struct cells *read_cells(struct document *document, const struct node *layer,
                               const struct map *map)
{
    struct cells *cells = layer->cells ? layer->cells : cells_new(document->model);
    chunk_list chunks = {0};
    if (!node_child(layer, "data") && !node_has(layer, "chunks"))
        fail_in_layer(document, layer, layer->line, "the tile layer has no data");
    FOR_EACH_CHILD (data, layer, "data") {
        if (document->skips_cells)
            break;
        struct cell_source source = {document, layer,
                                     !document->is_json && !node_has(data, "encoding")};
        /* In TMX, a <data> with nothing in it is an empty layer. */
        bool may_be_empty = !document->is_json || map->infinite || node_child(data, "chunk");
        if (data->cell_count || !may_be_empty) {
            struct position size = {map->grid.columns, map->grid.rows};
            add_run(source, data, read_area(document, layer, "startx", "starty", size), &chunks);
        }
        FOR_EACH_CHILD (chunk, data, "chunk")
            add_run(source, chunk, read_area(document, chunk, "x", "y", (struct position){0}),
                    &chunks);
    }
    if (chunks.count == 1 && (size_t)rect_area(chunks.items[0].area) == cells->codes.count)
        cells_arrange_densely(cells, chunks.items[0].area);
    else if (make_room(document, layer, cells, &chunks))
        cells_arrange_chunks(cells, chunks.items, chunks.count);
    free(chunks.items);
    return cells;
}
