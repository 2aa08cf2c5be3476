#include "codec/encode.h"

#include "base/memory.h"
#include "base/pipeline.h"

enum { BAND_ROWS = 32 };

static size_t band_count(const struct whole_picture *picture)
{
    return (size_t)ceil_divide(picture->source->height, BAND_ROWS);
}

static void fill_band(void *context, struct job job)
{
    const struct whole_picture *picture = context;
    const struct pixel_source *source = picture->source;
    int64_t top = (int64_t)job.index * BAND_ROWS;
    struct rect band = {0, top, source->width, min64(top + BAND_ROWS, source->height)};
    source->fill(source->context, job.worker, band, picture->pixels + (size_t)top * picture->stride,
                 picture->stride);
}

static bool report_band(void *context, struct job job)
{
    const struct whole_picture *picture = context;
    /* Encoding, which reports nothing, counts as the second half. */
    progress_note(picture->options->progress,
                  0.5 * (double)(job.index + 1) / (double)band_count(picture));
    return true;
}

struct whole_picture whole_picture_draw(const struct pixel_source *source,
                                        const struct encode_options *options)
{
    struct whole_picture picture = {.source = source,
                                    .options = options,
                                    .stride = (size_t)source->width * source->pixel_format};
    picture.pixels = allocate_unset((size_t)source->height, picture.stride);
    pipeline_run(&(struct pipeline){band_count(&picture), options->threads, &picture, fill_band,
                                    report_band});
    return picture;
}

bool image_encode(const struct pixel_source *source, const struct encode_options *options,
                  struct byte_sink *sink, struct error *err)
{
    return image_format_get(options->format)->encode(source, options, sink, err);
}
