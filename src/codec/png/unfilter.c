/* A pixel is one word here, whose bytes are its channels. Those of an RGB pixel are followed by one
 * that is not used. The vectors are the compiler's own, so every machine gives the same result. */
#include "codec/png/unfilter.h"

#include "base/color.h"
#include "base/memory.h"
#include "codec/png/row_filter.h"
#include "platform/simd.h"

#include <stdlib.h>
#include <string.h>

#define LOW_BYTES UINT64_C(0x00ff00ff00ff00ff)

typedef uint8_t four_bytes __attribute__((vector_size(4)));
typedef uint8_t four_pixels __attribute__((vector_size(16)));
/* The channels of a pixel with room to spare, in an order of their own. */
typedef int16_t lanes __attribute__((vector_size(8)));

ALWAYS_INLINE uint32_t load(const void *bytes)
{
    uint32_t pixel;
    memcpy(&pixel, bytes, sizeof pixel);
    return pixel;
}

ALWAYS_INLINE uint32_t add_channels(uint32_t a, uint32_t b)
{
    return (uint32_t)((four_bytes)a + (four_bytes)b);
}

ALWAYS_INLINE uint32_t average_channels(uint32_t a, uint32_t b)
{
    return (a & b) + ((a ^ b) >> 1 & 0x7f7f7f7f);
}

/* Shifts cost less than the compiler's conversions between vectors. */
ALWAYS_INLINE lanes widen(uint32_t pixel)
{
    return (lanes)(((uint64_t)pixel << 24 | pixel) & LOW_BYTES);
}

ALWAYS_INLINE uint32_t narrow(lanes channels)
{
    uint64_t bits = (uint64_t)channels;
    return (uint32_t)(bits | bits >> 24);
}

ALWAYS_INLINE lanes choose(lanes mask, lanes if_set, lanes if_clear)
{
    return (if_set & mask) | (if_clear & ~mask);
}

/* Paeth's filter takes whichever neighbour is nearest to left + above - corner. Solving that for
 * the lower and higher of left and above leaves two comparisons with one threshold. */
ALWAYS_INLINE lanes paeth_prediction(lanes left, lanes above, lanes corner)
{
    lanes swap = (left ^ above) & (left > above);
    lanes lower = left ^ swap, higher = above ^ swap;
    lanes threshold = corner * 3 - above - left;
    return choose(threshold > lower, choose(higher > threshold, corner, lower), higher);
}

/* For the filters other than Paeth's. */
ALWAYS_INLINE uint32_t simple_prediction(enum row_filter filter, uint32_t left, uint32_t above)
{
    switch (filter) {
    case FILTER_SUB:
        return left;
    case FILTER_UP:
        return above;
    case FILTER_AVERAGE:
        return average_channels(left, above);
    default:
        return 0;
    }
}

ALWAYS_INLINE uint32_t added_alpha(size_t pixel_size)
{
    return pixel_size == 3 ? COLOR_OPAQUE : 0;
}

ALWAYS_INLINE void undo_simple(enum row_filter filter, const unsigned char *filtered,
                               const uint32_t *above, size_t width, size_t pixel_size,
                               uint32_t *out)
{
    size_t x = 0;
    for (; filter == FILTER_UP && pixel_size == 4 && x + 4 <= width; x += 4) {
        four_pixels differences, pixels;
        memcpy(&differences, filtered + x * pixel_size, sizeof differences);
        memcpy(&pixels, above + x, sizeof pixels);
        pixels += differences;
        memcpy(out + x, &pixels, sizeof pixels);
    }
    uint32_t left = 0;
#pragma GCC unroll 4
    for (; x < width; x++) {
        uint32_t guess = simple_prediction(filter, left, above[x]);
        left = add_channels(load(filtered + x * pixel_size), guess);
        out[x] = left | added_alpha(pixel_size);
    }
}

/* Whether Paeth's filter only repeats the pixel to the left for the next BLANK_RUN pixels, as it
 * does in the blank parts of an atlas. */
enum { BLANK_RUN = 8 };
ALWAYS_INLINE bool starts_blank_run(const unsigned char *filtered, const uint32_t *above,
                                    size_t pixel_size)
{
    static const unsigned char zeros[4 * BLANK_RUN];
    return !memcmp(filtered, zeros, pixel_size * BLANK_RUN) &&
           !memcmp(above - 1, above, sizeof *above * BLANK_RUN);
}

struct paeth_neighbors {
    lanes left, corner;
};

ALWAYS_INLINE uint32_t undo_paeth_pixel(struct paeth_neighbors *neighbors, uint32_t difference,
                                        uint32_t pixel_above)
{
    lanes above = widen(pixel_above);
    lanes guess = paeth_prediction(neighbors->left, above, neighbors->corner);
    neighbors->left = (widen(difference) + guess) & UINT8_MAX;
    neighbors->corner = above;
    return narrow(neighbors->left);
}

ALWAYS_INLINE void undo_paeth(const unsigned char *filtered, const uint32_t *above, size_t width,
                              size_t pixel_size, uint32_t *out)
{
    struct paeth_neighbors neighbors = {0};
    size_t x = 0;
    for (; x + BLANK_RUN <= width; x += BLANK_RUN) {
        if (x && starts_blank_run(filtered + x * pixel_size, above + x, pixel_size)) {
            uint32_t color = out[x - 1];
            for (size_t i = 0; i < BLANK_RUN; i++)
                out[x + i] = color;
            continue;
        }
#pragma GCC unroll 8
        for (size_t i = 0; i < BLANK_RUN; i++) {
            uint32_t difference = load(filtered + (x + i) * pixel_size);
            out[x + i] =
                undo_paeth_pixel(&neighbors, difference, above[x + i]) | added_alpha(pixel_size);
        }
    }
    for (; x < width; x++) {
        uint32_t difference = load(filtered + x * pixel_size);
        out[x] = undo_paeth_pixel(&neighbors, difference, above[x]) | added_alpha(pixel_size);
    }
}

/* Gives each filter a loop of its own. */
ALWAYS_INLINE bool unfilter_row(const unsigned char *row, const uint32_t *above, size_t width,
                                size_t pixel_size, uint32_t *out)
{
    enum row_filter filter = row[0];
    if (filter == FILTER_NONE && pixel_size == 4)
        memmove(out, row + 1, width * pixel_size);
    else if (filter == FILTER_NONE)
        undo_simple(FILTER_NONE, row + 1, above, width, pixel_size, out);
    else if (filter == FILTER_SUB)
        undo_simple(FILTER_SUB, row + 1, above, width, pixel_size, out);
    else if (filter == FILTER_UP)
        undo_simple(FILTER_UP, row + 1, above, width, pixel_size, out);
    else if (filter == FILTER_AVERAGE)
        undo_simple(FILTER_AVERAGE, row + 1, above, width, pixel_size, out);
    else if (filter == FILTER_PAETH)
        undo_paeth(row + 1, above, width, pixel_size, out);
    return filter <= FILTER_PAETH;
}

static bool unfilter_color_row(const unsigned char *row, const uint32_t *above, size_t width,
                               size_t pixel_size, uint32_t *out)
{
    if (pixel_size == 4)
        return unfilter_row(row, above, width, 4, out);
    return unfilter_row(row, above, width, 3, out);
}

/* Whether the next UNFILTER_GROUP_ROWS rows are valid, and would be slow one at a time. */
static bool starts_slow_group(const unsigned char *rows, size_t row_size)
{
    enum { MIN_SLOW_ROWS = 2 };
    int slow_rows = 0;
    for (size_t y = 0; y < UNFILTER_GROUP_ROWS; y++) {
        enum row_filter filter = rows[y * row_size];
        if (filter > FILTER_PAETH)
            return false;
        slow_rows += filter == FILTER_AVERAGE || filter == FILTER_PAETH;
    }
    return slow_rows >= MIN_SLOW_ROWS;
}

bool png_unfilter_colors(const unsigned char *rows, size_t width, size_t height, size_t pixel_size,
                         uint32_t *out)
{
    size_t row_size = 1 + width * pixel_size;
    group_unfilter unfilter_group = height >= UNFILTER_GROUP_ROWS ? avx2_group_unfilter() : NULL;
    uint32_t *scratch = allocate(unfilter_group ? unfilter_group_room(width) : 0, sizeof *scratch);
    uint32_t *zeros = allocate(width, sizeof *zeros);
    bool sound = true;
    for (size_t y = 0; sound && y < height;) {
        const unsigned char *row = rows + y * row_size;
        const uint32_t *above = y ? out + (y - 1) * width : zeros;
        bool group_fits = unfilter_group && y + UNFILTER_GROUP_ROWS <= height;
        if (group_fits && starts_slow_group(row, row_size)) {
            unfilter_group(row, above, width, pixel_size, scratch, out + y * width);
            y += UNFILTER_GROUP_ROWS;
        } else {
            sound = unfilter_color_row(row, above, width, pixel_size, out + y * width);
            y++;
        }
    }
    free(zeros);
    free(scratch);
    return sound;
}

bool png_unfilter_bytes(const unsigned char *row, const unsigned char *above, size_t size,
                        unsigned char *out)
{
    enum row_filter filter = row[0];
    if (filter == FILTER_NONE) {
        memcpy(out, row + 1, size);
    } else if (filter == FILTER_UP) {
        for (size_t i = 0; i < size; i++)
            out[i] = (unsigned char)(row[1 + i] + above[i]);
    } else if (filter == FILTER_PAETH) {
        struct paeth_neighbors neighbors = {0};
        for (size_t i = 0; i < size; i++)
            out[i] = (unsigned char)undo_paeth_pixel(&neighbors, row[1 + i], above[i]);
    } else {
        unsigned char left = 0;
        for (size_t i = 0; i < size; i++) {
            left = (unsigned char)(row[1 + i] + simple_prediction(filter, left, above[i]));
            out[i] = left;
        }
    }
    return filter <= FILTER_PAETH;
}
