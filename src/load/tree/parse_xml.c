/* Parses XML with expat. No DTD, entity or URL is ever loaded.
 *
 * Most of a map is the text of its cells, and expat would take longer to scan that than the decoder
 * takes to read it. So expat is given the file up to the end of a <data> or <chunk> tag, and the
 * plain text after it goes straight to the decoder. */
#include "base/names.h"
#include "files/text/xml.h"
#include "load/tree/cell_decoder.h"
#include "load/tree/parsers.h"

#include <stdlib.h>
#include <string.h>

struct xml_parser {
    struct document *document;
    XML_Parser expat;
    struct cell_decoder *decoder;
    int64_t skipped_lines; /* that expat has not seen */
    struct node *open;     /* the innermost open element that has a node */
    int depth;
    int unrecorded_depth; /* open elements inside cell data, which get no nodes */
    struct node *run;     /* the <data> or <chunk> being decoded */
    struct bytes text;
    int declared_attribute_count;
    /* These are places in the bytes that expat has been given. They wrap, since expat's own have
     * only 32 bits on some systems. */
    uint32_t given_end, run_tag_end;
    size_t unfinished_size; /* of a tag or comment that expat holds until it ends */
};

static int current_line(const struct xml_parser *parser)
{
    int64_t line = (int64_t)XML_GetCurrentLineNumber(parser->expat) + parser->skipped_lines;
    return (int)min64(line, INT32_MAX);
}

static void on_entity_declaration(void *data, const char *name, int is_parameter, const char *value,
                                  int length, const char *base, const char *system_id,
                                  const char *public_id, const char *notation)
{
    (void)is_parameter, (void)value, (void)length, (void)base;
    (void)system_id, (void)public_id, (void)notation;
    struct xml_parser *parser = data;
    document_fail(parser->document, current_line(parser),
                  "entity declarations are not allowed; write out '%s' where it is used", name);
    XML_StopParser(parser->expat, XML_FALSE);
}

/* A default value would be copied into every element, however long it is. */
static void on_attribute_declaration(void *data, const char *element, const char *name,
                                     const char *type, const char *default_value, int is_required)
{
    (void)element, (void)type, (void)is_required;
    struct xml_parser *parser = data;
    parser->declared_attribute_count++;
    check_attribute_count(parser->document, current_line(parser), parser->declared_attribute_count);
    if (default_value)
        document_fail(parser->document, current_line(parser),
                      "default attributes are not allowed; write out '%s' where it is used", name);
    if (parser->document->failed)
        XML_StopParser(parser->expat, XML_FALSE);
}

static void check_tag_size(struct xml_parser *parser, size_t size)
{
    if (size > MAX_TAG)
        document_fail(parser->document, current_line(parser),
                      "a tag or comment passes the limit of %d MiB", MAX_TAG >> 20);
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
    parser->run_tag_end = (uint32_t)XML_GetCurrentByteIndex(parser->expat) +
                          (uint32_t)XML_GetCurrentByteCount(parser->expat);
    cell_decoder_begin(parser->decoder, data->parent, node, is_chunk ? node : data->parent, data);
}

static void add_tile_element(struct xml_parser *parser, const char **attributes)
{
    static const char *const names[] = {"gid", NULL};
    const char *gid = "";
    for (; *attributes; attributes += 2) {
        const char *name = xml_local_name(attributes[0]);
        if (!strcmp(name, "gid"))
            gid = attributes[1];
        else
            check_letter_case(parser->document, current_line(parser), name, names);
    }
    cell_decoder_add_gid(parser->decoder, gid, strlen(gid));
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

static void check_start_tag(struct xml_parser *parser, const char *name)
{
    if (parser->depth > MAX_NODE_DEPTH)
        document_fail(parser->document, current_line(parser),
                      "nesting passes the limit of %d levels", MAX_NESTING);
    check_tag_size(parser, (size_t)XML_GetCurrentByteCount(parser->expat));
    int attribute_count = XML_GetSpecifiedAttributeCount(parser->expat) / 2;
    check_attribute_count(parser->document, current_line(parser), attribute_count);
    check_element_name(parser, name);
}

static struct node *add_node(struct xml_parser *parser, const char *name, const char **attributes)
{
    struct document *document = parser->document;
    struct arena *arena = &document->arena;
    struct node *node =
        node_new(document, parser->open, arena_string(arena, name), current_line(parser));
    for (; *attributes; attributes += 2)
        if (!xml_is_namespace_declaration(attributes[0]))
            node_set(document, node, arena_string(arena, xml_local_name(attributes[0])),
                     arena_string(arena, attributes[1]));
    return node;
}

static void on_start(void *data, const char *qualified_name, const char **attributes)
{
    struct xml_parser *parser = data;
    struct document *document = parser->document;
    const char *name = xml_local_name(qualified_name);
    parser->depth++;
    check_start_tag(parser, name);
    if (document->failed) {
        XML_StopParser(parser->expat, XML_FALSE);
        return;
    }
    if (parser->unrecorded_depth || (parser->run && strcmp(name, "chunk") != 0)) {
        if (!parser->unrecorded_depth && !strcmp(name, "tile"))
            add_tile_element(parser, attributes);
        parser->unrecorded_depth++;
        return;
    }
    struct node *node = add_node(parser, name, attributes);
    if (!document->root)
        document->root = node;
    /* What a property has before its first child is only white space. */
    if (parser->text.count && (node_is(parser->open, "property") || node_is(parser->open, "item")))
        parser->text.count = 0;
    parser->open = node;
    begin_run_if_cells(parser, node);
}

static void on_end(void *data, const char *name)
{
    (void)name;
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

static void on_text(void *data, const char *text, int length)
{
    struct xml_parser *parser = data;
    if (parser->document->failed || parser->unrecorded_depth)
        return;
    if (parser->run)
        cell_decoder_add_text(parser->decoder, text, (size_t)length);
    else if (keeps_text(parser))
        bytes_append(&parser->text, text, (size_t)length);
}

static void report_fault(struct xml_parser *parser)
{
    enum XML_Error code = XML_GetErrorCode(parser->expat);
    bool is_truncated = code == XML_ERROR_NO_ELEMENTS || code == XML_ERROR_UNCLOSED_TOKEN ||
                        code == XML_ERROR_PARTIAL_CHAR || code == XML_ERROR_UNCLOSED_CDATA_SECTION;
    struct error fault;
    xml_describe_fault(parser->expat, &fault);
    if (code == XML_ERROR_TAG_MISMATCH && parser->open && !parser->unrecorded_depth)
        error_append(&fault, "; expected </%s>, for line %d", parser->open->name,
                     parser->open->line);
    if (is_truncated && parser->open)
        document_fail(parser->document, current_line(parser),
                      "the file is truncated: it ends inside <%s>", parser->open->name);
    else
        document_fail(parser->document, current_line(parser), "malformed XML: %s", fault.message);
}

static void give_to_expat(struct xml_parser *parser, const char *text, size_t size, bool is_last)
{
    parser->given_end += (uint32_t)size;
    if (XML_Parse(parser->expat, text, (int)size, is_last) != XML_STATUS_OK) {
        report_fault(parser);
        return;
    }
    uint32_t parsed_end = (uint32_t)XML_GetCurrentByteIndex(parser->expat);
    parser->unfinished_size = parser->given_end - parsed_end;
    check_tag_size(parser, parser->unfinished_size);
}

/* Returns how much of the text, which has a NUL after it, is cells that expat need not see. */
static size_t give_to_decoder(struct xml_parser *parser, const char *text)
{
    if (!parser->run || parser->run_tag_end != parser->given_end)
        return 0;
    size_t size = strcspn(text, "<&");
    cell_decoder_add_text(parser->decoder, text, size);
    parser->skipped_lines += count_lines((const unsigned char *)text, size);
    return size;
}

/* The size of the text up to the end of what may be the next <data> or <chunk> tag. A wrong guess
 * costs only time. expat scans an unfinished tag again with each piece, so no piece is smaller than
 * that, which keeps the work linear. */
static size_t next_piece_size(const struct xml_parser *parser, const char *text, size_t size)
{
    enum { USUAL_PIECE_SIZE = 64 * 1024 };
    const char *end =
        text + min64((int64_t)size, USUAL_PIECE_SIZE + (int64_t)parser->unfinished_size);
    const char *next = text + min64((int64_t)size, (int64_t)parser->unfinished_size);
    for (; (next = memchr(next, '<', (size_t)(end - next))); next++) {
        if (next[1] != 'd' && next[1] != 'c')
            continue;
        const char *tag_end = memchr(next, '>', (size_t)(end - next));
        return (size_t)((tag_end ? tag_end + 1 : end) - text);
    }
    return (size_t)(end - text);
}

/* Parses the buffer from `start` on. */
static void parse_buffer(struct xml_parser *parser, struct input *input, size_t start)
{
    LIST_RESERVE(input->buffer, 1);
    input->buffer.items[input->buffer.count] = '\0';
    const char *next = (const char *)input->buffer.items + start;
    const char *end = (const char *)input->buffer.items + input->buffer.count;
    do {
        next += give_to_decoder(parser, next);
        size_t size = next_piece_size(parser, next, (size_t)(end - next));
        bool is_last = input->ended && next + size == end;
        if (size || is_last)
            give_to_expat(parser, next, size, is_last);
        next += size;
    } while (next < end && !parser->document->failed);
}

static void convert_to_utf8(struct document *document, struct input *input)
{
    if (!xml_declares_legacy_encoding(&input->buffer))
        return;
    if (!input_read_rest(input, document))
        return;
    struct error fault;
    if (xml_convert_to_utf8(&input->buffer, &fault))
        return;
    input_drop(input, input->buffer.count);
    document_fail(document, input->line, "%s", fault.message);
}

/* Gives expat a declaration in place of the file's, and returns the size of that. If a file that
 * names a DTD is not said to stand alone, expat silently drops the entities that it does not know.
 */
static size_t replace_declaration(struct xml_parser *parser, const struct input *input)
{
    static const char declaration[] = "<?xml version='1.0' standalone='yes'?>\n";
    give_to_expat(parser, declaration, strlen(declaration), false);
    size_t size = xml_declaration_size(&input->buffer);
    int64_t next_line = (int64_t)input->line + count_lines(input->buffer.items, size);
    parser->skipped_lines = next_line - 2; /* To expat, that line is the second. */
    return size;
}

static void parse_file(struct xml_parser *parser, struct input *input)
{
    struct document *document = parser->document;
    parse_buffer(parser, input, replace_declaration(parser, input));
    /* Text that fails is kept, since a pipe cannot be read again to look for the cause. */
    while (!document->failed && !input->ended) {
        input->buffer.count = 0;
        do {
            if (!input_read_more(input, document))
                return;
        } while (!input->ended && input->buffer.count < parser->unfinished_size);
        parse_buffer(parser, input, 0);
    }
}

void parse_xml(struct document *document, struct input *input)
{
    if (!input->is_converted)
        convert_to_utf8(document, input);
    if (document->failed)
        return;
    struct xml_parser parser = {.document = document, .decoder = cell_decoder_new(document)};
    parser.expat = xml_parser_new(&parser);
    XML_SetElementHandler(parser.expat, on_start, on_end);
    XML_SetCharacterDataHandler(parser.expat, on_text);
    XML_SetEntityDeclHandler(parser.expat, on_entity_declaration);
    XML_SetAttlistDeclHandler(parser.expat, on_attribute_declaration);
    parse_file(&parser, input);
    XML_ParserFree(parser.expat);
    free(parser.text.items);
}
