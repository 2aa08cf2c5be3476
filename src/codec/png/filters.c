#include "codec/png/filters.h"

#include "base/integers.h"
#include "platform/simd.h"

#include <stdint.h>
#include <string.h>

ALWAYS_INLINE uint8_t difference(uint8_t a, uint8_t b)
{
    uint8_t larger = a > b ? a : b, smaller = a < b ? a : b;
    return (uint8_t)(larger - smaller);
}

/* Gives the neighbour that is nearest to left + above - corner. This form needs only 8 bits, so
 * that the compiler can work on 32 bytes at once. */
ALWAYS_INLINE uint8_t paeth_prediction(uint8_t left, uint8_t above, uint8_t corner)
{
    uint8_t to_left = difference(above, corner), to_above = difference(left, corner);
    uint8_t side = to_left <= to_above ? left : above;
    uint8_t to_side = to_left <= to_above ? to_left : to_above;
    /* The corner can only be nearest if it lies between the other two. */
    uint8_t never = (left >= corner) == (above >= corner) ? UINT8_MAX : 0;
    uint8_t to_corner = difference(to_left, to_above) | never;
    return to_side <= to_corner ? side : corner;
}

ALWAYS_INLINE void filter_sub(const uint8_t *restrict row, size_t stride, size_t pixel_size,
                              uint8_t *restrict out)
{
    out[0] = FILTER_SUB;
    for (size_t i = 1; i <= pixel_size; i++)
        out[i] = row[i];
    for (size_t i = 1 + pixel_size; i < stride; i++)
        out[i] = (uint8_t)(row[i] - row[i - pixel_size]);
}

ALWAYS_INLINE void filter_paeth(const uint8_t *restrict row, size_t stride, size_t pixel_size,
                                uint8_t *restrict out)
{
    const uint8_t *above = row - stride;
    out[0] = FILTER_PAETH;
    for (size_t i = 1; i <= pixel_size; i++)
        out[i] = (uint8_t)(row[i] - above[i]);
    for (size_t i = 1 + pixel_size; i < stride; i++)
        out[i] = (uint8_t)(row[i] -
                           paeth_prediction(row[i - pixel_size], above[i], above[i - pixel_size]));
}

/* A row that repeats the one above, as in an enlargement, gets Up whatever the others get: the
 * one above may be farther back than deflate can see. */
static bool filter_if_repeated(const uint8_t *row, size_t stride, uint8_t *out)
{
    if (memcmp(row + 1, row + 1 - stride, stride - 1) != 0)
        return false;
    out[0] = FILTER_UP;
    memset(out + 1, 0, stride - 1);
    return true;
}

static void filter_in_place(const struct band *plain)
{
    size_t stride = band_stride(plain);
    for (size_t y = plain->height; y--;) {
        uint8_t *row = plain->rows + y * stride;
        row[0] = FILTER_NONE;
        if (y)
            filter_if_repeated(row, stride, row);
    }
}

/* The first row has nothing above it, so it gets Sub. */
ALWAYS_INLINE void filter_rows(const struct band *plain, enum row_filter filter, uint8_t *out)
{
    size_t stride = band_stride(plain);
    filter_sub(plain->rows, stride, plain->pixel_size, out);
    for (size_t start = stride; start < plain->height * stride; start += stride) {
        if (filter_if_repeated(plain->rows + start, stride, out + start))
            continue;
        if (filter == FILTER_PAETH)
            filter_paeth(plain->rows + start, stride, plain->pixel_size, out + start);
        else
            filter_sub(plain->rows + start, stride, plain->pixel_size, out + start);
    }
}

static TARGET_AVX2 void filter_rows_avx2(const struct band *plain, enum row_filter filter,
                                         uint8_t *out)
{
    filter_rows(plain, filter, out);
}

struct band filter_band(const struct band *plain, enum row_filter filter, unsigned char *out)
{
    struct band filtered = *plain;
    if (filter == FILTER_NONE) {
        filter_in_place(plain);
        return filtered;
    }
    if (use_avx2())
        filter_rows_avx2(plain, filter, out);
    else
        filter_rows(plain, filter, out);
    filtered.rows = out;
    filtered.filter = filter;
    return filtered;
}

enum {
    MIN_SAMPLE_ROWS = 4,
    MIN_BAND_PIXELS = 4096, /* In fewer, a filter has too little to gain. */
    PROBE_SPACING = 37,     /* This number of pixels is prime, so probes fall all over the tiles. */
    /* A sample with so many matches for each literal is pixel art, and no filter is tried. */
    MATCHES_IN_PIXEL_ART = 4,
    MAX_PIXEL_SIZE = 4,
};

struct trial {
    struct deflater *deflater;
    const struct band *plain;
    const unsigned char *corner; /* This pixel of `plain` is the sample's first. */
    struct band sample;
};

size_t filter_choice_room(size_t sample_pixels)
{
    size_t size = sample_pixels * (1 + MAX_PIXEL_SIZE);
    return 2 * size + BAND_PADDING;
}

static size_t count_edges(const unsigned char *pixels, size_t width, size_t pixel_size)
{
    size_t edges = 0;
    for (size_t x = 1; x < width; x += PROBE_SPACING)
        edges += pixels[x * pixel_size] != pixels[(x - 1) * pixel_size];
    return edges;
}

/* The sample is from the middle rows, where they have most detail, since that takes most bytes. */
static const unsigned char *find_sample(const struct band *plain, const struct band *sample)
{
    size_t top = (plain->height - sample->height) / 2;
    const unsigned char *row = plain->rows + top * band_stride(plain) + 1, *best = row;
    size_t max_edges = 0;
    for (size_t x = 0; x + sample->width <= plain->width; x += sample->width) {
        const unsigned char *corner = row + x * plain->pixel_size;
        size_t edges = count_edges(corner, sample->width, plain->pixel_size);
        if (edges > max_edges) {
            max_edges = edges;
            best = corner;
        }
    }
    return best;
}

static struct deflate_estimate try_filter(const struct trial *trial, enum row_filter filter)
{
    const struct band *sample = &trial->sample;
    size_t stride = band_stride(sample);
    for (size_t y = 0; y < sample->height; y++)
        memcpy(sample->rows + y * stride + 1, trial->corner + y * band_stride(trial->plain),
               stride - 1);
    struct band filtered = filter_band(sample, filter, sample->rows + band_size(sample));
    return deflate_estimate(trial->deflater, &filtered);
}

enum row_filter choose_filter(struct deflater *deflater, const struct band *plain,
                              size_t sample_pixels, unsigned char *scratch)
{
    if (plain->width * plain->height < MIN_BAND_PIXELS)
        return FILTER_NONE;
    struct band sample = *plain;
    sample.rows = scratch;
    sample.width = (size_t)min64((int64_t)plain->width, (int64_t)sample_pixels / MIN_SAMPLE_ROWS);
    sample.height = (size_t)min64((int64_t)plain->height, (int64_t)(sample_pixels / sample.width));
    struct trial trial = {deflater, plain, find_sample(plain, &sample), sample};

    struct deflate_estimate none = try_filter(&trial, FILTER_NONE);
    bool is_pixel_art = MATCHES_IN_PIXEL_ART * none.literal_words <= none.matches;
    if (is_pixel_art)
        return FILTER_NONE;
    size_t sub = try_filter(&trial, FILTER_SUB).bits;
    size_t paeth = try_filter(&trial, FILTER_PAETH).bits;
    if (none.bits < sub && none.bits < paeth)
        return FILTER_NONE;
    return paeth < sub ? FILTER_PAETH : FILTER_SUB;
}
