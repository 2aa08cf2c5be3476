#include "codec/png/filter_choice.h"

#include "base/integers.h"
#include "codec/png/filters.h"

#include <string.h>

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
