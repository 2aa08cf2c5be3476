/* Parses XML with libxml2's SAX2 push parser. No DTD, entity or URL is ever loaded. */
#include "base/names.h"
#include "files/xml_library.h"
#include "load/tree/cell_decoder.h"
#include "load/tree/parsers.h"

#include <libxml/SAX2.h>
#include <libxml/parser.h>
#include <libxml/xmlerror.h>
#include <stdlib.h>
#include <string.h>

#if LIBXML_VERSION >= 21200
typedef const xmlError *reported_error;
#else
typedef xmlError *reported_error;
#endif

/* The fields of each attribute that SAX2 passes. */
enum { ATTRIBUTE_NAME = 0, VALUE_START = 3, VALUE_END = 4, ATTRIBUTE_FIELDS = 5 };

struct xml_parser {
    struct document *document;
    xmlParserCtxt *context;
    struct cell_decoder *decoder;
    int skipped_lines;
    struct node *open; /* the innermost open element that has a node */
    int depth;
    int unrecorded_depth; /* open elements inside cell data, which get no nodes */
    struct node *run;     /* the <data> or <chunk> being decoded */
    struct bytes text;
    bool at_end;
    struct unfinished_tag {
        size_t scanned; /* bytes */
        xmlChar open_quote;
        int attribute_count;
    } unfinished;
};

static int current_line(const struct xml_parser *parser)
{
    return xmlSAX2GetLineNumber(parser->context) + parser->skipped_lines;
}

static void on_error(void *data, reported_error error)
{
    struct xml_parser *parser = data;
    if (error->level < XML_ERR_ERROR)
        return;
    int line = error->line ? error->line + parser->skipped_lines : 0;
    const char *message = error->message ? error->message : "";
    if (parser->at_end && parser->open)
        document_fail(parser->document, line, "the file is truncated: it ends inside <%s>",
                      parser->open->name);
    else
        document_fail(parser->document, line, "malformed XML: %.*s", (int)strcspn(message, "\n"),
                      message);
}

/* NOLINTBEGIN(readability-non-const-parameter): libxml2 sets the signature */
static void on_entity_declaration(void *data, const xmlChar *name, int type,
                                  const xmlChar *public_id, const xmlChar *system_id,
                                  xmlChar *content)
/* NOLINTEND(readability-non-const-parameter) */
{
    (void)type, (void)public_id, (void)system_id, (void)content;
    struct xml_parser *parser = data;
    document_fail(parser->document, current_line(parser),
                  "entity declarations are not allowed; write out '%s' where it is used",
                  (const char *)name);
    xmlStopParser(parser->context);
}

/* A default value would be copied into every element, however long it is. */
static void on_attribute_declaration(void *data, const xmlChar *element, const xmlChar *name,
                                     int type, int need, const xmlChar *default_value,
                                     xmlEnumeration *choices)
{
    (void)element, (void)type, (void)need;
    struct xml_parser *parser = data;
    xmlFreeEnumeration(choices);
    if (default_value)
        document_fail(parser->document, current_line(parser),
                      "default attributes are not allowed; write out '%s' where it is used",
                      (const char *)name);
}

/* How many bytes libxml2 holds back until their tag or comment ends. */
static size_t unfinished_size(const struct xml_parser *parser)
{
    const xmlParserInput *input = parser->context->input;
    return parser->document->failed || !input ? 0 : (size_t)(input->end - input->cur);
}

/* libxml2 compares each attribute of a tag with all the others before it reports any. So they are
 * counted while it waits for the tag's end, for which it searches the whole tag again and again. */
static void check_unfinished_tag(struct xml_parser *parser)
{
    size_t size = unfinished_size(parser);
    const xmlChar *start = size ? parser->context->input->cur : NULL;
    if (size > MAX_TAG)
        document_fail(parser->document, current_line(parser),
                      "a tag or comment passes the limit of %d MiB", MAX_TAG >> 20);
    if (size < 2 || start[0] != '<' || start[1] == '!' || start[1] == '?')
        return;
    struct unfinished_tag *tag = &parser->unfinished;
    for (; tag->scanned < size; tag->scanned++) {
        xmlChar c = start[tag->scanned];
        if (tag->open_quote && c == tag->open_quote) {
            tag->open_quote = 0;
        } else if (!tag->open_quote && (c == '"' || c == '\'')) {
            tag->open_quote = c;
            tag->attribute_count++;
        }
    }
    check_attribute_count(parser->document, current_line(parser), tag->attribute_count);
}

/* With entities left unexpanded, libxml2 passes '&' as "&#38;". */
static const char *copy_value(struct arena *arena, const xmlChar *start, const xmlChar *end)
{
    char *value = arena_allocate(arena, (size_t)(end - start) + 1, 1);
    char *out = value;
    for (const char *in = (const char *)start; in < (const char *)end; in++) {
        *out++ = *in;
        if (*in == '&' && !strncmp(in, "&#38;", 5))
            in += 4;
    }
    return value;
}

static bool is_tile_layer(const struct node *node)
{
    if (!node_is(node, "layer"))
        return false;
    do
        node = node->parent;
    while (node_is(node, "group"));
    return node_is(node, "map") && !node->parent;
}

static bool keeps_text(const struct xml_parser *parser)
{
    const struct node *node = parser->open;
    if (parser->document->keeps_details && (node_is(node, "property") || node_is(node, "item")))
        return !node->first_child;
    return node_is(node, "text") || (node_is(node, "data") && node_is(node->parent, "image"));
}

static void end_run(struct xml_parser *parser)
{
    if (parser->run)
        cell_decoder_end(parser->decoder);
    parser->run = NULL;
}

static void begin_run_if_cells(struct xml_parser *parser, struct node *node)
{
    bool is_chunk = node_is(node, "chunk");
    struct node *data = is_chunk ? node->parent : node;
    if (!node_is(data, "data") || !is_tile_layer(data->parent))
        return;
    end_run(parser);
    parser->run = node;
    cell_decoder_begin(parser->decoder, data->parent, node, is_chunk ? node : data->parent, data);
}

static void add_tile_element(struct xml_parser *parser, int count, const xmlChar **attributes)
{
    static const char *const names[] = {"gid", NULL};
    const char *gid = "";
    size_t length = 0;
    for (ptrdiff_t i = 0; i < count; i++) {
        const xmlChar **fields = attributes + i * ATTRIBUTE_FIELDS;
        const char *name = (const char *)fields[ATTRIBUTE_NAME];
        if (!strcmp(name, "gid")) {
            gid = (const char *)fields[VALUE_START];
            length = (size_t)(fields[VALUE_END] - fields[VALUE_START]);
        } else {
            check_letter_case(parser->document, current_line(parser), name, names);
        }
    }
    cell_decoder_add_gid(parser->decoder, gid, length);
}

/* Other programs add elements of their own, which may have any name inside those. */
static void check_element_name(struct xml_parser *parser, const char *name)
{
    static const char *const names[] = {
        "map",        "template",    "tileset", "tileoffset", "tile",    "image",
        "animation",  "frame",       "group",   "layer",      "data",    "chunk",
        "imagelayer", "objectgroup", "object",  "ellipse",    "capsule", "point",
        "polygon",    "polyline",    "text",    NULL};
    const char *rest = name;
    while (*rest >= 'a')
        rest++;
    if (*rest && parser->open && !parser->unrecorded_depth &&
        name_find(names, parser->open->name) >= 0)
        check_letter_case(parser->document, current_line(parser), name, names);
}

static void on_start(void *data, const xmlChar *xml_name, const xmlChar *prefix, const xmlChar *uri,
                     int namespace_count, const xmlChar **namespaces, int attribute_count,
                     int defaulted_count, const xmlChar **attributes)
{
    (void)prefix, (void)uri, (void)namespaces, (void)defaulted_count;
    struct xml_parser *parser = data;
    struct document *document = parser->document;
    const char *name = (const char *)xml_name;
    parser->depth++;
    if (parser->depth > MAX_NODE_DEPTH)
        document_fail(document, current_line(parser), "nesting passes the limit of %d levels",
                      MAX_NESTING);
    parser->unfinished = (struct unfinished_tag){0};
    check_attribute_count(document, current_line(parser), attribute_count + namespace_count);
    check_element_name(parser, name);
    if (document->failed) {
        xmlStopParser(parser->context);
        return;
    }
    if (parser->unrecorded_depth || (parser->run && strcmp(name, "chunk") != 0)) {
        if (!parser->unrecorded_depth && !strcmp(name, "tile"))
            add_tile_element(parser, attribute_count, attributes);
        parser->unrecorded_depth++;
        return;
    }
    /* Names belong to the context's dictionary, which lives as long as the tree. */
    struct node *node = node_new(document, parser->open, name, current_line(parser));
    for (ptrdiff_t i = 0; i < attribute_count; i++) {
        const xmlChar **fields = attributes + i * ATTRIBUTE_FIELDS;
        const char *value = copy_value(&document->arena, fields[VALUE_START], fields[VALUE_END]);
        node_set(document, node, (const char *)fields[ATTRIBUTE_NAME], value);
    }
    if (!document->root)
        document->root = node;
    /* What a property has before its first child is only white space. */
    if (parser->text.count && (node_is(parser->open, "property") || node_is(parser->open, "item")))
        parser->text.count = 0;
    parser->open = node;
    begin_run_if_cells(parser, node);
}

static void on_end(void *data, const xmlChar *name, const xmlChar *prefix, const xmlChar *uri)
{
    (void)name, (void)prefix, (void)uri;
    struct xml_parser *parser = data;
    parser->depth--;
    parser->unfinished = (struct unfinished_tag){0};
    if (parser->document->failed)
        return;
    if (parser->unrecorded_depth) {
        parser->unrecorded_depth--;
        return;
    }
    end_run(parser);
    if (keeps_text(parser)) {
        parser->open->text = arena_substring(&parser->document->arena,
                                             (const char *)parser->text.items, parser->text.count);
        parser->text.count = 0;
    }
    parser->open = parser->open->parent;
}

static void on_text(void *data, const xmlChar *text, int length)
{
    struct xml_parser *parser = data;
    if (parser->document->failed || parser->unrecorded_depth)
        return;
    if (parser->run)
        cell_decoder_add_text(parser->decoder, (const char *)text, (size_t)length);
    else if (keeps_text(parser))
        bytes_append(&parser->text, text, (size_t)length);
}

static void free_context(void *data)
{
    xmlParserCtxt *context = data;
    xmlFreeDoc(context->myDoc); /* made for an entity declaration, even under SAX */
    xmlFreeParserCtxt(context);
}

void parse_xml(struct document *document, struct input *input)
{
    xmlSAXHandler handler = {
        .initialized = XML_SAX2_MAGIC,
        .startElementNs = on_start,
        .endElementNs = on_end,
        .characters = on_text,
        .ignorableWhitespace = on_text,
        .cdataBlock = on_text,
        .entityDecl = on_entity_declaration,
        .attributeDecl = on_attribute_declaration,
        .serror = on_error,
    };
    struct xml_parser parser = {
        .document = document,
        .decoder = cell_decoder_new(document),
        .skipped_lines = input->line - 1,
    };
    xml_library_start();
    parser.context = xmlCreatePushParserCtxt(&handler, &parser, NULL, 0, NULL);
    if (!parser.context)
        memory_exhausted();
    arena_defer(&document->arena, free_context, parser.context);
    xmlCtxtUseOptions(parser.context, XML_PARSE_NONET | XML_PARSE_HUGE);
    /* Faults of encoding bypass the handler, and would be printed. */
    xmlSetStructuredErrorFunc(&parser, on_error);

    do {
        xmlParseChunk(parser.context, (const char *)input->buffer.items, (int)input->buffer.count,
                      0);
        /* Text that fails is kept, since a pipe cannot be read again to look for the cause. */
        if (document->failed)
            break;
        input->buffer.count = 0;
        check_unfinished_tag(&parser);
    } while (!input->ended && input_read_more(input, document));
    parser.at_end = true;
    int status = document->failed ? 0 : xmlParseChunk(parser.context, NULL, 0, 1);
    if (!document->failed && (status || parser.open))
        document_fail(document, current_line(&parser), "malformed XML");

    xmlSetStructuredErrorFunc(NULL, NULL);
    free(parser.text.items);
}
