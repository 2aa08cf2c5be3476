#include "webmap/pieces/map_thumbnail.h"

#include "codec/decode.h"
#include "raster/kernels.h"
#include "webmap/pieces/piece_encoder.h"
#include "webmap/pieces/piece_pixels.h"

#include <stdlib.h>
#include <string.h>

enum { MAX_WIDTH = 320, MAX_HEIGHT = 256 };

struct map_thumbnail {
    struct position size;
    int64_t piece_side;
    int zoom;         /* It is that of the pieces that it is made from. */
    int64_t shrink;   /* It is above 1 only if even the one piece of zoom 0 is too large. */
    uint32_t *pixels; /* They are premultiplied. */
};

struct map_thumbnail *map_thumbnail_new(const struct pyramid_levels *levels)
{
    struct map_thumbnail *thumbnail = allocate(1, sizeof *thumbnail);
    *thumbnail = (struct map_thumbnail){.size = levels->size,
                                        .piece_side = levels->piece_side,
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

/* The mean of a piece's colours in `area`, as a pixel. */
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
    premultiply_all(premultiplied, (int64_t)count);
    kernels->over(pixels, premultiplied, count);
}

void map_thumbnail_add(struct map_thumbnail *thumbnail, struct piece piece, const uint32_t *colors)
{
    if (piece.zoom != thumbnail->zoom)
        return;
    const struct kernels *kernels = chosen_kernels();
    int64_t side = thumbnail->piece_side, shrink = thumbnail->shrink;
    struct rect area = rect_intersection(rect_at(piece.x * side, piece.y * side, side, side),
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
                          const struct encode_options *encoding, struct bytes *file,
                          struct error *err)
{
    size_t count = (size_t)(thumbnail->size.x * thumbnail->size.y);
    uint32_t *colors = allocate_unset(count, sizeof *colors);
    chosen_kernels()->pack_rgba((unsigned char *)colors, thumbnail->pixels, count);
    struct piece_image image = {.colors = colors, .coverage = piece_coverage(colors, count)};
    struct piece_encoder *encoder = piece_encoder_new(thumbnail->size, encoding);
    struct digest hash = piece_hash(encoder, &image);
    const struct bytes *encoded = piece_encode(encoder, &image, hash, err);
    bool is_encoded = encoded != NULL;
    if (is_encoded)
        bytes_append(file, encoded->items, encoded->count);
    piece_encoder_free(encoder);
    free(colors);
    return is_encoded;
}
