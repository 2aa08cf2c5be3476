/* kernels.h: the inner loops. The portable ones define the result, and vector ones equal it bit
 * for bit. Pixels are premultiplied, and no two arrays overlap. */
#pragma once

#include "platform/simd.h"
#include "raster/stroked_line.h"
#include "raster/surface.h"
#include "scene/sprite.h"

/* Taps are the source pixels that make one output pixel, along one axis. */
struct taps {
    int64_t first, last;
    uint32_t first_weight, last_weight; /* If there is only one pixel, both are its weight. */
};

/* This holds the sums of some source columns, four channels to each, and says how to weigh them. */
struct weighted_row {
    const uint32_t *sums;
    int64_t left;     /* `sums` starts with this column. */
    uint32_t between; /* A column that is neither the first tap nor the last has this weight. */
    uint64_t total;   /* The weights in one output pixel, across and down, add up to this. */
};

static inline uint32_t tap_weight(struct taps taps, int64_t place, uint32_t between)
{
    if (place == taps.first)
        return taps.first_weight;
    return place == taps.last ? taps.last_weight : between;
}

/* Adds the tapped columns from `first` to `last` to `sums`. */
void add_taps(struct weighted_row row, struct taps taps, int64_t first, int64_t last,
              uint64_t sums[4]);
/* Makes a pixel by dividing each of `sums` by `total`, and rounding to nearest. */
uint32_t mean_pixel(const uint64_t sums[4], uint64_t total);

/* Up to this total of weights, doubles hold every sum exactly, and the half that is added before
 * truncating outweighs the error of the total's reciprocal. */
#define MAX_TOTAL_IN_DOUBLES 0x1p40

/* Within these limits a weight, and a column's plain sum, each fit a signed 16-bit lane. */
enum { MAX_SUMMED_ROWS = 128, MAX_ROW_WEIGHT = INT16_MAX };

/* These weigh `count` rows. If there is only one, it gets `first` and `last` together. */
struct row_weights {
    int64_t count;
    uint32_t first, between, last;
};

/* Summed blocks lie side by side. Their sums have four channels, and may wrap round. */
struct summed_block {
    uint32_t before[4];   /* This is the sum of all the blocks to the left. */
    const uint32_t *sums; /* sum_running() makes these. */
};

/* An edge is where one output pixel ends and the next starts, within some column of a block. */
struct pixel_edge {
    uint32_t block, column;
    uint32_t weight; /* The part of the column that is left of the edge weighs this much. */
};

/* This holds the sums of some or all of the source rows of one output row. From one edge to the
 * next they add up to less than 2^31. */
struct summed_row {
    const struct summed_block *blocks;
    const struct pixel_edge *edges; /* There is one more edge than there are pixels. */
    double between;                 /* A whole column has this weight. */
    uint64_t total;       /* One pixel's weights add up to this, at most MAX_TOTAL_IN_DOUBLES. */
    double *partial_sums; /* Each pixel has four. */
    bool continues;       /* `partial_sums` holds the sums of earlier source rows. */
};

/* A line through a sprite has its place `x` at start + x * step. */
struct sprite_line {
    const struct sprite *sprite;
    struct point start, step;
};

static inline struct point sprite_line_at(struct sprite_line line, int64_t x)
{
    return (struct point){line.start.x + (double)x * line.step.x,
                          line.start.y + (double)x * line.step.y};
}

/* Mixes the pixels round `at`, which is within the sprite, bilinearly and in steps of 1/256. */
uint32_t interpolate_pixel(const struct sprite *sprite, struct point at);

enum { SPARE_COVERS = 3 };

struct kernels {
    void (*over)(uint32_t *out, const uint32_t *source, size_t count);
    /* Draws one pixel over each of `out`. */
    void (*paint)(uint32_t *out, uint32_t pixel, size_t count);
    /* Does the same, with the pixel scaled by each one's `cover`, out of 255. */
    void (*paint_masked)(uint32_t *out, uint32_t pixel, const uint8_t *cover, size_t count);
    /* Raises the cover of each pixel of `area` to what the line gives it. `cover` is at the area's
     * top-left, and SPARE_COVERS more bytes must follow the end of each row. */
    void (*cover_line)(uint8_t *cover, ptrdiff_t stride, const struct stroked_line *line,
                       const struct rect *area);
    /* Draws `part` of the sprite over `out`, which is at that part's top-left. */
    void (*blit)(uint32_t *out, ptrdiff_t stride, const struct sprite *sprite, struct rect part);
    /* Adds `weight` times each channel of each column to its own sum, four to a column. */
    void (*accumulate)(uint32_t *sums, const struct surface *pixels, uint32_t weight);
    /* Makes one pixel from each of `taps`. */
    void (*average)(uint32_t *out, struct weighted_row row, const struct taps *taps, size_t count);
    /* Sets `count` + 1 sums of four channels. Each is that of all the columns before it. */
    void (*sum_running)(uint32_t *sums, const uint32_t *pixels, ptrdiff_t stride, size_t count,
                        const struct row_weights *weights);
    /* Makes a pixel between each two edges. With no `out`, it leaves their sums in the row's
     * `partial_sums`. */
    void (*average_between)(uint32_t *out, const struct summed_row *row, size_t count);
    /* Applies interpolate_pixel() at `count` places from `first` on. */
    void (*interpolate)(uint32_t *out, struct sprite_line line, int64_t first, size_t count);
    /* Packs opaque pixels into three bytes each. */
    void (*pack_rgb)(unsigned char *out, const uint32_t *pixels, size_t count);
    /* Packs pixels into four bytes each, with straight alpha. */
    void (*pack_rgba)(unsigned char *out, const uint32_t *pixels, size_t count);
};

extern const struct kernels portable_kernels;
/* Returns NULL unless use_avx2() is true. */
const struct kernels *avx2_kernels(void);
/* Returns the fastest kernels that may be used. */
const struct kernels *chosen_kernels(void);

typedef void (*row_kernel)(uint32_t *out, const uint32_t *source, size_t count);

/* This is the body of every blit, inlined round each instruction set's row kernels. */
ALWAYS_INLINE void blit_rows(uint32_t *out, ptrdiff_t stride, const struct sprite *sprite,
                             struct rect part, row_kernel copy, row_kernel over)
{
    const struct sprite_row *rows = sprite->rows;
    ptrdiff_t width = sprite->width;
    const uint32_t *source = sprite->pixels + part.top * width;
    for (int64_t y = part.top; y < part.bottom; y++) {
        int64_t start = max64(rows[y].start, part.left);
        int64_t end = min64(rows[y].end, part.right);
        if (start < end) {
            uint32_t *to = out + (y - part.top) * stride + (start - part.left);
            if (rows[y].opaque)
                copy(to, source + start, (size_t)(end - start));
            else
                over(to, source + start, (size_t)(end - start));
        }
        source += width;
    }
}
