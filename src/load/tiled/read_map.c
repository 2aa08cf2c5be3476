/* Reads a map and its layers. */
#include "base/color.h"
#include "base/names.h"
#include "base/stated_limits.h"
#include "load/loader_private.h"

#include <inttypes.h>
#include <math.h>
#include <stdlib.h>

#define DEFAULT_OBJECT_COLOR rgba(0xa0, 0xa0, 0xa4, 0xff)

/* These are in the order of their enum. */
static const char *const blend_modes[] = {
    "normal",      "add",        "multiply",   "screen",     "overlay",    "darken",    "lighten",
    "color-dodge", "color-burn", "hard-light", "soft-light", "difference", "exclusion", NULL};

struct map_reader {
    struct loader *loader;
    struct document *document;
    struct map *map;
    const struct layer **tail; /* where the next layer is linked */
};

/* A negative side, which Tiled allows, must leave the rows or columns at least a pixel apart. */
static int64_t read_hex_side(struct document *document, const struct node *node,
                             const struct grid *grid)
{
    int64_t lowest = min64(0, 2 - (grid->stagger_x ? grid->tile_width : grid->tile_height));
    int64_t lowest_read = grid->orientation == HEXAGONAL ? lowest : INT32_MIN;
    return max64(lowest,
                 node_integer_in(document, node, "hexsidelength", 0, lowest_read, MAX_CELL_SIDE));
}

static void read_grid(struct document *document, const struct node *node, struct map *map)
{
    enum { RIGHT_DOWN, RIGHT_UP, LEFT_DOWN, LEFT_UP };
    static const char *const orders[] = {"right-down", "right-up", "left-down", "left-up", NULL};
    static const char *const required[] = {"orientation", "tilewidth", "tileheight"};
    for (size_t i = 0; i < COUNT_OF(required); i++)
        if (!node_has(node, required[i]))
            document_fail(document, node->line, "the map has no %s", required[i]);

    const int64_t longest = MAX_CELL_SIDE;
    int order = node_choice(document, node, "renderorder", orders, &map->unreadable.render_order);
    struct grid grid = {.leftwards = order == LEFT_DOWN || order == LEFT_UP,
                        .upwards = order == RIGHT_UP || order == LEFT_UP};
    grid.stagger_x =
        node_choice(document, node, "staggeraxis", NAMES("y", "x"), &map->unreadable.stagger);
    grid.stagger_even =
        node_choice(document, node, "staggerindex", NAMES("odd", "even"), &map->unreadable.stagger);
    grid.orientation =
        (enum orientation)node_strict_choice(document, node, "orientation", orientation_names);
    grid.columns = node_integer_in(document, node, "width", 0, 0, INT32_MAX);
    grid.rows = node_integer_in(document, node, "height", 0, 0, INT32_MAX);
    grid.tile_width = node_integer_in(document, node, "tilewidth", 1, 1, longest);
    grid.tile_height = node_integer_in(document, node, "tileheight", 1, 1, longest);
    grid.hex_side = read_hex_side(document, node, &grid);
    grid.skew_x = node_integer_in(document, node, "skewx", 0, -longest, longest);
    grid.skew_y = node_integer_in(document, node, "skewy", 0, -longest, longest);
    map->grid = grid;
}

static void read_appearance(struct document *document, const struct node *node, struct layer *layer)
{
    static const struct layer no_group = {.visible = true, .opacity = 1, .tint = {1, 1, 1, 1}};
    const struct layer *group = layer->group ? layer->group : &no_group;

    bool old_offset = has_old_image_offset(document, node);
    layer->offset.x = group->offset.x + node_real(document, node, old_offset ? "x" : "offsetx", 0);
    layer->offset.y = group->offset.y + node_real(document, node, old_offset ? "y" : "offsety", 0);
    layer->unreadable.visible = group->unreadable.visible;
    layer->unreadable.tint = group->unreadable.tint;
    layer->unreadable.parallax = group->unreadable.parallax;
    layer->mode =
        (enum blend_mode)node_choice(document, node, "mode", blend_modes, &layer->unreadable.mode);
    /* In a hidden group, a value that cannot be read leaves no doubt about the picture. */
    const char *ignored = NULL;
    layer->is_switched_off = !node_flag(document, node, "visible", true,
                                        group->visible ? &layer->unreadable.visible : &ignored);
    layer->visible = group->visible && !layer->is_switched_off;
    layer->own_opacity = fmin(fmax(node_real(document, node, "opacity", 1), 0), 1);
    layer->opacity = group->opacity * layer->own_opacity;
    struct point factor = {
        node_lenient_real(document, node, "parallaxx", 1, &layer->unreadable.parallax),
        node_lenient_real(document, node, "parallaxy", 1, &layer->unreadable.parallax)};
    layer->parallax_lag = (struct point){1 - (1 - group->parallax_lag.x) * factor.x,
                                         1 - (1 - group->parallax_lag.y) * factor.y};
    struct z_level own_level = read_level(document, node, (struct z_level){0});
    layer->has_own_level = own_level.given || own_level.unreadable;
    layer->level = layer->has_own_level ? own_level : group->level;
    uint32_t tint = node_color(document, node, "tintcolor", COLOR_WHITE, &layer->unreadable.tint);
    for (int channel = 0; channel < 4; channel++)
        layer->tint[channel] = group->tint[channel] * channel_of(tint, channel) / 255;
}

typedef LIST(struct chunk) chunk_list;

/* Adds the cells of `run`, a <data> or <chunk> that is to fill `area`. */
static void add_run(struct document *document, const struct node *run, struct rect area,
                    chunk_list *chunks)
{
    const struct node *data = node_is(run, "chunk") ? run->parent : run;
    /* A list of <tile> elements may be shorter than its layer. */
    bool may_stop_early = !document->is_json && !node_has(data, "encoding");
    int64_t width = rect_width(area), count = (int64_t)run->cell_count;
    if (count == rect_area(area)) {
        LIST_APPEND(*chunks, (struct chunk){area, run->first_cell});
    } else if (count < rect_area(area) && may_stop_early) {
        struct rect rows = rect_at(area.left, area.top, width, count / width);
        struct rect rest = rect_at(area.left, rows.bottom, count % width, 1);
        LIST_APPEND(*chunks, (struct chunk){rows, run->first_cell});
        LIST_APPEND(*chunks, (struct chunk){rest, run->first_cell + (size_t)rect_area(rows)});
    } else {
        fail_in_layer(document, data->parent, run->line,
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

/* Checks a layer's cells against its declared size, and gives them their places. */
static const struct cells *read_cells(struct document *document, const struct node *layer,
                                      const struct map *map)
{
    struct cells *cells = layer->cells ? layer->cells : cells_new(document->model);
    chunk_list chunks = {0};
    if (!node_child(layer, "data") && !node_has(layer, "chunks"))
        fail_in_layer(document, layer, layer->line, "the tile layer has no data");
    FOR_EACH_CHILD (data, layer, "data") {
        if (document->skips_cells)
            break;
        /* In TMX, a <data> with nothing in it is an empty layer. */
        bool may_be_empty = !document->is_json || map->infinite || node_child(data, "chunk");
        if (data->cell_count || !may_be_empty) {
            struct position size = {map->grid.columns, map->grid.rows};
            add_run(document, data, read_area(document, layer, "startx", "starty", size), &chunks);
        }
        FOR_EACH_CHILD (chunk, data, "chunk")
            add_run(document, chunk, read_area(document, chunk, "x", "y", (struct position){0}),
                    &chunks);
    }
    if (chunks.count == 1 && (size_t)rect_area(chunks.items[0].area) == cells->codes.count)
        cells_arrange_densely(cells, chunks.items[0].area);
    else if (make_room(document, layer, cells, &chunks))
        cells_arrange_chunks(cells, chunks.items, chunks.count);
    free(chunks.items);
    return cells;
}

static void read_objects(struct map_reader *reader, const struct node *node, struct layer *layer)
{
    struct document *document = reader->document;
    layer->color =
        node_color(document, node, "color", DEFAULT_OBJECT_COLOR, &layer->unreadable.color);
    layer->sorted_by_y =
        !node_strict_choice(document, node, "draworder", NAMES("topdown", "index"));
    struct object *objects =
        arena_allocate(document->model, node_count_children(node, "object"), sizeof *objects);
    FOR_EACH_CHILD (child, node, "object") {
        if (object_has_nan(child))
            warn(reader->loader->options.warnings,
                 "%s:%d: the object is left out: its place or size is 'nan'", document->path,
                 child->line);
        else
            objects[layer->object_count++] =
                read_object(reader->loader, document, child, &reader->map->tilesets);
    }
    layer->objects = objects;
}

/* Other programs add elements of their own, so only one with a layer's content is a fault. */
static void refuse_unknown_layer(struct document *document, const struct node *node)
{
    if (document->is_json || node_is(node, "tileset"))
        return;
    for (const struct node *child = node->first_child; child; child = child->next)
        if (name_find(NAMES("data", "object", "image"), child->name) >= 0)
            document_fail(document, node->line, "unknown type of layer <%s>; expected %s",
                          node->name, name_alternatives(&document->arena, layer_kinds));
}

static void read_layers(struct map_reader *reader, const struct node *parent,
                        const struct layer *group, int depth)
{
    struct document *document = reader->document;
    if (depth > MAX_NESTING)
        document_fail(document, parent->line, "groups pass the limit of %d levels", MAX_NESTING);
    for (const struct node *node = parent->first_child; node && !document->failed;
         node = node->next) {
        int kind = name_find(layer_kinds, node->name);
        if (kind < 0) {
            refuse_unknown_layer(document, node);
            continue;
        }
        struct layer *layer = ARENA_NEW(document->model, struct layer);
        *reader->tail = layer;
        reader->tail = &layer->next;
        layer->kind = (enum layer_kind)kind;
        layer->name = arena_string(document->model, node_string(node, "name", ""));
        layer->class_name = read_class_name(document, node, NULL);
        layer->id = (int64_t)read_real_loosely(node, "id", 0);
        layer->line = node->line;
        layer->group = group;
        layer->details = read_details(document, node);
        read_appearance(document, node, layer);
        switch (layer->kind) {
        case TILE_LAYER:
            layer->cell_shift.x = node_integer(document, node, "x", 0);
            layer->cell_shift.y = node_integer(document, node, "y", 0);
            layer->cells = read_cells(document, node, reader->map);
            break;
        case OBJECT_LAYER:
            read_objects(reader, node, layer);
            break;
        case IMAGE_LAYER:
            layer->image = read_image(reader->loader, document, node);
            layer->repeat_x =
                node_flag(document, node, "repeatx", false, &layer->unreadable.repeat);
            layer->repeat_y =
                node_flag(document, node, "repeaty", false, &layer->unreadable.repeat);
            break;
        case GROUP_LAYER:
            read_layers(reader, node, layer, depth + 1);
            break;
        }
    }
}

const void *read_map(struct loader *loader, struct document *document)
{
    const struct node *root = document->root;
    struct map *map = ARENA_NEW(document->model, struct map);
    map->path = document->path;
    map->details = read_details(document, root);
    read_grid(document, root, map);
    map->infinite = node_flag(document, root, "infinite", false, NULL);
    if (!map->infinite && !(map->grid.columns && map->grid.rows))
        document_fail(document, root->line, "the map needs a width and a height above 0");
    map->background = node_color(document, root, "backgroundcolor", 0, &map->unreadable.background);
    map->parallax_origin = (struct point){
        node_lenient_real(document, root, "parallaxoriginx", 0, &map->unreadable.parallax_origin),
        node_lenient_real(document, root, "parallaxoriginy", 0, &map->unreadable.parallax_origin)};
    map->tilesets = read_tilesets(loader, document, root);
    read_layers(&(struct map_reader){loader, document, map, &map->layers}, root, NULL, 0);
    map->cell_count = document->cell_total;
    return map;
}
