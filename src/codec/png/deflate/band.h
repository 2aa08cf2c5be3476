/* band.h: some rows of a PNG, which are filtered and compressed apart from the rest. */
#pragma once

#include "codec/png/row_filter.h"

#include <stdbool.h>
#include <stddef.h>
#include <string.h>

/* The encoder sets so many bytes after a band to 0, and reads them. */
enum { BAND_PADDING = 16 };

/* Each row is a byte that names its filter, and then its pixels. */
struct band {
    unsigned char *rows;
    size_t width, height;   /* They count pixels, and neither is 0. */
    size_t pixel_size;      /* It is 1, 3 or 4 bytes. */
    enum row_filter filter; /* Most of the rows have this one. */
    bool continues_row;     /* The band is the rest of a long row, so its first byte is left out. */
};

static inline size_t min_size(size_t a, size_t b)
{
    return a < b ? a : b;
}

static inline size_t max_size(size_t a, size_t b)
{
    return a > b ? a : b;
}

static inline size_t band_stride(const struct band *band)
{
    return 1 + band->width * band->pixel_size;
}

/* The bytes from here on are compressed. */
static inline unsigned char *band_start(const struct band *band)
{
    return band->rows + band->continues_row;
}

static inline size_t band_size(const struct band *band)
{
    return band->height * band_stride(band) - band->continues_row;
}

/* Positions count bytes from band_start(). The column of a row's filter byte is 0. */
static inline size_t band_column(const struct band *band, size_t position)
{
    return (position + band->continues_row) % band_stride(band);
}

/* Gives the position after the last byte of the row that `position` is in. */
static inline size_t band_row_end(const struct band *band, size_t position)
{
    return position + band_stride(band) - band_column(band, position);
}

static inline void band_clear_padding(const struct band *band)
{
    memset(band_start(band) + band_size(band), 0, BAND_PADDING);
}
