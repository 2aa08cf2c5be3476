#include "codec/svg_document.h"

#include "base/base64.h"
#include "base/stated_limits.h"
#include "codec/format.h"
#include "codec/png/png_writer.h"
#include "files/locate.h"
#include "files/path.h"
#include "files/text/xml.h"
#include "files/url.h"

#include <inttypes.h>
#include <libdeflate.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

/* Drawing programs declare a few short entities, for styles and namespaces. Once the text is large,
 * those may multiply its size only so many times. */
enum { FREE_EXPANDED_SIZE = 10 * 1000 * 1000, MAX_EXPANSION = 10, MAX_ENTITY_SIZE = 64 * 1024 };
/* libxml2 goes through the declared attributes for each element. */
enum { MAX_DECLARED_ATTRIBUTES = 64 };

struct svg_document {
    struct xml_reader reader;
    xmlNode *root;
    int64_t expansion_left; /* It is how many more bytes entities may add. */
    int declared_attribute_count;
    const char *path;
    const struct file_source *files;
    struct arena arena;
    int64_t link_cost; /* It is counted against MAX_LINKED_PIXELS. */
};

/* Each handler is given a context of libxml2's, whose reader is the document's first member. */
static struct svg_document *document_of(void *context)
{
    return ((xmlParserCtxt *)context)->_private;
}

static void on_start(void *context, const xmlChar *name, const xmlChar *prefix, const xmlChar *uri,
                     int namespace_count, const xmlChar **namespaces, int attribute_count,
                     int defaulted_count, const xmlChar **attributes)
{
    struct xml_reader *reader = &document_of(context)->reader;
    if (((xmlParserCtxt *)context)->nameNr >= MAX_SVG_NESTING)
        xml_reader_fail(reader, "nesting passes the limit of %d levels", MAX_SVG_NESTING);
    else if (attribute_count + namespace_count > MAX_ATTRIBUTES)
        xml_reader_fail(reader, "an element passes the limit of %d attributes", MAX_ATTRIBUTES);
    else
        libxml.xmlSAX2StartElementNs(context, name, prefix, uri, namespace_count, namespaces,
                                     attribute_count, defaulted_count, attributes);
}

/* An entity that stands for a file stays undeclared, so it is never opened, and to use it fails. */
static void on_entity_declaration(void *context, const xmlChar *name, int type,
                                  const xmlChar *public_id, const xmlChar *system_id,
                                  xmlChar *content)
{
    if (type != XML_INTERNAL_GENERAL_ENTITY)
        return;
    if (strchr((char *)content, '&') || strlen((char *)content) > MAX_ENTITY_SIZE)
        xml_reader_fail(&document_of(context)->reader,
                        "the entity '%s' uses another, or passes the limit of %d KiB", name,
                        MAX_ENTITY_SIZE >> 10);
    else
        libxml.xmlSAX2EntityDecl(context, name, type, public_id, system_id, content);
}

static xmlEntity *on_entity_use(void *context, const xmlChar *name)
{
    struct svg_document *svg = document_of(context);
    xmlEntity *entity = libxml.xmlSAX2GetEntity(context, name);
    svg->expansion_left -= entity ? entity->length : 0;
    if (svg->expansion_left >= 0)
        return entity;
    xml_reader_fail(&svg->reader, "its entities enlarge it past the limit of %d times",
                    MAX_EXPANSION);
    return NULL;
}

static void on_attribute_declaration(void *context, const xmlChar *element, const xmlChar *name,
                                     int type, int need, const xmlChar *default_value,
                                     xmlEnumeration *choices)
{
    (void)element, (void)name, (void)type, (void)need, (void)default_value;
    struct svg_document *svg = document_of(context);
    libxml.xmlFreeEnumeration(choices);
    svg->declared_attribute_count++;
    if (svg->declared_attribute_count > MAX_DECLARED_ATTRIBUTES)
        xml_reader_fail(&svg->reader, "the DTD passes the limit of %d attributes",
                        MAX_DECLARED_ATTRIBUTES);
}

/* The element that starts next in the document, at any depth, or NULL. */
static xmlNode *next_element(xmlNode *element)
{
    xmlNode *node = element;
    do {
        if (node->type == XML_ELEMENT_NODE && node->children) {
            node = node->children;
            continue;
        }
        while (node && !node->next)
            node = node->parent;
        node = node ? node->next : NULL;
    } while (node && node->type != XML_ELEMENT_NODE);
    return node;
}

/* Names match in any namespace. A prefix that was never declared stays part of the name. */
static bool has_local_name(const xmlChar *written, const char *name)
{
    const char *colon = strchr((const char *)written, ':');
    return !strcmp(colon ? colon + 1 : (const char *)written, name);
}

static xmlAttr *find_attribute(const xmlNode *element, const char *name)
{
    xmlAttr *attribute = element->properties;
    while (attribute && !has_local_name(attribute->name, name))
        attribute = attribute->next;
    return attribute;
}

/* An absent attribute gives "". */
static const char *get_attribute(const xmlNode *element, const char *name)
{
    const xmlAttr *attribute = find_attribute(element, name);
    return attribute && attribute->children ? (const char *)attribute->children->content : "";
}

/* Sets the attribute that is in no namespace, to a copy of `value`. */
static void set_attribute(xmlNode *element, const char *name, const char *value)
{
    libxml.xmlSetProp(element, (const xmlChar *)name, (const xmlChar *)value);
}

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

/* Entities are replaced as the text is read, and declarations and comments are left out. */
static bool parse_text(struct svg_document *svg, const unsigned char *text, size_t size,
                       struct error *err)
{
    if (size > MAX_SVG_SIZE)
        return FAIL(err, "it passes the limit of %d MiB", MAX_SVG_SIZE >> 20);
    if (!xml_load_library(err))
        return false;
    struct xml_reader *reader = &svg->reader;
    *reader = (struct xml_reader){.options = XML_PARSE_NOENT, .takes_long_values = true};
    libxml.xmlSAXVersion(&reader->handlers, 2);
    reader->handlers.startElementNs = on_start;
    reader->handlers.entityDecl = on_entity_declaration;
    reader->handlers.getEntity = on_entity_use;
    reader->handlers.attributeDecl = on_attribute_declaration;
    reader->handlers.externalSubset = NULL;
    reader->handlers.comment = NULL;
    reader->handlers.processingInstruction = NULL;
    svg->expansion_left = max64(FREE_EXPANDED_SIZE, MAX_EXPANSION * (int64_t)size);
    for (size_t done = 0; done < size && !reader->failed; done += XML_PIECE_SIZE)
        xml_reader_feed(reader, text + done, (size_t)min64((int64_t)(size - done), XML_PIECE_SIZE),
                        size - done <= XML_PIECE_SIZE);
    if (reader->failed) {
        *err = reader->fault;
        return reader->fault_line && FAIL_IN(err, "line %d", reader->fault_line);
    }
    svg->root = size ? libxml.xmlDocGetRootElement(reader->context->myDoc) : NULL;
    if (!svg->root)
        return FAIL(err, "it is empty");
    return has_local_name(svg->root->name, "svg") ||
           FAIL(err, "its outermost element is not <svg>");
}

struct svg_document *svg_document_parse(struct encoded_image image, struct error *err)
{
    struct svg_document *svg = allocate(1, sizeof *svg);
    *svg = (struct svg_document){.path = image.path, .files = image.files};
    struct bytes inflated = {0};
    bool is_parsed = !is_gzip(image.data, image.size) || inflate_text(image, &inflated, err);
    if (inflated.items)
        image = (struct encoded_image){.data = inflated.items, .size = inflated.count};
    if (is_parsed)
        is_parsed = parse_text(svg, image.data, image.size, err) || FAIL_IN(err, "bad SVG");
    free(inflated.items);
    if (is_parsed)
        return svg;
    svg_document_free(svg);
    return NULL;
}

void svg_document_free(struct svg_document *svg)
{
    xml_reader_free(&svg->reader);
    arena_free(&svg->arena);
    free(svg);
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
    double number = strtod(arena_string(&scratch, get_attribute(svg->root, name)), &unit);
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
    const char *text = get_attribute(svg->root, "viewBox");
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

void svg_document_write(struct svg_document *svg, struct view_box view, struct position size,
                        struct bytes *markup)
{
    xmlNode *root = svg->root;
    set_attribute(root, "width", arena_format(&svg->arena, "%" PRId64, size.x));
    set_attribute(root, "height", arena_format(&svg->arena, "%" PRId64, size.y));
    set_attribute(root, "viewBox",
                  arena_format(&svg->arena, "%.17g %.17g %.17g %.17g", view.x, view.y, view.width,
                               view.height));
    set_attribute(root, "preserveAspectRatio", "none");
    xmlBuffer *text = libxml.xmlBufferCreate();
    if (!text || libxml.xmlNodeDump(text, root->doc, root, 0, 0) < 0)
        memory_exhausted();
    bytes_append(markup, libxml.xmlBufferContent(text), (size_t)libxml.xmlBufferLength(text));
    libxml.xmlBufferFree(text);
}

/* What an <image> links, or NULL if it is no such element or holds its image itself. */
static const char *link_of(const xmlNode *element)
{
    if (!has_local_name(element->name, "image"))
        return NULL;
    const char *link = get_attribute(element, "href");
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
        for (xmlAttr *link; (link = find_attribute(element, "href"));)
            libxml.xmlRemoveProp(link);
        set_attribute(element, "href",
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
        const char *style = get_attribute(element, "style");
        if (!strcmp(get_attribute(element, "display"), "none") || strstr(style, "display:none") ||
            strstr(style, "display: none"))
            return true;
    }
    return false;
}

/* Drawings often keep a hidden layer with the picture that they were traced from, which may be long
 * gone. But a <use> can show what is hidden, so then such an image is embedded if it can be. */
bool svg_document_embed_links(struct svg_document *svg, struct error *err)
{
    bool may_show_hidden = false;
    for (xmlNode *element = svg->root; element; element = next_element(element))
        may_show_hidden |= has_local_name(element->name, "use");
    for (xmlNode *element = svg->root; element; element = next_element(element)) {
        /* Qt stretches every image over its box. */
        if (has_local_name(element->name, "image"))
            set_attribute(element, "preserveAspectRatio", "none");
        const char *link = link_of(element);
        if (!link)
            continue;
        if (!is_hidden(element)) {
            if (!embed_link(svg, element, link, err))
                return FAIL_IN(err, "linked image");
        } else if (may_show_hidden && svg->link_cost <= MAX_LINKED_PIXELS) {
            embed_link(svg, element, link, IGNORE_ERROR);
        }
    }
    return true;
}

void svg_file_list_links(const struct file_source *files, const char *path, struct bytes *links)
{
    struct bytes file = {0};
    bool is_read = file_read_whole(files, path, &file, IGNORE_ERROR);
    struct encoded_image image = {
        .data = file.items, .size = file.count, .path = path, .files = files};
    struct svg_document *svg = is_read ? svg_document_parse(image, IGNORE_ERROR) : NULL;
    free(file.items);
    if (!svg)
        return;
    for (xmlNode *element = svg->root; element; element = next_element(element)) {
        const char *link = link_of(element);
        if (!link || reference_is_url(link))
            continue;
        link = locate_link(svg, link);
        bytes_append(links, link, strlen(link) + 1);
    }
    svg_document_free(svg);
}
