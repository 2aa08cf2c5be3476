#include "codec/png/deflate/compressor.h"

#include "base/memory.h"
#include "codec/png/deflate/deflate_small.h"
#include "codec/png/filters.h"

#include <stdlib.h>

enum {
    SAMPLE_PIXELS = 4096,
    SAMPLE_PIXELS_FOR_SMALL = 32768,
    /* The tables, tokens and sample of a compressor take about so many bytes. */
    STATE_SIZE = 640 * 1024,
    STATE_SIZE_FOR_SMALL = 2304 * 1024,
};

struct compressor {
    struct deflater *deflater;
    struct small_deflater *small_deflater; /* It is NULL unless the file is to be small. */
    size_t sample_pixels;
    unsigned char *sample;
    /* Filtered rows start here, and plain ones a little after. */
    unsigned char *rows;
    size_t capacity;
};

struct compressor *compressor_new(bool small)
{
    struct compressor *compressor = allocate(1, sizeof *compressor);
    compressor->deflater = deflater_new();
    compressor->small_deflater = small ? small_deflater_new() : NULL;
    compressor->sample_pixels = small ? SAMPLE_PIXELS_FOR_SMALL : SAMPLE_PIXELS;
    compressor->sample = allocate_unset(filter_choice_room(compressor->sample_pixels), 1);
    return compressor;
}

void compressor_free(struct compressor *compressor)
{
    if (!compressor)
        return;
    free(compressor->deflater);
    free(compressor->small_deflater);
    free(compressor->sample);
    free(compressor->rows);
    free(compressor);
}

size_t compressor_memory(size_t band_size, bool small)
{
    return band_size + band_size / 4 + (small ? STATE_SIZE_FOR_SMALL : STATE_SIZE);
}

unsigned char *compressor_room_for(struct compressor *compressor, const struct band *shape)
{
    size_t lead_rows = shape->height < FILTER_LEAD_ROWS ? shape->height : FILTER_LEAD_ROWS;
    size_t size = (lead_rows + shape->height) * band_stride(shape) + BAND_PADDING;
    if (size > compressor->capacity) {
        free(compressor->rows);
        compressor->rows = allocate_unset(size, 1);
        compressor->capacity = size;
    }
    return compressor->rows + lead_rows * band_stride(shape);
}

struct band compressor_filter(struct compressor *compressor, const struct band *plain,
                              bool may_choose)
{
    /* Filtered indexes suit the fast matcher at times, but a thorough search does better without.
     */
    bool is_best_plain = compressor->small_deflater && plain->pixel_size == 1;
    enum row_filter filter = FILTER_NONE;
    if (may_choose && !is_best_plain)
        filter = choose_filter(compressor->deflater, plain, compressor->sample_pixels,
                               compressor->sample);
    return filter_band(plain, filter, compressor->rows);
}

void compressor_deflate(struct compressor *compressor, const struct band *filtered, bool last,
                        struct bytes *out)
{
    if (compressor->small_deflater)
        small_deflate_band(compressor->small_deflater, filtered, last, out);
    else
        deflate_band(compressor->deflater, filtered, last, out);
}
