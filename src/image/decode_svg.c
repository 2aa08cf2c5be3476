/* SVG through librsvg, which is optional: it is loaded on first use and declared here by hand, so
 * that building needs none of its many dependencies. An SVG is given no base address, so it
 * cannot refer to other files or to URLs. */
#include "base/color.h"
#include "base/memory.h"
#include "base/shared_library.h"
#include "base/stated_limits.h"
#include "image/decode.h"

#include <libdeflate.h>
#include <pthread.h>
#include <stdlib.h>

enum { CAIRO_FORMAT_ARGB32 = 0, QT_DOTS_PER_INCH = 90 };

struct glib_error {
    uint32_t domain;
    int code;
    char *message;
};

struct rsvg_dimensions {
    int width, height;
    double em, ex;
};

struct rsvg_rectangle {
    double x, y, width, height;
};

static struct {
    void *(*parse)(const unsigned char *data, size_t size, struct glib_error **error);
    void (*set_dpi)(void *svg, double dpi);
    void (*measure)(void *svg, struct rsvg_dimensions *dimensions);
    int (*render)(void *svg, void *cairo, const struct rsvg_rectangle *viewport,
                  struct glib_error **error);
    void (*free_svg)(void *svg);
    void (*free_error)(struct glib_error *error);
    void *(*wrap_pixels)(void *pixels, int format, int width, int height, int stride);
    void *(*new_cairo)(void *surface);
    void (*free_cairo)(void *cairo);
    void (*free_surface)(void *surface);
    bool loaded;
    struct error load_failure;
} rsvg;

static void load_library(void)
{
    const struct library_symbol symbols[] = {
        {"rsvg_handle_new_from_data", &rsvg.parse},
        {"rsvg_handle_set_dpi", &rsvg.set_dpi},
        {"rsvg_handle_get_dimensions", &rsvg.measure},
        {"rsvg_handle_render_document", &rsvg.render},
        {"g_object_unref", &rsvg.free_svg},
        {"g_error_free", &rsvg.free_error},
        {"cairo_image_surface_create_for_data", &rsvg.wrap_pixels},
        {"cairo_create", &rsvg.new_cairo},
        {"cairo_destroy", &rsvg.free_cairo},
        {"cairo_surface_destroy", &rsvg.free_surface},
        {NULL, NULL},
    };
    rsvg.loaded = shared_library_load("librsvg-2.so.2", "librsvg2-2", symbols, &rsvg.load_failure);
}

static bool fail_with(struct glib_error *cause, struct error *err)
{
    error_set(err, "bad SVG: %s", cause ? cause->message : "it cannot be drawn");
    if (cause)
        rsvg.free_error(cause);
    return false;
}

static bool render(void *svg, struct bitmap *bitmap, struct error *err)
{
    int width = (int)bitmap->width, height = (int)bitmap->height;
    size_t count = (size_t)width * (size_t)height;
    bitmap->pixels = allocate(count, sizeof *bitmap->pixels);
    void *surface = rsvg.wrap_pixels(bitmap->pixels, CAIRO_FORMAT_ARGB32, width, height, width * 4);
    void *cairo = rsvg.new_cairo(surface);
    struct glib_error *cause = NULL;
    bool drawn = rsvg.render(svg, cairo, &(struct rsvg_rectangle){0, 0, width, height}, &cause);
    rsvg.free_cairo(cairo);
    rsvg.free_surface(surface);
    for (size_t i = 0; i < count; i++)
        bitmap->pixels[i] = swap_red_and_blue(bitmap->pixels[i]);
    return drawn || fail_with(cause, err);
}

static bool decode_markup(struct encoded_image image, struct bitmap *bitmap, struct error *err)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, load_library);
    if (!rsvg.loaded)
        return FAIL(err, "to read SVG, %s", rsvg.load_failure.message);
    struct glib_error *cause = NULL;
    void *svg = rsvg.parse(image.data, image.size, &cause);
    if (!svg)
        return fail_with(cause, err);
    struct rsvg_dimensions size = {0};
    rsvg.set_dpi(svg, QT_DOTS_PER_INCH);
    rsvg.measure(svg, &size);
    bool done = bitmap_set_size(bitmap, size.width, size.height, err) &&
                (image.size_only || render(svg, bitmap, err));
    rsvg.free_svg(svg);
    return done;
}

static bool is_gzip(struct encoded_image image)
{
    return image.size > 1 && image.data[0] == 0x1f && image.data[1] == 0x8b;
}

/* librsvg would inflate it without limit. */
static bool decode_gzipped(struct encoded_image image, struct bitmap *bitmap, struct error *err)
{
    unsigned char *markup = allocate_unset(LARGEST_INFLATED_SVG, 1);
    struct libdeflate_decompressor *inflater = libdeflate_alloc_decompressor();
    if (!inflater)
        memory_exhausted();
    struct encoded_image inflated = {markup, 0, image.size_only};
    enum libdeflate_result result = libdeflate_gzip_decompress(
        inflater, image.data, image.size, markup, LARGEST_INFLATED_SVG, &inflated.size);
    libdeflate_free_decompressor(inflater);
    bool done = false;
    if (result == LIBDEFLATE_INSUFFICIENT_SPACE)
        error_set(err, "inflated, it passes the limit of %d MiB", LARGEST_INFLATED_SVG >> 20);
    else if (result != LIBDEFLATE_SUCCESS || is_gzip(inflated))
        error_set(err, "bad SVG: its gzip data is damaged or truncated");
    else
        done = decode_markup(inflated, bitmap, err);
    free(markup);
    return done;
}

bool decode_svg(struct encoded_image image, struct bitmap *bitmap, struct error *err)
{
    return (is_gzip(image) ? decode_gzipped : decode_markup)(image, bitmap, err);
}
