/* An interlaced file holds seven smaller images one after another, and a whole row needs a part of
 * several. So each of those passes has a reader of its own, at its own place in the file. */
#include "codec/png/png_rows.h"

#include "base/color.h"
#include "base/stated_limits.h"
#include "codec/png/chunk.h"
#include "codec/png/png_bands.h"

#include <errno.h>
#include <inttypes.h>
#include <png.h>
#include <stdlib.h>
#include <string.h>
#include <zlib.h>

enum { READ_SIZE = 64 * 1024, SHORT_READ_SIZE = 16 };
/* These are the types of chunks, as libpng gives them. */
enum { CHUNK_IDAT = 0x49444154, CHUNK_IEND = 0x49454e44, CHUNK_TRNS = 0x74524e53 };

/* Where the pixels of one pass lie in the whole image. */
struct lattice {
    struct position first, step;
};

struct pass_reader {
    struct png_rows *rows;
    png_structp png; /* It is NULL until the pass is first needed. */
    png_infop info;
    int64_t offset;
};

struct png_rows {
    struct byte_source *source;
    enum png_checksums checksums;
    struct error *err; /* It belongs to the call in progress. */
    struct position size;
    int64_t next_row;
    int64_t pixels_offset;     /* It is where the first IDAT chunk starts. */
    bool is_checksum_in_doubt; /* libpng may have passed over a wrong sum of the pixels. */
    int pass_count, channels;  /* A single channel is an index into the palette. */
    uint32_t palette[PNG_MAX_PALETTE_LENGTH];
    size_t color_count;
    unsigned char *samples; /* They hold one row of a pass. */
    struct pass_reader passes[PNG_INTERLACE_ADAM7_PASSES];
    int plain_depth;         /* It is 0 unless the file's samples are indexes or plain colours. */
    struct png_bands *bands; /* It gives the rows in place of libpng, until it gives up. */
};

bool file_starts_as_png(struct byte_source *source)
{
    unsigned char start[PNG_SIGNATURE_SIZE];
    return byte_source_read_at(source, 0, start, sizeof start) == sizeof start &&
           !png_sig_cmp(start, 0, sizeof start);
}

static void fail(png_structp png, const char *message)
{
    const struct png_rows *rows = png_get_error_ptr(png);
    error_set(rows->err, "the PNG is damaged: %s", message);
    png_longjmp(png, 1);
}

/* libpng warns alike of a wrong checksum and of harmless data after the pixels. */
static void on_warning(png_structp png, const char *message)
{
    (void)message;
    struct png_rows *rows = png_get_error_ptr(png);
    rows->is_checksum_in_doubt = true;
}

/* In a source image, the sums of the chunks that shape no pixel do not count. */
static void choose_crc_action(png_structp png, enum png_checksums checksums)
{
    png_uint_32 type = png_get_io_chunk_type(png);
    if (checksums == PNG_ALL_CHECKSUMS || type == CHUNK_TRNS)
        png_set_crc_action(png, PNG_CRC_ERROR_QUIT, PNG_CRC_ERROR_QUIT);
    else if (type == CHUNK_IEND)
        png_set_crc_action(png, PNG_CRC_QUIET_USE, PNG_CRC_WARN_DISCARD);
    else
        png_set_crc_action(png, PNG_CRC_ERROR_QUIT, PNG_CRC_WARN_DISCARD);
}

static void read_bytes(png_structp png, unsigned char *out, size_t count)
{
    struct pass_reader *pass = png_get_io_ptr(png);
    struct png_rows *rows = pass->rows;
    ptrdiff_t got = byte_source_read_at(rows->source, pass->offset, out, count);
    if (got != (ptrdiff_t)count) {
        error_set(rows->err, "%s", got < 0 ? strerror(errno) : "the PNG is truncated");
        png_longjmp(png, 1);
    }
    pass->offset += got;
    choose_crc_action(png, rows->checksums);
    /* After the last row libpng reads just once more, which in tiny chunks may not reach the sum.
     */
    if (png_get_io_chunk_type(png) == CHUNK_IDAT && png_get_io_state(png) & PNG_IO_CHUNK_DATA &&
        count < SHORT_READ_SIZE)
        rows->is_checksum_in_doubt = true;
}

static void read_header(struct pass_reader *pass)
{
    png_structp png = pass->png;
    png_set_read_fn(png, pass, read_bytes);
    png_set_compression_buffer_size(png, READ_SIZE);
    png_set_user_limits(png, PNG_UINT_31_MAX, PNG_UINT_31_MAX);
    /* Chunks that do not shape the pixels are only summed. */
    png_set_keep_unknown_chunks(png, PNG_HANDLE_CHUNK_NEVER, NULL, -1);
    png_set_chunk_malloc_max(png, 0);
    png_set_benign_errors(png, 1);
    png_set_option(png, PNG_MAXIMUM_INFLATE_WINDOW, PNG_OPTION_ON);
    png_set_check_for_invalid_index(png, 0);
    png_read_info(png, pass->info);
    if (max64(png_get_image_width(png, pass->info), png_get_image_height(png, pass->info)) >
        MAX_OUTPUT_SIDE) {
        error_set(pass->rows->err, "it passes the limit of %" PRId64 " pixels a side",
                  MAX_OUTPUT_SIDE);
        png_longjmp(png, 1);
    }
    int color_type = png_get_color_type(png, pass->info);
    int depth = png_get_bit_depth(png, pass->info);
    bool has_plain_colors = depth == 8 && color_type & PNG_COLOR_MASK_COLOR &&
                            !png_get_valid(png, pass->info, PNG_INFO_tRNS);
    if (color_type == PNG_COLOR_TYPE_PALETTE || has_plain_colors)
        pass->rows->plain_depth = depth;
    /* libpng is slow to look up a palette or to add alpha, so spread() does those. */
    if (color_type == PNG_COLOR_TYPE_PALETTE) {
        png_set_packing(png);
    } else {
        png_set_expand(png);
        png_set_scale_16(png);
        png_set_gray_to_rgb(png);
    }
    png_read_update_info(png, pass->info);
}

static void read_row(struct pass_reader *pass)
{
    png_read_row(pass->png, pass->rows->samples, NULL);
}

static void read_end(struct pass_reader *pass)
{
    png_read_end(pass->png, pass->info);
}

/* libpng reports a fault by jumping. */
static bool attempt(void (*step)(struct pass_reader *), struct pass_reader *pass)
{
    if (setjmp(png_jmpbuf(pass->png)))
        return false;
    step(pass);
    return true;
}

static struct lattice lattice_of(const struct png_rows *rows, int pass)
{
    if (rows->pass_count == 1)
        return (struct lattice){{0, 0}, {1, 1}};
    return (struct lattice){{PNG_PASS_START_COL(pass), PNG_PASS_START_ROW(pass)},
                            {PNG_PASS_COL_OFFSET(pass), PNG_PASS_ROW_OFFSET(pass)}};
}

static int64_t rows_in_pass(const struct png_rows *rows, int pass)
{
    struct lattice lattice = lattice_of(rows, pass);
    if (lattice.first.x >= rows->size.x)
        return 0;
    return ceil_divide(rows->size.y - lattice.first.y, lattice.step.y);
}

static bool skip_rows(struct pass_reader *pass, int64_t count)
{
    for (; count; count--)
        if (!attempt(read_row, pass))
            return false;
    return true;
}

static bool start_pass(struct png_rows *rows, int number)
{
    struct pass_reader *pass = &rows->passes[number];
    pass->rows = rows;
    pass->png = png_create_read_struct(PNG_LIBPNG_VER_STRING, rows, fail, on_warning);
    pass->info = png_create_info_struct(pass->png);
    if (!pass->info)
        memory_exhausted();
    if (!attempt(read_header, pass))
        return false;
    size_t row_size = png_get_rowbytes(pass->png, pass->info);
    if (number && row_size != (size_t)(rows->size.x * rows->channels))
        return FAIL(rows->err, "the file changed while it was read");
    for (int earlier = 0; earlier < number; earlier++)
        if (!skip_rows(pass, rows_in_pass(rows, earlier)))
            return false;
    return true;
}

/* An index past its end is opaque black, as in browsers. */
static void read_palette(struct png_rows *rows, png_structp png, png_infop info)
{
    png_colorp colors = NULL;
    png_bytep alphas = NULL;
    int color_count = 0, alpha_count = 0;
    png_get_PLTE(png, info, &colors, &color_count);
    png_get_tRNS(png, info, &alphas, &alpha_count, NULL);
    rows->color_count = (size_t)color_count;
    for (int i = 0; i < PNG_MAX_PALETTE_LENGTH; i++)
        rows->palette[i] = COLOR_OPAQUE;
    for (int i = 0; i < color_count; i++) {
        uint32_t alpha = i < alpha_count ? alphas[i] : 255;
        rows->palette[i] = rgba(colors[i].red, colors[i].green, colors[i].blue, alpha);
    }
}

struct png_rows *png_rows_new(struct byte_source *source, enum png_checksums checksums,
                              struct position *size, struct error *err)
{
    struct png_rows *rows = allocate(1, sizeof *rows);
    rows->source = source;
    rows->checksums = checksums;
    rows->err = err;
    if (!start_pass(rows, 0)) {
        png_rows_free(rows);
        return NULL;
    }
    png_structp png = rows->passes[0].png;
    png_infop info = rows->passes[0].info;
    *size = (struct position){png_get_image_width(png, info), png_get_image_height(png, info)};
    rows->size = *size;
    rows->pass_count = png_get_interlace_type(png, info) ? PNG_INTERLACE_ADAM7_PASSES : 1;
    rows->channels = png_get_channels(png, info);
    /* spread() reads a byte past the last RGB pixel. */
    rows->samples = allocate(png_get_rowbytes(png, info) + 1, 1);
    if (rows->channels == 1)
        read_palette(rows, png, info);
    /* libpng has read as far as the head of the first chunk of pixels. */
    rows->pixels_offset = rows->passes[0].offset - PNG_CHUNK_HEAD_SIZE;
    if (rows->plain_depth && rows->pass_count == 1) {
        struct png_bands_layout layout = {*size, (size_t)rows->channels, rows->plain_depth,
                                          rows->palette, rows->pixels_offset};
        rows->bands = png_bands_new(source, layout);
    }
    return rows;
}

void png_rows_free(struct png_rows *rows)
{
    if (!rows)
        return;
    for (size_t i = 0; i < COUNT_OF(rows->passes); i++)
        png_destroy_read_struct(&rows->passes[i].png, &rows->passes[i].info, NULL);
    png_bands_free(rows->bands);
    free(rows->samples);
    free(rows);
}

void png_rows_give_indexes(struct png_rows *rows, struct color_map *map)
{
    if (rows->color_count)
        color_map_take(map, rows->palette, rows->color_count);
}

/* Puts the row of samples in its places in the whole row. */
static void spread(const struct png_rows *rows, struct lattice lattice, uint32_t *restrict colors)
{
    const unsigned char *sample = rows->samples;
    int64_t width = rows->size.x, step = lattice.step.x;
    if (rows->channels == 1) {
#pragma GCC unroll 4
        for (int64_t x = lattice.first.x; x < width; x += step)
            colors[x] = rows->palette[*sample++];
    } else if (rows->channels == 4 && step == 1) {
        memcpy(colors, sample, (size_t)width * sizeof *colors);
    } else {
        uint32_t added_alpha = rows->channels == 3 ? COLOR_OPAQUE : 0, color;
#pragma GCC unroll 4
        for (int64_t x = lattice.first.x; x < width; x += step, sample += rows->channels) {
            memcpy(&color, sample, sizeof color);
            colors[x] = color | added_alpha;
        }
    }
}

struct pixel_inflater {
    z_stream stream;
    unsigned char in[4096], out[4096];
};

/* Inflates the data of one chunk, and drops the result. Returns zlib's status. */
static int inflate_chunk(struct pixel_inflater *inflater, struct byte_source *source,
                         int64_t offset, int64_t end)
{
    z_stream *stream = &inflater->stream;
    int status = Z_OK;
    for (; status == Z_OK && offset < end; offset += (int64_t)sizeof inflater->in) {
        size_t size = (size_t)min64(end - offset, sizeof inflater->in);
        if (byte_source_read_at(source, offset, inflater->in, size) != (ptrdiff_t)size)
            return Z_ERRNO;
        stream->next_in = inflater->in;
        for (stream->avail_in = (uInt)size; status == Z_OK && stream->avail_in;) {
            stream->next_out = inflater->out;
            stream->avail_out = sizeof inflater->out;
            status = inflate(stream, Z_NO_FLUSH);
        }
    }
    return status;
}

/* Inflates all the pixels again, to learn whether they end with the right checksum. */
static bool check_pixels_sum(const struct png_rows *rows, struct error *err)
{
    struct pixel_inflater inflater = {0};
    z_stream *stream = &inflater.stream;
    if (inflateInit(stream) != Z_OK)
        memory_exhausted();
    int status = Z_OK;
    unsigned char head[PNG_CHUNK_HEAD_SIZE];
    for (int64_t offset = rows->pixels_offset; status == Z_OK;) {
        if (byte_source_read_at(rows->source, offset, head, sizeof head) != sizeof head ||
            png_get_uint_32(head + 4) != CHUNK_IDAT)
            break;
        int64_t start = offset + PNG_CHUNK_HEAD_SIZE, size = png_get_uint_32(head);
        status = inflate_chunk(&inflater, rows->source, start, start + size);
        offset += PNG_CHUNK_FRAME_SIZE + size;
    }
    if (status != Z_STREAM_END)
        error_set(err, "the PNG is damaged: IDAT: %s",
                  stream->msg ? stream->msg : "it does not end");
    inflateEnd(stream);
    return status == Z_STREAM_END;
}

bool png_rows_next(struct png_rows *rows, uint32_t *colors, struct error *err)
{
    rows->err = err;
    int64_t y = rows->next_row++;
    if (rows->bands) {
        if (png_bands_next(rows->bands, colors))
            return true;
        png_bands_free(rows->bands);
        rows->bands = NULL;
        if (!skip_rows(&rows->passes[0], y))
            return false;
    }
    int last_pass = 0;
    for (int i = 0; i < rows->pass_count; i++) {
        struct lattice lattice = lattice_of(rows, i);
        if (!rows_in_pass(rows, i))
            continue;
        last_pass = i;
        if (y % lattice.step.y != lattice.first.y)
            continue;
        if (!rows->passes[i].png && !start_pass(rows, i))
            return false;
        if (!attempt(read_row, &rows->passes[i]))
            return false;
        spread(rows, lattice, colors);
    }
    if (rows->next_row < rows->size.y)
        return true;
    if (!attempt(read_end, &rows->passes[last_pass]))
        return false;
    return !rows->is_checksum_in_doubt || check_pixels_sum(rows, err);
}
