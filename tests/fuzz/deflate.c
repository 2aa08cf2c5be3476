/* "PIXEL_SIZE WIDTH HEIGHT FILTER", then bytes, which are repeated to fill a band of that shape.
 * zlib and libdeflate must both inflate what each deflater makes of it. */
#include "harness.h"

#include "codec/png/deflate/deflate.h"
#include "codec/png/deflate/deflate_small.h"
#include "codec/png/filters.h"

#include <libdeflate.h>
#include <stdlib.h>
#include <string.h>
#include <zlib.h>

enum { MAX_PIXELS = 1 << 17 };

static bool zlib_inflates(unsigned char *stream, size_t stream_size, unsigned char *out,
                          size_t size)
{
    z_stream zlib = {.avail_in = (uInt)stream_size, .avail_out = (uInt)size};
    zlib.next_in = stream;
    zlib.next_out = out;
    inflateInit2(&zlib, -MAX_WBITS);
    int result = inflate(&zlib, Z_FINISH);
    inflateEnd(&zlib);
    return result == Z_STREAM_END && !zlib.avail_in && !zlib.avail_out;
}

static bool libdeflate_inflates(unsigned char *stream, size_t stream_size, unsigned char *out,
                                size_t size)
{
    struct libdeflate_decompressor *inflater = libdeflate_alloc_decompressor();
    enum libdeflate_result result =
        libdeflate_deflate_decompress(inflater, stream, stream_size, out, size, NULL);
    libdeflate_free_decompressor(inflater);
    return result == LIBDEFLATE_SUCCESS;
}

static void check_stream(const struct band *band, unsigned char *stream, size_t stream_size)
{
    size_t size = band_size(band);
    unsigned char *first = allocate(size, 1), *second = allocate(size, 1);
    if (!zlib_inflates(stream, stream_size, first, size))
        abort();
    if (!libdeflate_inflates(stream, stream_size, second, size))
        abort();
    if (memcmp(first, band->rows, size) != 0 || memcmp(second, band->rows, size) != 0)
        abort();
    free(second);
    free(first);
}

static void check_round_trip(const struct band *band)
{
    struct deflater *deflater = deflater_new();
    struct small_deflater *small_deflater = small_deflater_new();
    struct bytes stream = {0};
    deflate_band(deflater, band, true, &stream);
    check_stream(band, stream.items, stream.count);
    stream.count = 0;
    small_deflate_band(small_deflater, band, true, &stream);
    check_stream(band, stream.items, stream.count);
    free(stream.items);
    free(small_deflater);
    free(deflater);
}

static size_t number_up_to(const char *word, size_t limit)
{
    return 1 + (strtoul(word, NULL, 10) - 1) % limit;
}

static void try_band(const struct trial *trial)
{
    static const size_t pixel_sizes[] = {1, 1, 3, 4};
    static const enum row_filter filters[] = {FILTER_NONE, FILTER_SUB, FILTER_PAETH};
    char **words = trial->words.items;
    struct band plain = {.pixel_size = pixel_sizes[number_up_to(words[1], 4) - 1],
                         .width = number_up_to(words[2], MAX_PIXELS)};
    plain.height = number_up_to(words[3], MAX_PIXELS / plain.width);
    size_t size = band_size(&plain);
    plain.rows = allocate_unset(size + BAND_PADDING, 1);
    for (size_t i = 0; i < size; i++)
        plain.rows[i] = trial->content[i % trial->content_size];

    unsigned char *out = allocate_unset(size + BAND_PADDING, 1);
    struct band filtered = filter_band(&plain, filters[number_up_to(words[4], 3) - 1], out);
    check_round_trip(&filtered);
    free(out);
    free(plain.rows);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    struct trial trial;
    trial_split(&trial, data, size);
    if (trial.words.count == 5 && trial.content_size)
        try_band(&trial);
    options_free(&trial.options);
    return 0;
}
