#include "review/report/thumbnail.h"

#include "base/color.h"

#include <stdlib.h>

enum { MAX_WIDTH = 64, MAX_HEIGHT = 48, SAMPLES_A_SIDE = 4 };

struct thumbnail {
    const struct pixel_source *source;
    struct position size;
    /* The picture's column or row for each column or row of samples. */
    int64_t columns[MAX_WIDTH * SAMPLES_A_SIDE], rows[MAX_HEIGHT * SAMPLES_A_SIDE];
    uint32_t samples[MAX_HEIGHT * SAMPLES_A_SIDE][MAX_WIDTH * SAMPLES_A_SIDE];
    uint32_t colors[MAX_WIDTH * MAX_HEIGHT];
};

static void spread_samples(int64_t *places, int64_t count, int64_t length)
{
    for (int64_t i = 0; i < count; i++)
        places[i] = (2 * i + 1) * length / (2 * count);
}

struct thumbnail *thumbnail_new(const struct pixel_source *source)
{
    struct thumbnail *thumbnail = allocate_unset(1, sizeof *thumbnail);
    struct position size = {clamp64(source->width * MAX_HEIGHT / source->height, 1, MAX_WIDTH),
                            clamp64(source->height * MAX_WIDTH / source->width, 1, MAX_HEIGHT)};
    thumbnail->source = source;
    thumbnail->size = size;
    spread_samples(thumbnail->columns, size.x * SAMPLES_A_SIDE, source->width);
    spread_samples(thumbnail->rows, size.y * SAMPLES_A_SIDE, source->height);
    return thumbnail;
}

void thumbnail_free(struct thumbnail *thumbnail)
{
    free(thumbnail);
}

static uint32_t color_at(const struct pixel_source *source, const unsigned char *row, int64_t x)
{
    const unsigned char *pixel = row + x * source->pixel_format;
    if (source->pixel_format == PIXELS_INDEXED)
        return source->palette[*pixel];
    return rgba(pixel[0], pixel[1], pixel[2], source->pixel_format == PIXELS_RGBA ? pixel[3] : 255);
}

void thumbnail_sample(struct thumbnail *thumbnail, struct rect area, const unsigned char *pixels,
                      size_t stride)
{
    for (int64_t down = 0; down < thumbnail->size.y * SAMPLES_A_SIDE; down++) {
        int64_t y = thumbnail->rows[down];
        if (y < area.top || y >= area.bottom)
            continue;
        const unsigned char *row = pixels + (size_t)(y - area.top) * stride;
        for (int64_t across = 0; across < thumbnail->size.x * SAMPLES_A_SIDE; across++) {
            int64_t x = thumbnail->columns[across];
            if (x >= area.left && x < area.right)
                thumbnail->samples[down][across] = color_at(thumbnail->source, row, x - area.left);
        }
    }
}

struct position thumbnail_size(const struct thumbnail *thumbnail)
{
    return thumbnail->size;
}

/* Each sample's colour counts as much as it is opaque. */
static uint32_t average_at(const struct thumbnail *thumbnail, int64_t x, int64_t y)
{
    uint32_t red = 0, green = 0, blue = 0, alpha = 0;
    for (int64_t down = y * SAMPLES_A_SIDE; down < (y + 1) * SAMPLES_A_SIDE; down++) {
        for (int64_t across = x * SAMPLES_A_SIDE; across < (x + 1) * SAMPLES_A_SIDE; across++) {
            uint32_t color = thumbnail->samples[down][across];
            red += channel_of(color, 0) * alpha_of(color);
            green += channel_of(color, 1) * alpha_of(color);
            blue += channel_of(color, 2) * alpha_of(color);
            alpha += alpha_of(color);
        }
    }
    if (!alpha)
        return 0;
    return rgba(red / alpha, green / alpha, blue / alpha,
                alpha / (SAMPLES_A_SIDE * SAMPLES_A_SIDE));
}

const uint32_t *thumbnail_colors(struct thumbnail *thumbnail)
{
    for (int64_t y = 0; y < thumbnail->size.y; y++)
        for (int64_t x = 0; x < thumbnail->size.x; x++)
            thumbnail->colors[y * thumbnail->size.x + x] = average_at(thumbnail, x, y);
    return thumbnail->colors;
}
