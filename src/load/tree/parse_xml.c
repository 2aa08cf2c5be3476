/* Parses XML into a tree of our own. No DTD, entity or URL is ever loaded.
 *
 * Most of a map is the text of its cells, and libxml2 would take longer to scan that than the
 * decoder takes to read it. So libxml2 is given the file up to the end of a <data> or <chunk> tag,
 * and the plain text after it goes straight to the decoder. */
#include "base/names.h"
#include "files/text/xml.h"
#include "load/tree/cell_decoder.h"
#include "load/tree/parse.h"

#include <stdlib.h>
#include <string.h>

struct xml_parser {
    struct document *document;
    struct xml_reader *reader;
    struct cell_decoder *decoder;
    int last_text_line; /* It is where libxml2 was at the end of the latest text. */
    struct node *open;  /* It is the innermost open element that has a node. */
    int depth;
    int unrecorded_depth; /* It counts the open elements inside cell data, which get no nodes. */
    struct node *run;     /* It is the <data> or <chunk> that is being decoded. */
    bool is_at_cell_text; /* libxml2 has parsed all that it was given, and that ends in a run. */
    struct bytes text;
};

/* The first line of the tag that libxml2 has just read. Its own count is at the tag's end. */
static int tag_line(const struct xml_parser *parser)
{
    const xmlParserInput *input = parser->reader->context->input;
    int line = input->line;
    if (line != parser->last_text_line)
        for (const xmlChar *c = input->cur; c > input->base && c[-1] != '<'; c--)
            line -= c[-1] == '\n';
    return line;
}

/* NOLINTBEGIN(readability-non-const-parameter): libxml2 sets the signature. */
static void on_entity_declaration(void *data, const xmlChar *name, int type,
                                  const xmlChar *public_id, const xmlChar *system_id,
                                  xmlChar *content)
/* NOLINTEND(readability-non-const-parameter) */
{
    (void)type, (void)public_id, (void)system_id, (void)content;
    struct xml_parser *parser = data;
    xml_reader_fail(parser->reader,
                    "entity declarations are not allowed; write out '%s' where it is used", name);
}

/* A default value would be copied into every element, however long it is. */
static void on_attribute_declaration(void *data, const xmlChar *element, const xmlChar *name,
                                     int type, int need, const xmlChar *default_value,
                                     xmlEnumeration *choices)
{
    (void)element, (void)type, (void)need;
    struct xml_parser *parser = data;
    libxml.xmlFreeEnumeration(choices);
    if (default_value)
        xml_reader_fail(parser->reader,
                        "default attributes are not allowed; write out '%s' where it is used",
                        name);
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

static void add_tile_element(struct xml_parser *parser, int count, const xmlChar **fields)
{
    const xmlChar *gid = (const xmlChar *)"", *gid_end = gid;
    for (; count; count--, fields += XML_FIELD_COUNT) {
        const char *name = (const char *)fields[XML_NAME_FIELD];
        if (!strcmp(name, "gid")) {
            gid = fields[XML_VALUE_FIELD];
            gid_end = fields[XML_VALUE_END_FIELD];
        } else {
            check_letter_case(parser->document, tag_line(parser), name, NAMES("gid"));
        }
    }
    cell_decoder_add_gid(parser->decoder, (const char *)gid, (size_t)(gid_end - gid));
}

/* Names are not copied, since the reader lives as long as the tree. */
static void open_node(struct xml_parser *parser, const char *name, int attribute_count,
                      const xmlChar **fields)
{
    struct document *document = parser->document;
    struct node *node = node_new(document, parser->open, name, tag_line(parser));
    for (; attribute_count; attribute_count--, fields += XML_FIELD_COUNT)
        node_set(document, node, (const char *)fields[XML_NAME_FIELD],
                 xml_attribute_value(&document->arena, fields));
    if (!document->root)
        document->root = node;
    /* What a property has before its first child is only white space. */
    if (parser->text.count && (node_is(parser->open, "property") || node_is(parser->open, "item")))
        parser->text.count = 0;
    parser->open = node;
    begin_run_if_cells(parser, node);
}

static void on_start(void *data, const xmlChar *local_name, const xmlChar *prefix,
                     const xmlChar *uri, int namespace_count, const xmlChar **namespaces,
                     int attribute_count, int defaulted_count, const xmlChar **attributes)
{
    (void)prefix, (void)uri, (void)namespaces, (void)defaulted_count;
    struct xml_parser *parser = data;
    struct document *document = parser->document;
    const char *name = (const char *)local_name;
    parser->depth++;
    if (parser->depth > MAX_NODE_DEPTH)
        document_fail(document, tag_line(parser), "nesting passes the limit of %d levels",
                      MAX_NESTING);
    if (attribute_count + namespace_count > MAX_ATTRIBUTES)
        document_fail(document, tag_line(parser), "an element passes the limit of %d attributes",
                      MAX_ATTRIBUTES);
    if (document->failed)
        return;
    if (parser->unrecorded_depth || (parser->run && strcmp(name, "chunk") != 0)) {
        if (!parser->unrecorded_depth && !strcmp(name, "tile"))
            add_tile_element(parser, attribute_count, attributes);
        else if (!parser->unrecorded_depth)
            check_letter_case(document, tag_line(parser), name, NAMES("tile", "chunk"));
        parser->unrecorded_depth++;
    } else {
        open_node(parser, name, attribute_count, attributes);
    }
}

static void on_end(void *data, const xmlChar *name, const xmlChar *prefix, const xmlChar *uri)
{
    (void)name, (void)prefix, (void)uri;
    struct xml_parser *parser = data;
    parser->depth--;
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
    parser->last_text_line = parser->reader->context->input->line;
    if (parser->run)
        cell_decoder_add_text(parser->decoder, (const char *)text, (size_t)length);
    else if (keeps_text(parser))
        bytes_append(&parser->text, text, (size_t)length);
}

static void give_to_libxml(struct xml_parser *parser, const char *text, size_t size, bool is_last)
{
    struct xml_reader *reader = parser->reader;
    if (xml_reader_feed(reader, text, size, is_last)) {
        /* In UTF-16 a tag does not end with this byte, or else a NUL comes next. */
        parser->is_at_cell_text = parser->run && !parser->unrecorded_depth &&
                                  !xml_reader_held_size(reader) && size && text[size - 1] == '>';
        return;
    }
    int line = reader->fault_line;
    if (is_last && parser->open)
        document_fail(parser->document, line, "the file is truncated: it ends inside <%s>",
                      parser->open->name);
    else
        document_fail(parser->document, line, "%s", reader->fault.message);
}

/* Returns how much of the text, which has a NUL after it, is cells that libxml2 need not see. */
static size_t give_to_decoder(struct xml_parser *parser, const char *text)
{
    if (!parser->is_at_cell_text)
        return 0;
    size_t size = strcspn(text, "<&");
    cell_decoder_add_text(parser->decoder, text, size);
    int *line = &parser->reader->context->input->line;
    *line = (int)min64((int64_t)*line + count_lines((const unsigned char *)text, size), INT32_MAX);
    return size;
}

/* The size of the text up to the end of what may be the next <data> or <chunk> tag. A wrong guess
 * costs only time. libxml2 searches what it holds again with each piece, so while it holds much,
 * such as a long comment, the pieces are not cut short. */
static size_t next_piece_size(const struct xml_parser *parser, const char *text, size_t size)
{
    enum { MAX_HELD_SIZE = 1024 };
    const char *end = text + min64((int64_t)size, XML_PIECE_SIZE);
    if (parser->reader->context && xml_reader_held_size(parser->reader) > MAX_HELD_SIZE)
        return (size_t)(end - text);
    for (const char *next = text; (next = memchr(next, '<', (size_t)(end - next))); next++) {
        if (next[1] != 'd' && next[1] != 'c')
            continue;
        const char *tag_end = memchr(next, '>', (size_t)(end - next));
        return (size_t)((tag_end ? tag_end + 1 : end) - text);
    }
    return (size_t)(end - text);
}

static void parse_buffer(struct xml_parser *parser, struct input *input)
{
    const char *next = input_text(input), *end = next + input->buffer.count;
    while (next < end && !parser->document->failed) {
        next += give_to_decoder(parser, next);
        size_t size = next_piece_size(parser, next, (size_t)(end - next));
        if (size)
            give_to_libxml(parser, next, size, false);
        next += size;
    }
}

void parse_xml(struct document *document, struct input *input)
{
    struct error failure;
    if (!xml_load_library(&failure)) {
        document_fail(document, 0, "%s", failure.message);
        return;
    }
    struct xml_parser parser = {.document = document,
                                .reader = ARENA_NEW(&document->arena, struct xml_reader),
                                .decoder = cell_decoder_new(document)};
    parser.reader->skipped_lines = input->line - 1;
    parser.reader->user_data = &parser;
    parser.reader->handlers = (xmlSAXHandler){.startElementNs = on_start,
                                              .endElementNs = on_end,
                                              .characters = on_text,
                                              .ignorableWhitespace = on_text,
                                              .cdataBlock = on_text,
                                              .entityDecl = on_entity_declaration,
                                              .attributeDecl = on_attribute_declaration};
    arena_defer(&document->arena, xml_reader_free, parser.reader);
    do
        parse_buffer(&parser, input);
    while (input_read_next(input, document));
    if (!document->failed)
        give_to_libxml(&parser, NULL, 0, true);
    free(parser.text.items);
}
