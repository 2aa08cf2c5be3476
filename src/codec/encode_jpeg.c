/* Streams a JPEG. Workers each encode a band as a file of its own, with the standard tables. A
 * band is one restart interval, so the bands' scans join, with a marker between, into one scan. */
#include "base/pipeline.h"
#include "codec/encode.h"
#include "codec/mark.h"

#include <stdio.h>
#include <stdlib.h>

#include <jpeglib.h>

enum {
    DEFAULT_QUALITY = 90,
    BEST_SUBSAMPLED_QUALITY = 90,
    BAND_BYTES = 512 * 1024,
    BAND_ROW_STEP = 16, /* No row of blocks is taller. */
    MEMORY_FOR_BANDS = 28 * 1024 * 1024,
};
enum { START_OF_FRAME = 0xc0, START_OF_SCAN = 0xda, MARKER_SIZE = 2, RESTART_MARKERS = 8 };

struct jpeg_writer {
    const struct pixel_source *source;
    const struct encode_options *options;
    struct byte_sink *sink;
    struct error *err;
    int64_t band_rows;
    size_t band_count, stride;
    unsigned char *rows[MAX_WORKERS];
    struct encoded_band {
        unsigned char *bytes;
        unsigned long size;
    } slots[MAX_SLOTS];
};

/* The picture's size has been checked, so libjpeg can only run out of memory. */
static void on_failure(j_common_ptr jpeg)
{
    (void)jpeg;
    memory_exhausted();
}

static void configure(struct jpeg_compress_struct *jpeg, const struct jpeg_writer *writer,
                      int64_t rows)
{
    int quality = writer->options->quality ? writer->options->quality : DEFAULT_QUALITY;
    int sampling = quality <= BEST_SUBSAMPLED_QUALITY ? 2 : 1;
    int block_side = DCTSIZE * sampling;
    jpeg->image_width = (JDIMENSION)writer->source->width;
    jpeg->image_height = (JDIMENSION)rows;
    jpeg->input_components = (int)writer->source->pixel_format;
    jpeg->in_color_space = writer->source->pixel_format == PIXELS_RGB ? JCS_RGB : JCS_EXT_RGBX;
    jpeg_set_defaults(jpeg);
    jpeg_set_quality(jpeg, quality, TRUE);
    jpeg->comp_info[0].h_samp_factor = jpeg->comp_info[0].v_samp_factor = sampling;
    jpeg->restart_in_rows = (int)(writer->band_rows / block_side);
}

static void encode_band(void *context, struct job job)
{
    struct jpeg_writer *writer = context;
    const struct pixel_source *source = writer->source;
    int64_t top = (int64_t)job.index * writer->band_rows;
    struct rect band = {0, top, source->width, min64(top + writer->band_rows, source->height)};
    if (!writer->rows[job.worker])
        writer->rows[job.worker] = allocate_unset((size_t)writer->band_rows, writer->stride);
    source->fill(source->context, job.worker, band, writer->rows[job.worker], writer->stride);

    struct jpeg_error_mgr errors;
    struct jpeg_compress_struct jpeg = {.err = jpeg_std_error(&errors)};
    errors.error_exit = on_failure;
    jpeg_create_compress(&jpeg);
    struct encoded_band *encoded = &writer->slots[job.slot];
    free(encoded->bytes);
    *encoded = (struct encoded_band){0};
    jpeg_mem_dest(&jpeg, &encoded->bytes, &encoded->size);
    configure(&jpeg, writer, rect_height(band));
    jpeg_start_compress(&jpeg, TRUE);
    if (!job.index) {
        struct image_mark mark = image_mark_make(writer->options->fingerprint);
        jpeg_write_marker(&jpeg, JPEG_COM, (const JOCTET *)mark.text, (unsigned)mark.length);
    }
    while (jpeg.next_scanline < jpeg.image_height) {
        JSAMPROW row = writer->rows[job.worker] + jpeg.next_scanline * writer->stride;
        jpeg_write_scanlines(&jpeg, &row, 1);
    }
    jpeg_finish_compress(&jpeg);
    jpeg_destroy_compress(&jpeg);
}

/* Gives the headers the whole picture's height, and returns their size. */
static size_t amend_headers(unsigned char *bytes, int64_t height)
{
    enum { AT_HEIGHT = 5 };
    for (size_t start = MARKER_SIZE;;) {
        unsigned char *segment = bytes + start;
        if (segment[1] == START_OF_FRAME) {
            segment[AT_HEIGHT] = (unsigned char)(height >> 8);
            segment[AT_HEIGHT + 1] = (unsigned char)height;
        }
        start += MARKER_SIZE + (size_t)(segment[2] << 8 | segment[3]);
        if (segment[1] == START_OF_SCAN)
            return start;
    }
}

static bool write_band(void *context, struct job job)
{
    struct jpeg_writer *writer = context;
    struct encoded_band band = writer->slots[job.slot];
    size_t header_size = amend_headers(band.bytes, writer->source->height);
    size_t skipped = job.index ? header_size : 0;
    /* The marker that ends the band's own file becomes the next restart marker. */
    if (job.index + 1 < writer->band_count)
        band.bytes[band.size - 1] = (unsigned char)(JPEG_RST0 + job.index % RESTART_MARKERS);
    progress_note(writer->options->progress, (double)(job.index + 1) / (double)writer->band_count);
    return sink_write(writer->sink, band.bytes + skipped, band.size - skipped, writer->err);
}

bool encode_jpeg(const struct pixel_source *source, const struct encode_options *options,
                 struct byte_sink *sink, struct error *err)
{
    int64_t stride = source->width * source->pixel_format;
    int64_t padded_stride = max64(stride, BAND_ROW_STEP * source->pixel_format);
    struct jpeg_writer writer = {
        .source = source,
        .options = options,
        .sink = sink,
        .err = err,
        .band_rows = BAND_ROW_STEP * max64(BAND_BYTES / padded_stride / BAND_ROW_STEP, 1),
        .stride = (size_t)stride,
    };
    writer.band_count = (size_t)ceil_divide(source->height, writer.band_rows);
    /* A worker holds its rows, and libjpeg may hold as much again. */
    int64_t memory_each = 2 * writer.band_rows * stride;
    int threads = (int)min64(options->threads, MEMORY_FOR_BANDS / memory_each);
    bool written = pipeline_run(
        &(struct pipeline){writer.band_count, threads, &writer, encode_band, write_band});
    for (int i = 0; i < MAX_WORKERS; i++)
        free(writer.rows[i]);
    for (int i = 0; i < MAX_SLOTS; i++)
        free(writer.slots[i].bytes);
    return written;
}
