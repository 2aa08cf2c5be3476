#include "raster/kernels.h"

#include "base/color.h"

#include <string.h>

static void copy(uint32_t *out, const uint32_t *source, size_t count)
{
    memcpy(out, source, count * sizeof *out);
}

static void over(uint32_t *restrict out, const uint32_t *restrict source, size_t count)
{
    for (size_t i = 0; i < count; i++)
        out[i] = pixel_over(source[i], out[i]);
}

static void paint(uint32_t *out, uint32_t pixel, size_t count)
{
    for (size_t i = 0; i < count; i++)
        out[i] = pixel_over(pixel, out[i]);
}

static void paint_masked(uint32_t *restrict out, uint32_t pixel, const uint8_t *restrict cover,
                         size_t count)
{
    for (size_t i = 0; i < count; i++)
        out[i] = pixel_over(pixel_scale(pixel, cover[i]), out[i]);
}

static void cover_line(uint8_t *cover, ptrdiff_t stride, const struct stroked_line *line,
                       const struct rect *area)
{
    for (int64_t y = area->top; y < area->bottom; y++, cover += stride)
        for (int64_t x = area->left; x < area->right; x++)
            raise_cover(&cover[x - area->left], cover_of_pixel(line, x, y));
}

static void blit(uint32_t *out, ptrdiff_t stride, const struct sprite *sprite, struct rect part)
{
    blit_rows(out, stride, sprite, part, copy, over);
}

static void accumulate(uint32_t *restrict sums, const struct surface *pixels, uint32_t weight)
{
    for (int64_t y = 0; y < rect_height(pixels->area); y++) {
        const unsigned char *channels =
            (const unsigned char *)(pixels->pixels + y * pixels->stride);
        for (int64_t i = 0, count = 4 * rect_width(pixels->area); i < count; i++)
            sums[i] += channels[i] * weight;
    }
}

void add_taps(struct weighted_row row, struct taps taps, int64_t first, int64_t last,
              uint64_t sums[4])
{
    for (int64_t x = first; x <= last; x++) {
        uint64_t weight = tap_weight(taps, x, row.between);
        for (int channel = 0; channel < 4; channel++)
            sums[channel] += weight * row.sums[4 * (x - row.left) + channel];
    }
}

uint32_t mean_pixel(const uint64_t sums[4], uint64_t total)
{
    uint32_t pixel = 0;
    for (int channel = 0; channel < 4; channel++)
        pixel |= (uint32_t)((sums[channel] + total / 2) / total) << 8 * channel;
    return pixel;
}

static void average(uint32_t *out, struct weighted_row row, const struct taps *taps, size_t count)
{
    for (size_t i = 0; i < count; i++) {
        uint64_t sums[4] = {0};
        add_taps(row, taps[i], taps[i].first, taps[i].last, sums);
        out[i] = mean_pixel(sums, row.total);
    }
}

static void sum_running(uint32_t *sums, const uint32_t *pixels, ptrdiff_t stride, size_t count,
                        const struct row_weights *weights)
{
    memset(sums, 0, 4 * (count + 1) * sizeof *sums);
    /* The surfaces are only read. */
    struct surface rows = {(uint32_t *)pixels, stride,
                           rect_at(0, 0, (int64_t)count, weights->count)};
    struct surface first = surface_part(&rows, rect_at(0, 0, (int64_t)count, 1));
    struct surface last = surface_part(&rows, rect_at(0, weights->count - 1, (int64_t)count, 1));
    accumulate(sums + 4, &first, weights->first);
    accumulate(sums + 4, &last, weights->last);
    if (weights->count > 2) {
        struct surface between = surface_part(&rows, rect_grown(rows.area, 0, -1));
        accumulate(sums + 4, &between, weights->between);
    }
    for (size_t i = 4; i < 4 * (count + 1); i++)
        sums[i] += sums[i - 4];
}

/* For one channel, these sum the whole columns before an edge, and the part of the next. */
struct edge_sum {
    uint32_t columns;
    int64_t part;
};

static inline struct edge_sum sum_at_edge(const struct summed_row *row, size_t index,
                                          size_t channel)
{
    struct pixel_edge edge = row->edges[index];
    const struct summed_block *block = &row->blocks[edge.block];
    const uint32_t *sums = block->sums + 4 * (size_t)edge.column + channel;
    return (struct edge_sum){block->before[channel] + sums[0],
                             (int64_t)edge.weight * (sums[4] - sums[0])};
}

static void average_between(uint32_t *out, const struct summed_row *row, size_t count)
{
    for (size_t i = 0; i < count; i++) {
        uint64_t sums[4];
        for (size_t channel = 0; channel < 4; channel++) {
            struct edge_sum left = sum_at_edge(row, i, channel);
            struct edge_sum right = sum_at_edge(row, i + 1, channel);
            int64_t sum = (int64_t)row->between * (right.columns - left.columns);
            sum += right.part - left.part;
            if (row->continues)
                sum += (int64_t)row->partial_sums[4 * i + channel];
            if (!out)
                row->partial_sums[4 * i + channel] = (double)sum;
            sums[channel] = (uint64_t)sum;
        }
        if (out)
            out[i] = mean_pixel(sums, row->total);
    }
}

/* Spreads a pixel's channels into 16-bit lanes. */
static inline uint64_t widen(uint32_t pixel)
{
    return (pixel | (uint64_t)pixel << 24) & 0x00ff00ff00ff00ffU;
}

/* Mixes two widened pixels, taking `share` out of 256 from `b`. */
static inline uint64_t mix_wide(uint64_t a, uint64_t b, uint64_t share)
{
    return (a * (256 - share) + b * share + 0x0080008000800080U) >> 8 & 0x00ff00ff00ff00ffU;
}

uint32_t interpolate_pixel(const struct sprite *sprite, struct point at)
{
    int64_t x = clamp64((int64_t)(at.x * 256 + 0.5) - 128, 0, (sprite->width - 1) * 256);
    int64_t y = clamp64((int64_t)(at.y * 256 + 0.5) - 128, 0, (sprite->height - 1) * 256);
    uint64_t across = (uint64_t)x & 255, down = (uint64_t)y & 255;
    const uint32_t *upper = sprite->pixels + (y >> 8) * sprite->width + (x >> 8);
    const uint32_t *lower = upper + (down ? sprite->width : 0);
    uint64_t upper_mix = mix_wide(widen(upper[0]), widen(upper[across > 0]), across);
    uint64_t lower_mix = mix_wide(widen(lower[0]), widen(lower[across > 0]), across);
    uint64_t mixed = mix_wide(upper_mix, lower_mix, down);
    return (uint32_t)(mixed | mixed >> 24);
}

static void interpolate(uint32_t *out, struct sprite_line line, int64_t first, size_t count)
{
    for (size_t i = 0; i < count; i++)
        out[i] = interpolate_pixel(line.sprite, sprite_line_at(line, first + (int64_t)i));
}

static void pack_rgb(unsigned char *restrict out, const uint32_t *restrict pixels, size_t count)
{
    for (size_t i = 0; i < count; i++)
        memcpy(out + 3 * i, &pixels[i], 3);
}

static void pack_rgba(unsigned char *restrict out, const uint32_t *restrict pixels, size_t count)
{
    for (size_t i = 0; i < count; i++) {
        uint32_t color = unpremultiply(pixels[i]);
        memcpy(out + 4 * i, &color, 4);
    }
}

const struct kernels portable_kernels = {
    .over = over,
    .paint = paint,
    .paint_masked = paint_masked,
    .cover_line = cover_line,
    .blit = blit,
    .accumulate = accumulate,
    .average = average,
    .sum_running = sum_running,
    .average_between = average_between,
    .interpolate = interpolate,
    .pack_rgb = pack_rgb,
    .pack_rgba = pack_rgba,
};

const struct kernels *chosen_kernels(void)
{
    const struct kernels *vector = avx2_kernels();
    return vector ? vector : &portable_kernels;
}
