/* SVG through librsvg, which is optional: it is loaded on first use and declared here by hand, so
 * that building needs none of its many dependencies. It is given no base address, so it cannot
 * open files or URLs; svg_document.h puts linked images into the markup. */
#include "base/color.h"
#include "codec/decode.h"
#include "codec/svg_document.h"
#include "files/library.h"
#include "platform/threads.h"

#include <math.h>
#include <stdlib.h>
#include <sys/types.h>

enum { CAIRO_FORMAT_ARGB32 = 0, QT_DOTS_PER_INCH = 90 };
/* Linked images may pass librsvg's limit on an attribute. Its other limits are on entities and
 * depth, which svg_document_parse() has dealt with. */
enum { RSVG_HANDLE_FLAG_UNLIMITED = 1 };

struct glib_error {
    uint32_t domain;
    int code;
    char *message;
};

static struct {
    void *(*new_stream)(const void *data, ssize_t size, void (*release)(void *));
    void *(*parse)(void *stream, void *base, int flags, void *cancellable,
                   struct glib_error **error);
    void (*set_dpi)(void *svg, double dpi);
    int (*measure)(void *svg, const char *id, const struct view_box *viewport, struct view_box *ink,
                   struct view_box *outlines, struct glib_error **error);
    int (*render)(void *svg, void *cairo, const struct view_box *viewport,
                  struct glib_error **error);
    void (*free_object)(void *object);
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
        {"g_memory_input_stream_new_from_data", &rsvg.new_stream},
        {"rsvg_handle_new_from_stream_sync", &rsvg.parse},
        {"rsvg_handle_set_dpi", &rsvg.set_dpi},
        {"rsvg_handle_get_geometry_for_layer", &rsvg.measure},
        {"rsvg_handle_render_document", &rsvg.render},
        {"g_object_unref", &rsvg.free_object},
        {"g_error_free", &rsvg.free_error},
        {"cairo_image_surface_create_for_data", &rsvg.wrap_pixels},
        {"cairo_create", &rsvg.new_cairo},
        {"cairo_destroy", &rsvg.free_cairo},
        {"cairo_surface_destroy", &rsvg.free_surface},
        {NULL, NULL},
    };
    rsvg.loaded = library_load("librsvg-2.so.2", "librsvg2-2", symbols, &rsvg.load_failure);
}

static bool fail_with(struct glib_error *cause, struct error *err)
{
    error_set(err, "bad SVG: %s", cause ? cause->message : "it cannot be drawn");
    if (cause)
        rsvg.free_error(cause);
    return false;
}

/* Has librsvg read the document as it now is. Returns NULL on failure. */
static void *load(const struct svg_document *document, struct error *err)
{
    static struct once once = ONCE_INITIALIZER;
    run_once(&once, load_library);
    if (!rsvg.loaded) {
        error_set(err, "to read SVG, %s", rsvg.load_failure.message);
        return NULL;
    }
    struct bytes markup = {0};
    svg_document_write(document, &markup);
    struct glib_error *cause = NULL;
    void *stream = rsvg.new_stream(markup.items, (ssize_t)markup.count, NULL);
    void *svg = rsvg.parse(stream, NULL, RSVG_HANDLE_FLAG_UNLIMITED, NULL, &cause);
    rsvg.free_object(stream);
    free(markup.items);
    if (svg)
        rsvg.set_dpi(svg, QT_DOTS_PER_INCH);
    else
        fail_with(cause, err);
    return svg;
}

/* Finds the area that the document draws on. */
static bool measure(struct svg_document *document, struct view_box *view, struct error *err)
{
    enum { ANY_SIZE = 100 }; /* Percentages within the drawing refer to this. */
    const struct view_box viewport = {0, 0, ANY_SIZE, ANY_SIZE};
    svg_document_frame(document, viewport, (struct position){ANY_SIZE, ANY_SIZE});
    void *svg = load(document, err);
    if (!svg)
        return false;
    struct glib_error *cause = NULL;
    struct view_box outlines;
    bool measured = rsvg.measure(svg, NULL, &viewport, view, &outlines, &cause);
    rsvg.free_object(svg);
    return measured || fail_with(cause, err);
}

static bool render(const struct svg_document *document, struct bitmap *bitmap, struct error *err)
{
    void *svg = load(document, err);
    if (!svg)
        return false;
    int width = (int)bitmap->width, height = (int)bitmap->height;
    size_t count = (size_t)width * (size_t)height;
    bitmap->pixels = allocate(count, sizeof *bitmap->pixels);
    void *surface = rsvg.wrap_pixels(bitmap->pixels, CAIRO_FORMAT_ARGB32, width, height, width * 4);
    void *cairo = rsvg.new_cairo(surface);
    struct glib_error *cause = NULL;
    bool drawn = rsvg.render(svg, cairo, &(struct view_box){0, 0, width, height}, &cause);
    rsvg.free_cairo(cairo);
    rsvg.free_surface(surface);
    rsvg.free_object(svg);
    for (size_t i = 0; i < count; i++)
        bitmap->pixels[i] = swap_red_and_blue(bitmap->pixels[i]);
    return drawn || fail_with(cause, err);
}

static bool decode_document(struct svg_document *document, struct encoded_image image,
                            struct bitmap *bitmap, struct error *err)
{
    struct view_box view;
    bool has_view = svg_document_view(document, &view);
    /* Linked images are read only if they decide the size, or are to be drawn. */
    if (!has_view && !svg_document_embed_links(document, err))
        return false;
    if (!has_view && !measure(document, &view, err))
        return false;
    struct position size = has_view ? svg_document_size(document, view)
                                    : (struct position){llround(view.width), llround(view.height)};
    if (!bitmap_set_size(bitmap, size.x, size.y, err))
        return false;
    if (!image_wants_pixels(image, bitmap))
        return true;
    if (has_view && !svg_document_embed_links(document, err))
        return false;
    svg_document_frame(document, view, size);
    return render(document, bitmap, err);
}

bool decode_svg(struct encoded_image image, struct bitmap *bitmap, struct error *err)
{
    if (!LOADS_LIBRARIES)
        return FAIL(err, "this build of tmrender cannot read SVG; export the image as a PNG");
    struct svg_document *document = svg_document_parse(image, err);
    if (!document)
        return false;
    bool done = decode_document(document, image, bitmap, err);
    svg_document_free(document);
    return done;
}
