/* Streams a PNG. Workers each fill a band small enough to stay in cache and deflate it alone;
 * the bands are written in order, one chunk each. Where they are cut depends only on the
 * picture, so the bytes are the same on any number of threads. */
#include "codec/png/png_writer.h"

#include "base/color.h"
#include "base/pipeline.h"
#include "codec/mark.h"
#include "codec/palette/pack_indexes.h"
#include "codec/png/deflate/compressor.h"

#include <libdeflate.h>
#include <png.h>
#include <stdlib.h>
#include <string.h>
#include <zlib.h>

enum {
    USUAL_BAND_SIZE = 512 * 1024,
    /* A picture of so many bands keeps all threads busy with half as many, which cost less. */
    MANY_BANDS = 64,
    MAX_BAND_SIZE = 2 * 1024 * 1024,
    MEMORY_FOR_BANDS = 28 * 1024 * 1024,
    SEQUENCE_NUMBER_SIZE = 4,
    MS_IN_SECOND = 1000,
};

struct png_writer {
    const struct encode_options *options;
    struct byte_sink *sink;
    struct error *err;
    struct bytes waiting;
    uint32_t sequence_number; /* An animation's next chunk gets it. */
    int depth;                /* Each index or channel has so many bits. */

    /* These describe the image or frame that is being written. */
    const struct pixel_source *source;
    bool is_later_frame;       /* Its chunks are fdAT, and are numbered. */
    struct position band_size; /* A band that is narrower than the picture is one row high. */
    size_t bands_across, band_count;
    uLong checksum;

    struct compressor *compressors[MAX_WORKERS];
    struct deflated_band {
        struct bytes chunk;
        size_t raw_size;
        uint32_t checksum;
    } slots[MAX_SLOTS];
};

static void put_chunk(struct png_writer *writer, const char type[4], const void *data, size_t size)
{
    png_chunk_append(&writer->waiting, type, data, size);
}

static bool flush(struct png_writer *writer)
{
    size_t count = writer->waiting.count;
    writer->waiting.count = 0;
    return sink_write(writer->sink, writer->waiting.items, count, writer->err);
}

static void write_palette(struct png_writer *writer, const struct pixel_source *source)
{
    unsigned char colors[3 * PALETTE_CAPACITY] = {0}, alphas[PALETTE_CAPACITY];
    size_t alpha_count = 0;
    for (size_t i = 0; i < source->palette_size; i++) {
        memcpy(colors + 3 * i, &source->palette[i], 3);
        alphas[i] = (unsigned char)alpha_of(source->palette[i]);
        if (alphas[i] < 255)
            alpha_count = i + 1;
    }
    put_chunk(writer, "PLTE", colors, 3 * source->palette_size);
    if (alpha_count)
        put_chunk(writer, "tRNS", alphas, alpha_count);
}

static void write_mark(struct png_writer *writer)
{
    struct image_mark mark = image_mark_make(writer->options->fingerprint);
    char text[sizeof PNG_MARK_KEYWORD + IMAGE_MARK_CAPACITY] = PNG_MARK_KEYWORD;
    memcpy(text + sizeof PNG_MARK_KEYWORD, mark.text, mark.length);
    put_chunk(writer, "tEXt", text, sizeof PNG_MARK_KEYWORD + mark.length);
}

void png_writer_put_header(struct png_writer *writer, const struct pixel_source *source,
                           size_t frame_count)
{
    static const unsigned char color_types[] = {[PIXELS_INDEXED] = PNG_COLOR_TYPE_PALETTE,
                                                [PIXELS_RGB] = PNG_COLOR_TYPE_RGB,
                                                [PIXELS_RGBA] = PNG_COLOR_TYPE_RGBA};
    writer->waiting.count = 0;
    writer->sequence_number = 0;
    writer->is_later_frame = false;
    bytes_append(&writer->waiting, PNG_SIGNATURE, PNG_SIGNATURE_SIZE);
    bool packs = source->pixel_format == PIXELS_INDEXED && (!frame_count || source->packs_frames);
    writer->depth = packs ? index_depth(source->palette_size) : 8;
    unsigned char header[13] = {
        [8] = (unsigned char)writer->depth, [9] = color_types[source->pixel_format]};
    png_save_uint_32(header, (uint32_t)source->width);
    png_save_uint_32(header + 4, (uint32_t)source->height);
    put_chunk(writer, "IHDR", header, sizeof header);
    write_mark(writer);
    if (frame_count) {
        unsigned char control[8] = {0}; /* 0 plays is for ever */
        png_save_uint_32(control, (uint32_t)frame_count);
        put_chunk(writer, "acTL", control, sizeof control);
    }
    if (source->pixel_format == PIXELS_INDEXED)
        write_palette(writer, source);
}

bool png_writer_put_end(struct png_writer *writer)
{
    put_chunk(writer, "IEND", "", 0);
    return flush(writer);
}

/* Starts the image's `index`th chunk of pixels, in place of what `chunk` held. */
static void start_chunk(const struct png_writer *writer, size_t index, struct bytes *chunk)
{
    unsigned char start[PNG_CHUNK_HEAD_SIZE + SEQUENCE_NUMBER_SIZE] = {0};
    png_save_uint_32(start + PNG_CHUNK_HEAD_SIZE, writer->sequence_number + (uint32_t)index);
    chunk->count = 0;
    bytes_append(chunk, start, writer->is_later_frame ? sizeof start : PNG_CHUNK_HEAD_SIZE);
}

static void finish_chunk(const struct png_writer *writer, struct bytes *chunk)
{
    size_t data_size = chunk->count - PNG_CHUNK_HEAD_SIZE;
    LIST_RESERVE(*chunk, PNG_CHUNK_FRAME_SIZE - PNG_CHUNK_HEAD_SIZE);
    png_chunk_frame(chunk->items, writer->is_later_frame ? "fdAT" : "IDAT", data_size);
    chunk->count = PNG_CHUNK_FRAME_SIZE + data_size;
}

static void make_chunk(struct png_writer *writer, struct job job, const struct band *band)
{
    /* It announces deflate with a window of 32 KiB. */
    static const unsigned char zlib_header[] = {0x78, 0x9c};
    struct deflated_band *deflated = &writer->slots[job.slot];
    deflated->raw_size = band_size(band);
    deflated->checksum = libdeflate_adler32(1, band_start(band), deflated->raw_size);
    start_chunk(writer, job.index, &deflated->chunk);
    if (!job.index)
        bytes_append(&deflated->chunk, zlib_header, sizeof zlib_header);
    bool last = job.index + 1 == writer->band_count;
    compressor_deflate(writer->compressors[job.worker], band, last, &deflated->chunk);
    finish_chunk(writer, &deflated->chunk);
}

/* Turns a band of indexes into one of bytes that hold several each. */
static void narrow_band(struct band *band, int depth)
{
    struct band wide = *band;
    band->width = packed_indexes_size(wide.width, depth);
    for (size_t y = 0; y < wide.height; y++)
        pack_indexes(wide.rows + y * band_stride(&wide) + 1, wide.width, depth,
                     band->rows + y * band_stride(band) + 1);
}

static void make_band(void *context, struct job job)
{
    struct png_writer *writer = context;
    const struct pixel_source *source = writer->source;
    struct rect place = rect_at((int64_t)(job.index % writer->bands_across),
                                (int64_t)(job.index / writer->bands_across), 1, 1);
    struct rect area = rect_intersection(rect_magnified(place, writer->band_size),
                                         rect_at(0, 0, source->width, source->height));
    if (!writer->compressors[job.worker])
        writer->compressors[job.worker] = compressor_new(writer->options->small);
    struct compressor *compressor = writer->compressors[job.worker];

    struct band plain = {
        .width = (size_t)rect_width(area),
        .height = (size_t)rect_height(area),
        .pixel_size = source->pixel_format,
        .continues_row = area.left > 0,
    };
    plain.rows = compressor_room_for(compressor, &plain);
    source->fill(source->context, job.worker, area, plain.rows + 1, band_stride(&plain));
    if (writer->depth < 8)
        narrow_band(&plain, writer->depth);
    /* The parts of a row must all agree on its filter. */
    bool may_choose_filter = writer->bands_across == 1 && !source->has_unordered_palette;
    struct band filtered = compressor_filter(compressor, &plain, may_choose_filter);
    make_chunk(writer, job, &filtered);
}

static bool write_band(void *context, struct job job)
{
    struct png_writer *writer = context;
    const struct deflated_band *band = &writer->slots[job.slot];
    writer->checksum = adler32_combine(writer->checksum, band->checksum, (z_off_t)band->raw_size);
    progress_note(writer->options->progress, (double)(job.index + 1) / (double)writer->band_count);
    return sink_write(writer->sink, band->chunk.items, band->chunk.count, writer->err);
}

static void plan_bands(struct png_writer *writer)
{
    const struct pixel_source *source = writer->source;
    int64_t width = min64(source->width, USUAL_BAND_SIZE / source->pixel_format);
    int64_t row_size = 1 + width * source->pixel_format;
    bool is_large = row_size * source->height >= (int64_t)MANY_BANDS * USUAL_BAND_SIZE;
    int64_t band_bytes = is_large ? 2 * USUAL_BAND_SIZE : USUAL_BAND_SIZE;
    int64_t rows = source->best_band_rows ? min64(source->best_band_rows, MAX_BAND_SIZE / row_size)
                                          : band_bytes / row_size;
    rows = width < source->width ? 1 : clamp64(rows, 1, source->height);
    writer->band_size = (struct position){width, rows};
    writer->bands_across = (size_t)ceil_divide(source->width, width);
    writer->band_count = writer->bands_across * (size_t)ceil_divide(source->height, rows);
}

/* A worker has a compressor, and about one chunk that waits to be written. */
static int affordable_threads(const struct png_writer *writer)
{
    int64_t row_size = 1 + writer->band_size.x * writer->source->pixel_format;
    size_t band_bytes = (size_t)(writer->band_size.y * row_size);
    size_t memory_each = compressor_memory(band_bytes, writer->options->small) + band_bytes;
    return (int)min64(writer->options->threads, MEMORY_FOR_BANDS / (int64_t)memory_each);
}

/* The checksum of all the bands is known only now, so it gets a chunk of its own. */
static void put_checksum(struct png_writer *writer)
{
    unsigned char checksum[sizeof(uint32_t)];
    png_save_uint_32(checksum, (uint32_t)writer->checksum);
    struct bytes *chunk = &writer->slots[0].chunk;
    start_chunk(writer, writer->band_count, chunk);
    bytes_append(chunk, checksum, sizeof checksum);
    finish_chunk(writer, chunk);
    bytes_append(&writer->waiting, chunk->items, chunk->count);
}

bool png_writer_put_pixels(struct png_writer *writer, const struct pixel_source *source)
{
    writer->source = source;
    writer->checksum = 1;
    plan_bands(writer);
    struct pipeline pipeline = {writer->band_count, affordable_threads(writer), writer, make_band,
                                write_band};
    if (!flush(writer))
        return false;
    if (!pipeline_run(&pipeline))
        return false;
    put_checksum(writer);
    if (writer->is_later_frame)
        writer->sequence_number += (uint32_t)writer->band_count + 1;
    return true;
}

/* Gives seconds. A file has 16 bits for each term, so a long duration's fraction is reduced. */
static struct ratio delay_of(int64_t duration)
{
    return duration <= UINT16_MAX ? (struct ratio){duration, MS_IN_SECOND}
                                  : ratio_of(duration, MS_IN_SECOND);
}

bool png_writer_holds_duration(int64_t duration)
{
    return delay_of(duration).numerator <= UINT16_MAX;
}

bool png_writer_put_frame(struct png_writer *writer, const struct pixel_source *source,
                          struct png_frame frame)
{
    struct ratio delay = delay_of(frame.duration);
    writer->is_later_frame = writer->sequence_number > 0;
    int64_t words[] = {writer->sequence_number, source->width,
                       source->height,          frame.corner.x,
                       frame.corner.y,          delay.numerator << 16 | delay.denominator};
    writer->sequence_number++;
    unsigned char control[26] = {[25] = frame.blends}; /* nothing is disposed of */
    for (size_t i = 0; i < COUNT_OF(words); i++)
        png_save_uint_32(control + 4 * i, (uint32_t)words[i]);
    put_chunk(writer, "fcTL", control, sizeof control);
    return png_writer_put_pixels(writer, source);
}

struct png_writer *png_writer_new(const struct encode_options *options, struct byte_sink *sink,
                                  struct error *err)
{
    struct png_writer *writer = allocate(1, sizeof *writer);
    *writer = (struct png_writer){.options = options, .sink = sink, .err = err};
    return writer;
}

void png_writer_free(struct png_writer *writer)
{
    if (!writer)
        return;
    for (int i = 0; i < MAX_SLOTS; i++)
        free(writer->slots[i].chunk.items);
    for (int i = 0; i < MAX_WORKERS; i++)
        compressor_free(writer->compressors[i]);
    free(writer->waiting.items);
    free(writer);
}

bool encode_png(const struct pixel_source *source, const struct encode_options *options,
                struct byte_sink *sink, struct error *err)
{
    struct png_writer *writer = png_writer_new(options, sink, err);
    png_writer_put_header(writer, source, 0);
    bool written = png_writer_put_pixels(writer, source);
    if (written)
        written = png_writer_put_end(writer);
    png_writer_free(writer);
    return written;
}

bool png_write_in_memory(const struct bitmap *bitmap, struct bytes *file, struct error *err)
{
    png_image image = {.version = PNG_IMAGE_VERSION,
                       .width = (png_uint_32)bitmap->width,
                       .height = (png_uint_32)bitmap->height,
                       .format = PNG_FORMAT_RGBA,
                       .flags = PNG_IMAGE_FLAG_FAST};
    png_alloc_size_t size = PNG_IMAGE_PNG_SIZE_MAX(image);
    *file = (struct bytes){.items = allocate_unset(size, 1), .capacity = size};
    if (!png_image_write_to_memory(&image, file->items, &size, 0, bitmap->pixels, 0, NULL))
        return FAIL(err, "%s", image.message);
    file->count = size;
    return true;
}
