#include "codec/svg_document.h"

#include "base/gzip.h"
#include "base/stated_limits.h"
#include "codec/format.h"
#include "files/locate.h"
#include "files/path.h"
#include "files/url.h"
#include "files/xml_library.h"

#include <inttypes.h>
#include <libxml/SAX2.h>
#include <libxml/parser.h>
#include <libxml/uri.h>
#include <libxml/xmlsave.h>
#include <libxml/xmlwriter.h>
#include <math.h>
#include <png.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

#define XML_TEXT(text) ((const xmlChar *)(text))

struct svg_document {
    xmlDoc *xml;
    xmlNode *root;
    const char *path;
    const struct file_source *files;
    struct arena arena;
    int64_t link_cost; /* so far; see MAX_LINKED_PIXELS */
};

/* A width or height. It is 0 if absent, or in a unit that Qt does not know. */
struct length {
    double value;
    bool is_percent, is_points;
};

/* The caller frees `markup`, whatever the result. */
static bool inflate_markup(struct encoded_image image, struct bytes *markup, struct error *err)
{
    enum gzip_result result = gzip_inflate(image.data, image.size, MAX_INFLATED_SVG, markup);
    if (result == GZIP_TOO_LARGE)
        return FAIL(err, "inflated, it passes the limit of %d MiB", MAX_INFLATED_SVG >> 20);
    if (result == GZIP_DAMAGED || is_gzip(markup->items, markup->count))
        return FAIL(err, "bad SVG: its gzip data is damaged or truncated");
    return true;
}

/* Drawing programs declare entities for styles and namespaces. Those that name a file stay unknown,
 * so that nothing is opened. */
static void declare_entity(void *parser, const xmlChar *name, int type, const xmlChar *public_id,
                           const xmlChar *system_id, xmlChar *content)
{
    if (type == XML_INTERNAL_GENERAL_ENTITY)
        xmlSAX2EntityDecl(parser, name, type, public_id, system_id, content);
}

static void ignore_error(void *context, xmlError *error)
{
    (void)context;
    (void)error;
}

/* Entities are replaced, under libxml2's own limits on their growth, on depth and on text. */
static xmlDoc *parse_markup(const unsigned char *data, size_t size, struct error *err)
{
    xml_library_start();
    xmlParserCtxt *parser = xmlNewParserCtxt();
    if (!parser)
        memory_exhausted();
    parser->sax->entityDecl = declare_entity;
    xmlSetStructuredErrorFunc(NULL, (xmlStructuredErrorFunc)ignore_error);
    xmlDoc *xml = xmlCtxtReadMemory(parser, (const char *)data, (int)size, NULL, NULL,
                                    XML_PARSE_NONET | XML_PARSE_NOENT);
    xmlSetStructuredErrorFunc(NULL, NULL);
    const xmlError *fault = xmlCtxtGetLastError(parser);
    if (!xml && fault && fault->message)
        error_set(err, "bad SVG: line %d: %.*s", fault->line, (int)strcspn(fault->message, "\n"),
                  fault->message);
    else if (!xml)
        error_set(err, "bad SVG: it is empty");
    xmlFreeParserCtxt(parser);
    return xml;
}

static bool is_element(const xmlNode *node, const char *name)
{
    return node->type == XML_ELEMENT_NODE && xmlStrEqual(node->name, XML_TEXT(name));
}

struct svg_document *svg_document_parse(struct encoded_image image, struct error *err)
{
    xmlDoc *xml = NULL;
    struct bytes inflated = {0};
    if (!is_gzip(image.data, image.size))
        xml = parse_markup(image.data, image.size, err);
    else if (inflate_markup(image, &inflated, err))
        xml = parse_markup(inflated.items, inflated.count, err);
    free(inflated.items);
    if (!xml)
        return NULL;
    struct svg_document *svg = allocate(1, sizeof *svg);
    *svg = (struct svg_document){
        .xml = xml, .root = xmlDocGetRootElement(xml), .path = image.path, .files = image.files};
    if (svg->root && is_element(svg->root, "svg"))
        return svg;
    error_set(err, "bad SVG: its outermost element is not <svg>");
    svg_document_free(svg);
    return NULL;
}

void svg_document_free(struct svg_document *svg)
{
    xmlFreeDoc(svg->xml);
    arena_free(&svg->arena);
    free(svg);
}

void svg_document_write(const struct svg_document *svg, struct bytes *markup)
{
    /* The outermost element alone, so that librsvg is given no declarations. */
    xmlBuffer *text = xmlBufferCreate();
    xmlSaveCtxt *saver = text ? xmlSaveToBuffer(text, "UTF-8", XML_SAVE_AS_XML) : NULL;
    if (!saver || xmlSaveTree(saver, svg->root) < 0 || xmlSaveClose(saver) < 0)
        memory_exhausted();
    bytes_append(markup, xmlBufferContent(text), (size_t)xmlBufferLength(text));
    xmlBufferFree(text);
}

/* The attribute's value in any namespace, or "". */
static const char *attribute(struct arena *arena, const xmlNode *node, const char *name)
{
    xmlChar *value = xmlGetProp(node, XML_TEXT(name));
    const char *copy = arena_string(arena, value ? (const char *)value : "");
    xmlFree(value);
    return copy;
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
    double number = strtod(attribute(&scratch, svg->root, name), &unit);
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
    struct arena scratch = {0};
    const char *text = attribute(&scratch, svg->root, "viewBox");
    double numbers[4];
    bool valid = true;
    for (size_t i = 0; i < COUNT_OF(numbers); i++) {
        char *end;
        numbers[i] = strtod(text + strspn(text, ", \t\r\n"), &end);
        valid = valid && isfinite(numbers[i]);
        text = end;
    }
    arena_free(&scratch);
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

static void set_attribute(xmlNode *node, const char *name, const char *value)
{
    if (!xmlSetProp(node, XML_TEXT(name), XML_TEXT(value)))
        memory_exhausted();
}

void svg_document_frame(struct svg_document *svg, struct view_box view, struct position size)
{
    set_attribute(svg->root, "width", arena_format(&svg->arena, "%" PRId64, size.x));
    set_attribute(svg->root, "height", arena_format(&svg->arena, "%" PRId64, size.y));
    set_attribute(svg->root, "viewBox",
                  arena_format(&svg->arena, "%.17g %.17g %.17g %.17g", view.x, view.y, view.width,
                               view.height));
    set_attribute(svg->root, "preserveAspectRatio", "none");
}

/* In the order of the document. */
static xmlNode *next_element(xmlNode *node)
{
    xmlNode *next = xmlFirstElementChild(node);
    for (; !next && node->type == XML_ELEMENT_NODE; node = node->parent)
        next = xmlNextElementSibling(node);
    return next;
}

/* What an <image> links, or NULL if it is no such element or holds its image itself. */
static const char *link_of(struct svg_document *svg, const xmlNode *node)
{
    if (!is_element(node, "image"))
        return NULL;
    const char *link = attribute(&svg->arena, node, "href");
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
    char *unescaped = xmlURIUnescapeString(link, 0, NULL);
    if (!unescaped)
        memory_exhausted();
    path = file_tidy_path(&svg->arena, svg->files, path_beside(&svg->arena, svg->path, unescaped));
    xmlFree(unescaped);
    return path;
}

/* The linked image may not link others in turn, as in a browser. */
static bool decode_link(struct svg_document *svg, struct bytes file, struct bitmap *bitmap,
                        struct error *err)
{
    struct encoded_image image = {.data = file.items, .size = file.count, .size_only = true};
    bool has_size = image_decode_straight(image, bitmap, err);
    svg->link_cost += max64(bitmap->width * bitmap->height, (int64_t)file.count);
    if (!has_size)
        return false;
    if (svg->link_cost > MAX_LINKED_PIXELS)
        return FAIL(err, "the images that one SVG links pass the limit of %" PRId64 " pixels",
                    MAX_LINKED_PIXELS);
    image.size_only = false;
    return image_decode_straight(image, bitmap, err);
}

/* The caller frees the result with xmlBufferFree(). */
static xmlBuffer *data_url_of(struct bitmap bitmap)
{
    png_image png = {.version = PNG_IMAGE_VERSION,
                     .width = (png_uint_32)bitmap.width,
                     .height = (png_uint_32)bitmap.height,
                     .format = PNG_FORMAT_RGBA,
                     .flags = PNG_IMAGE_FLAG_FAST};
    png_alloc_size_t size = PNG_IMAGE_PNG_SIZE_MAX(png);
    char *file = allocate_unset(size, 1);
    xmlBuffer *url = xmlBufferCreateSize(2 * size);
    xmlTextWriter *writer = url ? xmlNewTextWriterMemory(url, 0) : NULL;
    if (!writer || !png_image_write_to_memory(&png, file, &size, 0, bitmap.pixels, 0, NULL))
        memory_exhausted();
    xmlTextWriterWriteRaw(writer, XML_TEXT("data:image/png;base64,"));
    xmlTextWriterWriteBase64(writer, file, 0, (int)size);
    xmlFreeTextWriter(writer);
    free(file);
    return url;
}

static void replace_link(xmlNode *node, struct bitmap bitmap)
{
    xmlAttr *old = xmlHasProp(node, XML_TEXT("href"));
    while (old && old->type == XML_ATTRIBUTE_NODE) {
        xmlRemoveProp(old);
        old = xmlHasProp(node, XML_TEXT("href"));
    }
    xmlBuffer *url = data_url_of(bitmap);
    set_attribute(node, "href", (const char *)xmlBufferContent(url));
    xmlBufferFree(url);
}

static bool embed_link(struct svg_document *svg, xmlNode *node, const char *link, struct error *err)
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
        replace_link(node, bitmap);
    free(bitmap.pixels);
    free(file.items);
    return sound;
}

static bool is_hidden(const xmlNode *node)
{
    struct arena scratch = {0};
    bool hidden = false;
    for (; !hidden && node->type == XML_ELEMENT_NODE; node = node->parent) {
        const char *style = attribute(&scratch, node, "style");
        hidden = !strcmp(attribute(&scratch, node, "display"), "none") ||
                 strstr(style, "display:none") || strstr(style, "display: none");
    }
    arena_free(&scratch);
    return hidden;
}

static bool has_use_element(const struct svg_document *svg)
{
    for (xmlNode *node = svg->root; node; node = next_element(node))
        if (is_element(node, "use"))
            return true;
    return false;
}

/* Drawings often keep a hidden layer with the picture that they were traced from, which may be long
 * gone. But a <use> can show what is hidden, so then such an image is embedded if it can be. */
bool svg_document_embed_links(struct svg_document *svg, struct error *err)
{
    bool may_show_hidden = has_use_element(svg);
    for (xmlNode *node = svg->root; node; node = next_element(node)) {
        /* Qt stretches every image over its box. */
        if (is_element(node, "image"))
            set_attribute(node, "preserveAspectRatio", "none");
        const char *link = link_of(svg, node);
        if (!link)
            continue;
        if (!is_hidden(node)) {
            if (!embed_link(svg, node, link, err))
                return FAIL_IN(err, "linked image");
        } else if (may_show_hidden && svg->link_cost <= MAX_LINKED_PIXELS) {
            struct error ignored;
            embed_link(svg, node, link, &ignored);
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
    for (xmlNode *node = svg->root; node; node = next_element(node)) {
        const char *link = link_of(svg, node);
        if (!link || reference_is_url(link))
            continue;
        link = locate_link(svg, link);
        bytes_append(links, link, strlen(link) + 1);
    }
    svg_document_free(svg);
}
