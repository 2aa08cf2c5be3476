#include "webmap/tiles/map_thumbnail.h"

#include "raster/kernels.h"
#include "webmap/tiles/tile_pixels.h"
#include "webmap/tiles/web_tile_file.h"

#include <stdlib.h>
#include <string.h>

enum { MAX_WIDTH = 320, MAX_HEIGHT = 256 };

struct map_thumbnail {
    struct position size;
    int64_t web_tile_side;
    int zoom;         /* It is that of the web tiles that it is made from. */
    int64_t shrink;   /* It is above 1 only if even the one tile of zoom 0 is too large. */
    uint32_t *pixels; /* They are premultiplied. */
};

struct map_thumbnail *map_thumbnail_new(const struct pyramid_levels *levels)
{
    struct map_thumbnail *thumbnail = allocate(1, sizeof *thumbnail);
    *thumbnail = (struct map_thumbnail){.size = levels->size,
                                        .web_tile_side = levels->web_tile_side,
                                        .zoom = levels->top_zoom,
                                        .shrink = 1};
    struct position *size = &thumbnail->size;
    while (size->x > MAX_WIDTH || size->y > MAX_HEIGHT) {
        *size = (struct position){ceil_divide(size->x, 2), ceil_divide(size->y, 2)};
        if (thumbnail->zoom)
            thumbnail->zoom--;
        else
            thumbnail->shrink *= 2;
    }
    thumbnail->pixels = allocate((size_t)(size->x * size->y), sizeof *thumbnail->pixels);
    return thumbnail;
}

void map_thumbnail_free(struct map_thumbnail *thumbnail)
{
    if (thumbnail)
        free(thumbnail->pixels);
    free(thumbnail);
}

/* The mean of a tile's colours in `area`, as a pixel. */
static uint32_t mean_in(const uint32_t *colors, int64_t side, struct rect area)
{
    area = rect_intersection(area, rect_at(0, 0, side, side));
    uint64_t sums[4] = {0};
    for (int64_t y = area.top; y < area.bottom; y++)
        for (int64_t x = area.left; x < area.right; x++)
            for (int channel = 0; channel < 4; channel++)
                sums[channel] += channel_of(premultiply(colors[y * side + x]), channel);
    return mean_pixel(sums, (uint64_t)max64(rect_area(area), 1));
}

/* `count` is at most MAX_WIDTH. */
static void draw_row_over(const struct kernels *kernels, uint32_t *pixels, const uint32_t *colors,
                          size_t count)
{
    uint32_t premultiplied[MAX_WIDTH];
    memcpy(premultiplied, colors, count * sizeof *colors);
    tile_premultiply(premultiplied, count);
    kernels->over(pixels, premultiplied, count);
}

void map_thumbnail_add(struct map_thumbnail *thumbnail, struct web_tile tile,
                       const uint32_t *colors)
{
    if (tile.zoom != thumbnail->zoom)
        return;
    const struct kernels *kernels = chosen_kernels();
    int64_t side = thumbnail->web_tile_side, shrink = thumbnail->shrink;
    struct rect area = rect_intersection(rect_at(tile.x * side, tile.y * side, side, side),
                                         rect_at(0, 0, thumbnail->size.x, thumbnail->size.y));
    for (int64_t y = 0; y < rect_height(area); y++) {
        uint32_t *row = thumbnail->pixels + (area.top + y) * thumbnail->size.x + area.left;
        if (shrink == 1) {
            draw_row_over(kernels, row, colors + y * side, (size_t)rect_width(area));
            continue;
        }
        for (int64_t x = 0; x < rect_width(area); x++) {
            struct rect box = rect_at(x * shrink, y * shrink, shrink, shrink);
            row[x] = pixel_over(mean_in(colors, side, box), row[x]);
        }
    }
}

bool map_thumbnail_encode(const struct map_thumbnail *thumbnail,
                          const struct encode_options *encoding, struct bytes *file, uint32_t *hash,
                          struct error *err)
{
    size_t count = (size_t)(thumbnail->size.x * thumbnail->size.y);
    uint32_t *colors = allocate_unset(count, sizeof *colors);
    chosen_kernels()->pack_rgba((unsigned char *)colors, thumbnail->pixels, count);
    struct web_tile_image image = {.colors = colors, .coverage = tile_coverage(colors, count)};
    struct web_tile_encoder *encoder = web_tile_encoder_new(thumbnail->size, encoding);
    uint64_t fingerprint = web_tile_fingerprint(encoder, &image);
    *hash = web_tile_hash(fingerprint);
    const struct bytes *encoded = web_tile_encode(encoder, &image, fingerprint, err);
    bool is_encoded = encoded != NULL;
    if (is_encoded)
        bytes_append(file, encoded->items, encoded->count);
    web_tile_encoder_free(encoder);
    free(colors);
    return is_encoded;
}
