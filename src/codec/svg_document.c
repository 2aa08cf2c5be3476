#include "codec/svg_document.h"

#include "base/base64.h"
#include "base/stated_limits.h"
#include "codec/format.h"
#include "codec/png/png_in_memory.h"
#include "codec/svg_markup.h"
#include "files/locate.h"
#include "files/path.h"
#include "files/url.h"

#include <inttypes.h>
#include <libdeflate.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

struct svg_document {
    struct svg_markup markup;
    const char *path;
    const struct file_source *files;
    struct arena arena;
    int64_t link_cost; /* It is counted against MAX_LINKED_PIXELS. */
};

/* A width or height. It is 0 if absent, or in a unit that Qt does not know. */
struct length {
    double value;
    bool is_percent, is_points;
};

static bool is_gzip(const unsigned char *data, size_t size)
{
    return size > 1 && data[0] == 0x1f && data[1] == 0x8b;
}

/* The caller frees `text`, whatever the result. */
static bool inflate_text(struct encoded_image image, struct bytes *text, struct error *err)
{
    text->items = allocate_unset(MAX_INFLATED_SVG, 1);
    struct libdeflate_decompressor *inflater = libdeflate_alloc_decompressor();
    if (!inflater)
        memory_exhausted();
    enum libdeflate_result result = libdeflate_gzip_decompress(
        inflater, image.data, image.size, text->items, MAX_INFLATED_SVG, &text->count);
    libdeflate_free_decompressor(inflater);
    if (result == LIBDEFLATE_INSUFFICIENT_SPACE)
        return FAIL(err, "inflated, it passes the limit of %d MiB", MAX_INFLATED_SVG >> 20);
    if (result != LIBDEFLATE_SUCCESS || is_gzip(text->items, text->count))
        return FAIL(err, "bad SVG: its gzip data is damaged or truncated");
    return true;
}

static bool parse_text(struct svg_markup *markup, const unsigned char *text, size_t size,
                       struct error *err)
{
    if (!svg_markup_parse(markup, text, size, err))
        return FAIL_IN(err, "bad SVG");
    if (!svg_element_is(markup->root, "svg"))
        return FAIL(err, "bad SVG: its outermost element is not <svg>");
    return true;
}

struct svg_document *svg_document_parse(struct encoded_image image, struct error *err)
{
    struct svg_document *svg = allocate(1, sizeof *svg);
    *svg = (struct svg_document){.path = image.path, .files = image.files};
    struct bytes inflated = {0};
    bool is_parsed = false;
    if (!is_gzip(image.data, image.size))
        is_parsed = parse_text(&svg->markup, image.data, image.size, err);
    else if (inflate_text(image, &inflated, err))
        is_parsed = parse_text(&svg->markup, inflated.items, inflated.count, err);
    free(inflated.items);
    if (is_parsed)
        return svg;
    svg_document_free(svg);
    return NULL;
}

void svg_document_free(struct svg_document *svg)
{
    svg_markup_free(&svg->markup);
    arena_free(&svg->arena);
    free(svg);
}

void svg_document_write(const struct svg_document *svg, struct bytes *markup)
{
    svg_markup_write(&svg->markup, markup);
}

/* Qt has 90 pixels to the inch, but takes a point or a pica for a pixel. */
static struct length read_length(const struct svg_document *svg, const char *name)
{
    static const struct {
        const char *name;
        double pixels;
    } units[] = {{"", 1},  {"px", 1},        {"pt", 1},        {"pc", 1},
                 {"%", 1}, {"mm", 3.543307}, {"cm", 35.43307}, {"in", 90}};
    struct arena scratch = {0};
    char *unit;
    double number = strtod(arena_string(&scratch, svg_element_get(svg->markup.root, name)), &unit);
    unit += strspn(unit, " ");
    unit[strcspn(unit, " ")] = '\0';
    struct length length = {.is_percent = !strcmp(unit, "%"), .is_points = !strcasecmp(unit, "pt")};
    for (size_t i = 0; i < COUNT_OF(units); i++)
        if (!strcasecmp(unit, units[i].name) && isfinite(number) && number > 0)
            length.value = number * units[i].pixels;
    arena_free(&scratch);
    return length;
}

static bool read_view_box(const struct svg_document *svg, struct view_box *view)
{
    const char *text = svg_element_get(svg->markup.root, "viewBox");
    double numbers[4];
    bool valid = true;
    for (size_t i = 0; i < COUNT_OF(numbers); i++) {
        char *end;
        numbers[i] = strtod(text + strspn(text, ", \t\r\n"), &end);
        valid = valid && isfinite(numbers[i]);
        text = end;
    }
    *view = (struct view_box){numbers[0], numbers[1], numbers[2], numbers[3]};
    return valid && view->width > 0 && view->height > 0;
}

bool svg_document_view(const struct svg_document *svg, struct view_box *view)
{
    if (read_view_box(svg, view))
        return true;
    struct length width = read_length(svg, "width"), height = read_length(svg, "height");
    /* Here alone Qt gives points their real size, and it goes by the height's unit. */
    double scale = height.is_points ? 1.25 : 1;
    *view = (struct view_box){0, 0, width.value * scale, height.value * scale};
    return view->width > 0 && view->height > 0;
}

static int64_t whole_pixels(double pixels)
{
    return (int64_t)fmin(round(pixels), MAX_COORDINATE);
}

/* A stated length loses its fraction, and one that comes from the view is rounded. */
static int64_t pixels_of(struct length length, double view_length)
{
    double whole = floor(length.value);
    return whole_pixels(length.is_percent ? 0.01 * whole * view_length : whole);
}

struct position svg_document_size(const struct svg_document *svg, struct view_box view)
{
    struct length width = read_length(svg, "width"), height = read_length(svg, "height");
    if (width.value < 1 || height.value < 1)
        return (struct position){whole_pixels(view.width), whole_pixels(view.height)};
    return (struct position){pixels_of(width, view.width), pixels_of(height, view.height)};
}

void svg_document_frame(struct svg_document *svg, struct view_box view, struct position size)
{
    xmlNode *root = svg->markup.root;
    svg_element_set(root, "width", arena_format(&svg->arena, "%" PRId64, size.x));
    svg_element_set(root, "height", arena_format(&svg->arena, "%" PRId64, size.y));
    svg_element_set(root, "viewBox",
                    arena_format(&svg->arena, "%.17g %.17g %.17g %.17g", view.x, view.y, view.width,
                                 view.height));
    svg_element_set(root, "preserveAspectRatio", "none");
}

/* What an <image> links, or NULL if it is no such element or holds its image itself. */
static const char *link_of(const xmlNode *element)
{
    if (!svg_element_is(element, "image"))
        return NULL;
    const char *link = svg_element_get(element, "href");
    link += strspn(link, " \t\r\n");
    return *link && strncasecmp(link, "data:", 5) != 0 ? link : NULL;
}

/* Qt takes a link as a plain path. Drawing programs write it as a URL, with "%20" for a space. */
static const char *locate_link(struct svg_document *svg, const char *link)
{
    const char *path =
        file_tidy_path(&svg->arena, svg->files, path_beside(&svg->arena, svg->path, link));
    if (file_locate_readable(&svg->arena, svg->files, path))
        return path;
    const char *unescaped = url_unescaped(&svg->arena, link);
    return file_tidy_path(&svg->arena, svg->files, path_beside(&svg->arena, svg->path, unescaped));
}

/* A link costs its pixels, or its bytes if those are more. */
struct link_charge {
    struct svg_document *svg;
    int64_t paid;
};

static bool charge_for_link(void *context, const struct bitmap *size)
{
    struct link_charge *charge = context;
    charge->svg->link_cost += max64(size->width * size->height - charge->paid, 0);
    return charge->svg->link_cost <= MAX_LINKED_PIXELS;
}

/* The linked image may not link others in turn, as in a browser. */
static bool decode_link(struct svg_document *svg, struct bytes file, struct bitmap *bitmap,
                        struct error *err)
{
    struct link_charge charge = {svg, (int64_t)file.count};
    svg->link_cost += charge.paid;
    struct encoded_image image = {
        .data = file.items, .size = file.count, .size_check = {charge_for_link, &charge}};
    if (!image_decode_straight(image, bitmap, err))
        return false;
    if (!bitmap->pixels)
        return FAIL(err, "the images that one SVG links pass the limit of %" PRId64 " pixels",
                    MAX_LINKED_PIXELS);
    return true;
}

static bool replace_link(struct svg_document *svg, xmlNode *element, const struct bitmap *bitmap,
                         struct error *err)
{
    struct bytes file = {0};
    bool is_written = png_write_in_memory(bitmap, &file, err);
    if (is_written) {
        char *digits = base64_encode(file.items, file.count);
        svg_element_remove(element, "href");
        svg_element_set(element, "href",
                        arena_format(&svg->arena, "data:image/png;base64,%s", digits));
        free(digits);
    }
    free(file.items);
    return is_written;
}

static bool embed_link(struct svg_document *svg, xmlNode *element, const char *link,
                       struct error *err)
{
    if (reference_is_url(link))
        return FAIL(err, "%s: " URL_REFUSAL, url_shortened(&svg->arena, link));
    if (!svg->path)
        return FAIL(err, "%s: an SVG that is itself embedded or linked may link no file", link);
    if (!path_may_name_svg(svg->path))
        return FAIL(err, "%s: an SVG that is named as another format may link no file; rename it",
                    link);
    const char *path = file_locate(&svg->arena, svg->files, locate_link(svg, link));
    struct bytes file = {0};
    struct bitmap bitmap = {0};
    bool sound = file_read_whole(svg->files, path, &file, err);
    if (sound)
        sound = decode_link(svg, file, &bitmap, err) || FAIL_IN(err, "%s", path);
    if (sound)
        sound = replace_link(svg, element, &bitmap, err) || FAIL_IN(err, "%s", path);
    free(bitmap.pixels);
    free(file.items);
    return sound;
}

static bool is_hidden(const xmlNode *element)
{
    for (; element->type == XML_ELEMENT_NODE; element = element->parent) {
        const char *style = svg_element_get(element, "style");
        if (!strcmp(svg_element_get(element, "display"), "none") || strstr(style, "display:none") ||
            strstr(style, "display: none"))
            return true;
    }
    return false;
}

static bool has_use_element(const struct svg_document *svg)
{
    for (xmlNode *element = svg->markup.root; element; element = svg_next_element(element))
        if (svg_element_is(element, "use"))
            return true;
    return false;
}

/* Drawings often keep a hidden layer with the picture that they were traced from, which may be long
 * gone. But a <use> can show what is hidden, so then such an image is embedded if it can be. */
bool svg_document_embed_links(struct svg_document *svg, struct error *err)
{
    bool may_show_hidden = has_use_element(svg);
    for (xmlNode *element = svg->markup.root; element; element = svg_next_element(element)) {
        /* Qt stretches every image over its box. */
        if (svg_element_is(element, "image"))
            svg_element_set(element, "preserveAspectRatio", "none");
        const char *link = link_of(element);
        if (!link)
            continue;
        if (!is_hidden(element)) {
            if (!embed_link(svg, element, link, err))
                return FAIL_IN(err, "linked image");
        } else if (may_show_hidden && svg->link_cost <= MAX_LINKED_PIXELS) {
            struct error ignored;
            embed_link(svg, element, link, &ignored);
        }
    }
    return true;
}

void svg_file_list_links(const struct file_source *files, const char *path, struct bytes *links)
{
    struct error ignored;
    struct bytes file = {0};
    struct svg_document *svg = NULL;
    bool is_read = file_read_whole(files, path, &file, &ignored);
    struct encoded_image image = {
        .data = file.items, .size = file.count, .path = path, .files = files};
    if (is_read)
        svg = svg_document_parse(image, &ignored);
    free(file.items);
    if (!svg)
        return;
    for (xmlNode *element = svg->markup.root; element; element = svg_next_element(element)) {
        const char *link = link_of(element);
        if (!link || reference_is_url(link))
            continue;
        link = locate_link(svg, link);
        bytes_append(links, link, strlen(link) + 1);
    }
    svg_document_free(svg);
}
