#include "image/png_filters.h"

#include "base/color.h"

#include <string.h>

enum row_filter { FILTER_NONE, FILTER_SUB, FILTER_UP, FILTER_AVERAGE, FILTER_PAETH };

/* The channels of one pixel. Those of an RGB pixel are followed by one that is not used. */
typedef uint8_t samples __attribute__((vector_size(4)));
typedef int16_t lanes __attribute__((vector_size(8)));

static inline lanes load(const void *bytes)
{
    samples pixel;
    memcpy(&pixel, bytes, sizeof pixel);
    return __builtin_convertvector(pixel, lanes);
}

static inline lanes choose(lanes mask, lanes if_set, lanes if_clear)
{
    return (if_set & mask) | (if_clear & ~mask);
}

static inline lanes magnitude(lanes value)
{
    lanes sign = value >> 15;
    return (value ^ sign) - sign;
}

static inline lanes paeth_prediction(lanes left, lanes above, lanes corner)
{
    lanes to_left = magnitude(above - corner), to_above = magnitude(left - corner);
    lanes to_corner = magnitude(left + above - corner - corner);
    return choose((to_left > to_above) | (to_left > to_corner),
                  choose(to_above > to_corner, corner, above), left);
}

static inline lanes predict(enum row_filter filter, lanes left, lanes above, lanes corner)
{
    switch (filter) {
    case FILTER_SUB:
        return left;
    case FILTER_UP:
        return above;
    case FILTER_AVERAGE:
        return (left + above) >> 1;
    case FILTER_PAETH:
        return paeth_prediction(left, above, corner);
    default:
        return (lanes){0};
    }
}

/* Whether Paeth's filter only repeats the pixel to the left for the next BLANK_RUN pixels, as it
 * does in the blank parts of an atlas. */
enum { BLANK_RUN = 8 };
static inline bool starts_blank_run(const unsigned char *filtered, const uint32_t *above,
                                    size_t pixel_size)
{
    static const unsigned char zeros[4 * BLANK_RUN];
    return !memcmp(filtered, zeros, pixel_size * BLANK_RUN) &&
           !memcmp(above - 1, above, sizeof *above * BLANK_RUN);
}

/* `out` may overlap `filtered`, if it starts far enough before. */
static inline __attribute__((always_inline)) void
unfilter_with(enum row_filter filter, const unsigned char *filtered, const uint32_t *row_above,
              size_t width, size_t pixel_size, uint32_t *out)
{
    lanes left = {0}, corner = {0};
    for (size_t x = 0; x < width; x++, filtered += pixel_size) {
        while (filter == FILTER_PAETH && x % BLANK_RUN == 1 && x + BLANK_RUN < width &&
               starts_blank_run(filtered, row_above + x, pixel_size)) {
            for (size_t i = 0, color = out[x - 1]; i < BLANK_RUN; i++)
                out[x + i] = (uint32_t)color;
            x += BLANK_RUN;
            filtered += pixel_size * BLANK_RUN;
        }
        lanes above = load(row_above + x);
        lanes guess = predict(filter, left, above, corner);
        left = (load(filtered) + guess) & UINT8_MAX;
        corner = above;
        out[x] = (uint32_t) __builtin_convertvector(left, samples) |
                 (pixel_size == 3 ? COLOR_OPAQUE : 0);
    }
}

/* Gives each filter a loop of its own. False if the row's filter is not known. */
static inline __attribute__((always_inline)) bool unfilter_row(const unsigned char *row,
                                                               const uint32_t *above, size_t width,
                                                               size_t pixel_size, uint32_t *out)
{
    enum row_filter filter = row[0];
    if (filter == FILTER_NONE && pixel_size == 4)
        memmove(out, row + 1, width * pixel_size);
    else if (filter == FILTER_NONE)
        unfilter_with(FILTER_NONE, row + 1, above, width, pixel_size, out);
    else if (filter == FILTER_SUB)
        unfilter_with(FILTER_SUB, row + 1, above, width, pixel_size, out);
    else if (filter == FILTER_UP)
        unfilter_with(FILTER_UP, row + 1, above, width, pixel_size, out);
    else if (filter == FILTER_AVERAGE)
        unfilter_with(FILTER_AVERAGE, row + 1, above, width, pixel_size, out);
    else if (filter == FILTER_PAETH)
        unfilter_with(FILTER_PAETH, row + 1, above, width, pixel_size, out);
    return filter <= FILTER_PAETH;
}

bool png_unfilter_colors(const unsigned char *row, const uint32_t *above, size_t width,
                         size_t pixel_size, uint32_t *out)
{
    if (pixel_size == 4)
        return unfilter_row(row, above, width, 4, out);
    return unfilter_row(row, above, width, 3, out);
}

bool png_unfilter_bytes(const unsigned char *row, const unsigned char *above, size_t size,
                        unsigned char *out)
{
    enum row_filter filter = row[0];
    if (filter == FILTER_NONE) {
        memcpy(out, row + 1, size);
        return true;
    }
    int16_t left = 0, corner = 0;
    for (size_t i = 0; i < size; i++) {
        lanes guess = predict(filter, (lanes){left}, (lanes){above[i]}, (lanes){corner});
        out[i] = (unsigned char)(row[1 + i] + guess[0]);
        left = out[i];
        corner = above[i];
    }
    return filter <= FILTER_PAETH;
}
