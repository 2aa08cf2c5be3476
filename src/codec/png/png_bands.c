#include "codec/png/png_bands.h"

#include "codec/decode.h"
#include "codec/palette/pack_indexes.h"
#include "codec/png/chunk.h"
#include "codec/png/row_filter.h"
#include "codec/png/unfilter.h"

#include <libdeflate.h>
#include <png.h>
#include <stdlib.h>
#include <string.h>

enum { MAX_BAND_SIZE = 2 * 1024 * 1024, MAX_CHUNK_SIZE = 2 * MAX_BAND_SIZE, ZLIB_HEADER_SIZE = 2 };

/* A stored block with no bytes, which ends a stream. A band that others follow ends as it does. */
static const unsigned char final_block[] = {1, 0, 0, 0xff, 0xff};
enum { BAND_ENDING_SIZE = sizeof final_block - 1 };

struct png_bands {
    struct byte_source *source;
    struct png_bands_layout layout; /* its offset moves on to each next chunk */
    struct libdeflate_decompressor *inflater;
    uint32_t checksum;
    int64_t top, bottom, next_row; /* the band's rows, and the one to give */
    size_t row_size, capacity;
    struct bytes chunk;
    unsigned char *rows;
    /* Colours are unfiltered a band at a time, and indexes a row at a time, in two by turns. */
    LIST(uint32_t) colors;
    unsigned char *two_rows;
};

struct png_bands *png_bands_new(struct byte_source *source, struct png_bands_layout layout)
{
    struct png_bands *bands = allocate(1, sizeof *bands);
    bands->source = source;
    bands->layout = layout;
    bands->checksum = 1;
    bands->inflater = libdeflate_alloc_decompressor();
    if (!bands->inflater)
        memory_exhausted();
    bands->row_size =
        1 + packed_indexes_size((size_t)layout.size.x, layout.depth) * layout.channels;
    bands->capacity = (size_t)min64((int64_t)bands->row_size * layout.size.y, MAX_BAND_SIZE);
    /* One byte past the last RGB pixel is read. */
    bands->rows = allocate_unset(bands->capacity + 1, 1);
    bands->two_rows = allocate(layout.channels == 1 ? 2 : 0, bands->row_size);
    return bands;
}

void png_bands_free(struct png_bands *bands)
{
    if (!bands)
        return;
    libdeflate_free_decompressor(bands->inflater);
    free(bands->chunk.items);
    free(bands->rows);
    free(bands->colors.items);
    free(bands->two_rows);
    free(bands);
}

static bool read_exactly(const struct png_bands *bands, void *data, size_t size)
{
    return byte_source_read_at(bands->source, bands->layout.offset, data, size) == (ptrdiff_t)size;
}

/* False unless the next chunk is sound and has that type. There is room for `final_block` after its
 * data. */
static bool read_chunk(struct png_bands *bands, const char type[4], struct png_chunk *chunk)
{
    unsigned char head[PNG_CHUNK_HEAD_SIZE];
    if (!read_exactly(bands, head, sizeof head) || png_get_uint_32(head) > MAX_CHUNK_SIZE)
        return false;
    size_t size = PNG_CHUNK_FRAME_SIZE + png_get_uint_32(head);
    LIST_RESERVE(bands->chunk, size + sizeof final_block);
    if (!read_exactly(bands, bands->chunk.items, size))
        return false;
    bands->layout.offset += (int64_t)size;
    if (!png_chunk_find(bands->chunk.items, size, 0, chunk))
        return false;
    return png_chunk_is(*chunk, type) && png_chunk_has_right_sum(*chunk);
}

/* After the last band come the checksum of all the rows, and the end. */
static bool read_ending(struct png_bands *bands)
{
    struct png_chunk chunk;
    if (!read_chunk(bands, "IDAT", &chunk))
        return false;
    if (chunk.size != sizeof bands->checksum || png_get_uint_32(chunk.data) != bands->checksum)
        return false;
    if (!read_chunk(bands, "IEND", &chunk))
        return false;
    return !chunk.size;
}

/* The header must ask for deflate with a whole window, and for no dictionary. */
static bool starts_zlib_stream(struct png_chunk chunk)
{
    enum { DEFLATE_32K = 0x78, NEEDS_DICTIONARY = 0x20, CHECK_DIVISOR = 31 };
    return chunk.size >= ZLIB_HEADER_SIZE && chunk.data[0] == DEFLATE_32K &&
           !(chunk.data[1] & NEEDS_DICTIONARY) && png_get_uint_16(chunk.data) % CHECK_DIVISOR == 0;
}

/* Returns how many rows the next chunk holds, or 0 if it is not a band. */
static int64_t inflate_band(struct png_bands *bands)
{
    struct png_chunk chunk;
    if (!read_chunk(bands, "IDAT", &chunk))
        return 0;
    if (!bands->bottom && !starts_zlib_stream(chunk))
        return 0;
    size_t header_size = bands->bottom ? 0 : ZLIB_HEADER_SIZE;
    unsigned char *packed = bands->chunk.items + PNG_CHUNK_HEAD_SIZE + header_size;
    size_t size = chunk.size - header_size, used, inflated;
    memcpy(packed + size, final_block, sizeof final_block);
    if (libdeflate_deflate_decompress_ex(bands->inflater, packed, size + sizeof final_block,
                                         bands->rows, bands->capacity, &used,
                                         &inflated) != LIBDEFLATE_SUCCESS)
        return 0;
    int64_t count = (int64_t)(inflated / bands->row_size);
    int64_t rows_left = bands->layout.size.y - bands->bottom;
    bool ends_stream = used == size;
    bool ends_band = used == size + sizeof final_block && size >= BAND_ENDING_SIZE &&
                     !memcmp(packed + size - BAND_ENDING_SIZE, final_block + 1, BAND_ENDING_SIZE);
    bool ends_rightly = count == rows_left ? ends_stream : ends_band;
    if (inflated % bands->row_size || count > rows_left || !ends_rightly)
        return 0;
    bands->rows[inflated] = 0;
    bands->checksum = libdeflate_adler32(bands->checksum, bands->rows, inflated);
    return count;
}

static bool read_band(struct png_bands *bands)
{
    int64_t count = inflate_band(bands);
    if (!count)
        return false;
    bool needs_row_above = bands->rows[0] != FILTER_NONE && bands->rows[0] != FILTER_SUB;
    if (needs_row_above)
        return false;
    bands->top = bands->bottom;
    bands->bottom += count;
    if (bands->bottom == bands->layout.size.y && !read_ending(bands))
        return false;
    if (bands->layout.channels == 1)
        return true;
    size_t width = (size_t)bands->layout.size.x;
    LIST_RESERVE(bands->colors, width * (size_t)count);
    return png_unfilter_colors(bands->rows, width, (size_t)count, bands->layout.channels,
                               bands->colors.items);
}

bool png_bands_next(struct png_bands *bands, uint32_t *colors)
{
    if (bands->next_row == bands->bottom && !read_band(bands))
        return false;
    size_t width = (size_t)bands->layout.size.x, y = (size_t)(bands->next_row - bands->top);
    bands->next_row++;
    if (bands->layout.channels > 1) {
        memcpy(colors, bands->colors.items + y * width, width * sizeof *colors);
        return true;
    }
    unsigned char *indexes = bands->two_rows + y % 2 * bands->row_size;
    const unsigned char *above = bands->two_rows + (1 - y % 2) * bands->row_size;
    if (!png_unfilter_bytes(bands->rows + y * bands->row_size, above, bands->row_size - 1, indexes))
        return false;
    look_up_indexes(indexes, bands->layout.depth, bands->layout.palette, width, colors);
    return true;
}
