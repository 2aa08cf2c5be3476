#include "load/grid/grid_map.h"

#include "codec/png/png_writer.h"

#include <math.h>
#include <stdlib.h>

enum { DEFAULT_CELL_SIDE = 32 };

struct grid grid_map_layout(const struct grid_options *options)
{
    struct position cell = options->cell.x ? options->cell : options->atlas_tile;
    if (!cell.x)
        cell = (struct position){DEFAULT_CELL_SIDE, DEFAULT_CELL_SIDE};
    /* As in a regular hexagon, the upright sides are half of the height. */
    int64_t hex_side = options->orientation == HEXAGONAL ? cell.y - cell.y / 4 * 2 : 0;
    return (struct grid){.orientation = options->orientation,
                         .tile_width = cell.x,
                         .tile_height = cell.y,
                         .hex_side = hex_side};
}

struct layer *grid_map_layer(struct arena *arena, const char *name, const struct cells *cells)
{
    struct layer layer = {
        .kind = TILE_LAYER,
        .name = name,
        .visible = true,
        .own_opacity = 1,
        .opacity = 1,
        .tint = {1, 1, 1, 1},
        .cells = cells,
    };
    return arena_copy(arena, &layer, 1, sizeof layer);
}

struct position palette_atlas_shape(const struct palette *palette)
{
    int64_t columns = ceil64(sqrt((double)palette->count));
    return (struct position){columns, ceil_divide((int64_t)palette->count, columns)};
}

/* Whether a cell covers this pixel of its box. A diamond is a hexagon with no upright sides. */
static bool cell_covers(const struct grid *grid, int64_t x, int64_t y)
{
    int64_t width = grid->tile_width, height = grid->tile_height;
    if (grid->orientation == ORTHOGONAL || grid->orientation == OBLIQUE)
        return true;
    /* Cells of an odd size lie up to a pixel out of true, and must overlap to leave no gaps. */
    int64_t slack = grid->orientation == ISOMETRIC && (width | height) & 1 ? 2 : 0;
    int64_t across = llabs(2 * x + 1 - width) - slack, down = llabs(2 * y + 1 - height) - slack;
    return across * (height - grid->hex_side) <= (height - down) * width;
}

static void paint_tiles(const struct palette *palette, const struct grid *grid,
                        struct bitmap *atlas)
{
    int64_t columns = palette_atlas_shape(palette).x;
    for (int64_t i = 0; i < (int64_t)palette->count; i++) {
        uint32_t *corner = atlas->pixels + i / columns * grid->tile_height * atlas->width +
                           i % columns * grid->tile_width;
        for (int64_t y = 0; y < grid->tile_height; y++)
            for (int64_t x = 0; x < grid->tile_width; x++)
                if (cell_covers(grid, x, y))
                    corner[y * atlas->width + x] = palette->items[i].color;
    }
}

struct tileset *palette_tileset(struct arena *arena, const struct palette *palette,
                                const struct grid *grid, struct error *err)
{
    struct position shape = palette_atlas_shape(palette);
    struct bitmap atlas = {0};
    struct bytes file = {0};
    bool made =
        bitmap_set_size(&atlas, shape.x * grid->tile_width, shape.y * grid->tile_height, err);
    if (made) {
        atlas.pixels = allocate((size_t)(atlas.width * atlas.height), sizeof *atlas.pixels);
        paint_tiles(palette, grid, &atlas);
        made = png_write_in_memory(&atlas, &file, err);
    }
    free(atlas.pixels);
    arena_defer(arena, free, file.items);
    if (!made) {
        error_prefix(err, "%s is too large for an atlas of the palette's tiles",
                     setting_name(SETTING_CELL));
        return NULL;
    }
    struct image_reference *image = ARENA_NEW(arena, struct image_reference);
    image->data = file.items;
    image->size = file.count;
    image->path = setting_name(SETTING_PALETTE);
    struct tileset tileset = {.name = "palette",
                              .tile_width = grid->tile_width,
                              .tile_height = grid->tile_height,
                              .atlas = image};
    return arena_copy(arena, &tileset, 1, sizeof tileset);
}
