/* SVG through librsvg, which is optional: it is loaded on first use and declared here by hand, so
 * that building needs none of its many dependencies. It is given no base address, so it cannot
 * open files or URLs; svg_document.h puts linked images into the markup. */
#include "base/color.h"
#include "base/stated_limits.h"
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

/* In a drawing that states no size, percentages refer to this. */
enum { ANY_SIZE = 100 };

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

/* One call of librsvg, with all that it uses, so that it can be abandoned. */
struct drawing {
    struct bytes markup;
    struct view_box viewport;
    uint32_t *pixels;    /* They fill the viewport. If it is NULL, the drawing is only measured. */
    struct view_box ink; /* Measuring gives the area that is drawn on. */
    bool is_done;
    struct glib_error *cause;
};

static bool paint(void *svg, struct drawing *drawing)
{
    int width = (int)drawing->viewport.width, height = (int)drawing->viewport.height;
    void *surface =
        rsvg.wrap_pixels(drawing->pixels, CAIRO_FORMAT_ARGB32, width, height, width * 4);
    void *cairo = rsvg.new_cairo(surface);
    bool is_drawn = rsvg.render(svg, cairo, &drawing->viewport, &drawing->cause);
    rsvg.free_cairo(cairo);
    rsvg.free_surface(surface);
    return is_drawn;
}

static void *run_librsvg(void *context)
{
    struct drawing *drawing = context;
    void *stream = rsvg.new_stream(drawing->markup.items, (ssize_t)drawing->markup.count, NULL);
    void *svg = rsvg.parse(stream, NULL, RSVG_HANDLE_FLAG_UNLIMITED, NULL, &drawing->cause);
    rsvg.free_object(stream);
    if (!svg)
        return NULL;
    rsvg.set_dpi(svg, QT_DOTS_PER_INCH);
    struct view_box outlines;
    drawing->is_done = drawing->pixels ? paint(svg, drawing)
                                       : rsvg.measure(svg, NULL, &drawing->viewport, &drawing->ink,
                                                      &outlines, &drawing->cause);
    rsvg.free_object(svg);
    return NULL;
}

/* Stretches `*view` over the size of `bitmap`, and gives it its pixels. With no bitmap, it replaces
 * `*view` with the area that the document draws on. */
static bool draw(struct svg_document *document, struct view_box *view, struct bitmap *bitmap,
                 struct error *err)
{
    static struct once once = ONCE_INITIALIZER;
    run_once(&once, load_library);
    if (!rsvg.loaded)
        return FAIL(err, "to read SVG, %s", rsvg.load_failure.message);
    struct position size = bitmap ? (struct position){bitmap->width, bitmap->height}
                                  : (struct position){(int64_t)view->width, (int64_t)view->height};
    struct drawing *drawing = allocate(1, sizeof *drawing);
    drawing->viewport = (struct view_box){0, 0, (double)size.x, (double)size.y};
    drawing->pixels = bitmap ? allocate((size_t)(size.x * size.y), sizeof(uint32_t)) : NULL;
    svg_document_write(document, *view, size, &drawing->markup);
    if (!run_with_deadline(run_librsvg, drawing, MAX_SVG_SECONDS))
        return FAIL(err, "drawing the SVG passes the limit of %d seconds; export it as a PNG",
                    MAX_SVG_SECONDS);
    if (bitmap)
        bitmap->pixels = drawing->pixels;
    else
        *view = drawing->ink;
    bool is_done = drawing->is_done;
    if (!is_done)
        error_set(err, "bad SVG: %s",
                  drawing->cause ? drawing->cause->message : "it cannot be drawn");
    if (drawing->cause)
        rsvg.free_error(drawing->cause);
    free(drawing->markup.items);
    free(drawing);
    return is_done;
}

static bool decode_document(struct svg_document *document, struct encoded_image image,
                            struct bitmap *bitmap, struct error *err)
{
    struct view_box view;
    bool has_view = svg_document_view(document, &view);
    /* Linked images are read only if they decide the size, or are to be drawn. */
    if (!has_view) {
        view = (struct view_box){0, 0, ANY_SIZE, ANY_SIZE};
        if (!svg_document_embed_links(document, err) || !draw(document, &view, NULL, err))
            return false;
    }
    struct position size = has_view ? svg_document_size(document, view)
                                    : (struct position){llround(view.width), llround(view.height)};
    if (!bitmap_set_size(bitmap, size.x, size.y, err))
        return false;
    if (!image_wants_pixels(image, bitmap))
        return true;
    if (has_view && !svg_document_embed_links(document, err))
        return false;
    if (!draw(document, &view, bitmap, err))
        return false;
    for (int64_t i = 0; i < size.x * size.y; i++)
        bitmap->pixels[i] = swap_red_and_blue(bitmap->pixels[i]);
    return true;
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
