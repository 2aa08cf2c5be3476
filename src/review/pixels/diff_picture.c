/* Draws what a comparison finds, for write_diff_picture(). */
#include "base/color.h"
#include "files/output_file.h"
#include "review/pixels/pixel_changes.h"

#include <string.h>

#define CHANGE_COLOR rgba(255, 0, 0, 255)
#define BOX_COLOR rgba(0, 96, 255, 255)

enum {
    FADED_CONTRAST = 96,         /* Full contrast is 255. */
    SIDE_FOR_THICKER_BOX = 1024, /* Boxes must show in a picture that is shrunk to fit. */
};

/* The rows are read from top to bottom, as an encoder with one thread asks for them. */
struct drawing {
    struct comparison comparison;
    const cluster_list *clusters;
    int64_t thickness;
    enum pixel_format pixel_format;
    struct error *err;
    bool failed;
};

/* The part of one row that is being filled. */
struct strip {
    struct rect area;
    unsigned char *bytes;
    enum pixel_format pixel_size;
};

static void paint(struct strip strip, struct rect area, uint32_t color)
{
    area = rect_intersection(area, strip.area);
    for (int64_t x = area.left; x < area.right && area.top < area.bottom; x++)
        memcpy(strip.bytes + (x - strip.area.left) * strip.pixel_size, &color, strip.pixel_size);
}

/* The copy is grey, so that red art is not taken for a change. */
static void paint_faded_copy(struct strip strip, const struct row_pair *rows)
{
    for (int64_t x = strip.area.left; x < strip.area.right; x++) {
        uint32_t color = x < rows->after.width ? rows->after.colors[x] : 0;
        uint32_t grey =
            (2 * channel_of(color, 0) + 5 * channel_of(color, 1) + channel_of(color, 2)) / 8;
        uint32_t shade = (255 - grey) * alpha_of(color) * FADED_CONTRAST / (255 * 255);
        uint32_t faded = rgba(255 - shade, 255 - shade, 255 - shade, 255);
        memcpy(strip.bytes + (x - strip.area.left) * strip.pixel_size, &faded, strip.pixel_size);
    }
}

static void paint_box(struct strip strip, struct rect cluster, int64_t thickness)
{
    struct rect inner = rect_grown(cluster, thickness, thickness);
    struct rect outer = rect_grown(inner, thickness, thickness);
    if (strip.area.top < inner.top || strip.area.top >= inner.bottom) {
        paint(strip, outer, BOX_COLOR);
    } else {
        paint(strip, (struct rect){outer.left, inner.top, inner.left, inner.bottom}, BOX_COLOR);
        paint(strip, (struct rect){inner.right, inner.top, outer.right, inner.bottom}, BOX_COLOR);
    }
}

static void fill_diff(void *context, int worker, struct rect area, unsigned char *out,
                      size_t stride)
{
    (void)worker;
    struct drawing *drawing = context;
    for (int64_t y = area.top; y < area.bottom && !drawing->failed; y++, out += stride) {
        struct strip strip = {.area = {area.left, y, area.right, y + 1},
                              .pixel_size = drawing->pixel_format};
        strip.bytes = out;
        struct row_pair rows;
        drawing->failed = !comparison_read_rows(drawing->comparison, y, &rows, drawing->err);
        paint_faded_copy(strip, &rows);
        for (size_t i = 0; i < drawing->clusters->count; i++)
            paint_box(strip, drawing->clusters->items[i], drawing->thickness);
        struct changed_run run = {.right = area.left};
        while (row_pair_next_run(&rows, area.right, &run))
            paint(strip, (struct rect){run.left, y, run.right, y + 1}, CHANGE_COLOR);
    }
}

bool write_diff_picture(struct comparison comparison, const cluster_list *clusters,
                        const struct encode_options *options, const char *path, struct error *err)
{
    struct position size = comparison_size(comparison);
    int64_t thickness = 1 + min64(size.x, size.y) / SIDE_FOR_THICKER_BOX;
    struct drawing drawing = {
        .comparison = comparison, .clusters = clusters, .thickness = thickness, .err = err};
    bool has_alpha = options->format == FORMAT_PNG && options->channels == PIXELS_RGBA;
    drawing.pixel_format = has_alpha ? PIXELS_RGBA : PIXELS_RGB;
    struct pixel_source source = {size.x, size.y, drawing.pixel_format, .context = &drawing,
                                  .fill = fill_diff};
    struct encode_options in_order = *options;
    in_order.threads = 1;
    if (!size.x)
        return FAIL(err, "%s: there are no pixels to draw", path);
    if (!image_format_check_size(options, size.x, size.y, err))
        return FAIL_IN(err, "%s", path);
    struct output_file *file = output_file_open(path, err);
    if (!file)
        return false;
    bool encoded = image_encode(&source, &in_order, output_file_sink(file), err);
    /* Unlike a scene, this source can fail part way, and then nothing may be kept. */
    return output_file_finish(file, encoded && !drawing.failed, err);
}
