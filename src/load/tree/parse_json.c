/* Parses JSON with yajl. An object becomes a node named for its key, an array of objects becomes
 * one such node for each, and other members become attributes. */
#include "base/base64.h"
#include "load/tree/cell_decoder.h"
#include "load/tree/parsers.h"
#include "platform/search.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <yajl/yajl_parse.h>

enum json_context { BETWEEN_STRINGS, IN_STRING, IN_LINE_COMMENT, IN_BLOCK_COMMENT };

struct json_parser {
    struct document *document;
    struct input *input;
    yajl_handle handle;
    enum json_context context; /* It is where the text that was last prepared ended. */
    struct cell_decoder *decoder;
    /* The lines of the current feed have been counted this far. */
    size_t counted_bytes;
    int counted_lines;
    struct level {
        struct node *node; /* For an array, it is the node that holds the array. */
        const char *key;   /* It is the current key, or the array's own. */
        bool is_array;
        int attribute_count;
        struct attribute *array; /* It is to receive the scalars, if details are kept. */
        size_t first_scalar;     /* The array's scalars start here in `scalars`. */
    } levels[2 * MAX_NODE_DEPTH];
    int depth;
    struct bytes scalars; /* It has those of the open arrays, each after a comma. */
    bool in_cells, finished;
    size_t fed_since_value; /* It counts the bytes that yajl was given since the latest value. */
    /* Base64 cells wait here until their layer ends, since the compression may come last. */
    struct arena waiting;
    size_t waiting_count;
};

static int current_line(struct json_parser *parser)
{
    size_t consumed = (size_t)min64((int64_t)yajl_get_bytes_consumed(parser->handle),
                                    (int64_t)parser->input->buffer.count);
    if (consumed > parser->counted_bytes) {
        parser->counted_lines += count_lines(parser->input->buffer.items + parser->counted_bytes,
                                             consumed - parser->counted_bytes);
        parser->counted_bytes = consumed;
    }
    return (int)min64((int64_t)parser->input->line + parser->counted_lines, INT32_MAX);
}

static struct level *innermost(struct json_parser *parser)
{
    return &parser->levels[parser->depth - 1];
}

static bool is_layer(const struct node *node)
{
    return node_is(node, "layers") && (!node->parent->parent || is_layer(node->parent));
}

/* The layer whose cells the coming value holds, or NULL if it holds none. */
static struct node *owner_of_coming_cells(struct json_parser *parser)
{
    struct level *level = innermost(parser);
    if (level->is_array || strcmp(level->key, "data") != 0)
        return NULL;
    struct node *layer = node_is(level->node, "chunks") ? level->node->parent : level->node;
    return is_layer(layer) ? layer : NULL;
}

static struct node *add_data_node(struct json_parser *parser)
{
    return node_new(parser->document, innermost(parser)->node, "data", current_line(parser));
}

/* Until it is decoded, the node's text is the bytes and its cell count is their number. */
static void hold_base64(struct json_parser *parser, struct node *layer, const char *text,
                        size_t length)
{
    struct node *data = add_data_node(parser);
    unsigned char *bytes = arena_allocate(&parser->waiting, base64_room(length), 1);
    struct error fault;
    if (!base64_decode(&(struct base64){0}, text, length, bytes, &data->cell_count, &fault))
        fail_in_layer(parser->document, layer, data->line, "%s", fault.message);
    data->text = (const char *)bytes;
    parser->waiting_count++;
}

static void decode_held_base64(struct json_parser *parser, struct node *layer, struct node *holder)
{
    FOR_EACH_CHILD (data, holder, "data") {
        if (!data->text)
            continue;
        size_t size = data->cell_count;
        data->cell_count = 0;
        if (strcmp(node_string(layer, "encoding", ""), "base64") != 0)
            node_set(parser->document, layer, "encoding", "base64");
        cell_decoder_begin(parser->decoder, layer, data, holder, layer);
        cell_decoder_add_bytes(parser->decoder, (const unsigned char *)data->text, size);
        cell_decoder_end(parser->decoder);
        data->text = NULL;
        parser->waiting_count--;
        if (!parser->waiting_count)
            arena_free(&parser->waiting);
    }
}

static struct attribute *add_attribute(struct json_parser *parser, const char *value,
                                       enum json_type type)
{
    struct level *level = innermost(parser);
    struct attribute *attribute = node_set(parser->document, level->node, level->key, value);
    attribute->json_type = type;
    if (parser->document->keeps_details)
        attribute->line = current_line(parser);
    level->attribute_count++;
    /* Attributes are searched one by one, so their number has a limit. */
    if (level->attribute_count > MAX_ATTRIBUTES)
        document_fail(parser->document, level->node->line,
                      "an element passes the limit of %d attributes", MAX_ATTRIBUTES);
    return attribute;
}

static void add_list_item(struct json_parser *parser, const char *text)
{
    struct level *level = innermost(parser);
    node_new(parser->document, level->node, level->key, level->node->line)->text = text;
}

static void keep_scalar(struct json_parser *parser, const char *text, size_t length)
{
    bytes_append(&parser->scalars, ",", 1);
    bytes_append(&parser->scalars, text, length);
}

static void give_scalars_to_array(struct json_parser *parser, const struct level *level)
{
    struct bytes *scalars = &parser->scalars;
    if (!level->array || scalars->count == level->first_scalar)
        return;
    struct arena *arena = &parser->document->arena;
    size_t start = level->first_scalar + strlen(",");
    const char *list =
        arena_substring(arena, (const char *)scalars->items + start, scalars->count - start);
    level->array->value = arena_format(arena, "[%s]", list);
    scalars->count = level->first_scalar;
}

static int add_scalar(struct json_parser *parser, const char *text, size_t length,
                      enum json_type type)
{
    struct document *document = parser->document;
    struct level *level = innermost(parser);
    parser->fed_since_value = 0;
    if (parser->in_cells)
        cell_decoder_add_gid(parser->decoder, text, length);
    else if (!level->is_array)
        add_attribute(parser, arena_substring(&document->arena, text, length), type);
    else if (document->keeps_list_items)
        add_list_item(parser, arena_substring(&document->arena, text, length));
    else if (level->array)
        keep_scalar(parser, text, length);
    return !document->failed;
}

static int on_number(void *data, const char *text, size_t length)
{
    return add_scalar(data, text, length, JSON_NUMBER);
}

static int on_string(void *data, const unsigned char *text, size_t length)
{
    struct json_parser *parser = data;
    struct node *layer = owner_of_coming_cells(parser);
    if (!layer)
        return add_scalar(parser, (const char *)text, length, JSON_STRING);
    parser->fed_since_value = 0;
    if (parser->document->skips_cells)
        add_data_node(parser);
    else
        hold_base64(parser, layer, (const char *)text, length);
    return !parser->document->failed;
}

static int on_boolean(void *data, int value)
{
    struct json_parser *parser = data;
    const char *word = value ? "true" : "false", *digit = value ? "1" : "0";
    const char *text = parser->in_cells ? word : digit;
    return add_scalar(parser, text, strlen(text), JSON_BOOLEAN);
}

static int on_null(void *data)
{
    const struct json_parser *parser = data;
    return parser->in_cells ? add_scalar(data, "null", 4, JSON_STRING) : true;
}

static int on_key(void *data, const unsigned char *key, size_t length)
{
    struct json_parser *parser = data;
    innermost(parser)->key = arena_substring(&parser->document->arena, (const char *)key, length);
    return true;
}

static int enter(struct json_parser *parser, struct level level)
{
    if (parser->depth == (int)COUNT_OF(parser->levels))
        document_fail(parser->document, current_line(parser),
                      "nesting passes the limit of %d levels", MAX_NESTING);
    else if (parser->in_cells)
        document_fail(parser->document, current_line(parser),
                      "a layer's data must be one flat list of numbers");
    else
        parser->levels[parser->depth++] = level;
    return !parser->document->failed;
}

static int on_object_start(void *data)
{
    struct json_parser *parser = data;
    struct level outer = parser->depth ? *innermost(parser) : (struct level){.key = ""};
    struct node *node = node_new(parser->document, outer.node, outer.key, current_line(parser));
    node->in_array = outer.is_array;
    if (!parser->depth)
        parser->document->root = node;
    return enter(parser, (struct level){.node = node, .key = ""});
}

static int on_object_end(void *data)
{
    struct json_parser *parser = data;
    struct node *node = innermost(parser)->node;
    parser->depth--;
    if (parser->waiting_count && is_layer(node)) {
        decode_held_base64(parser, node, node);
        FOR_EACH_CHILD (chunk, node, "chunks")
            decode_held_base64(parser, node, chunk);
    }
    parser->finished = !parser->depth;
    return !parser->document->failed;
}

static int on_array_start(void *data)
{
    struct json_parser *parser = data;
    struct level outer = *innermost(parser);
    struct node *layer = owner_of_coming_cells(parser);
    struct level inner = {.node = outer.node,
                          .key = outer.key,
                          .is_array = true,
                          .first_scalar = parser->scalars.count};
    if (layer)
        cell_decoder_begin(parser->decoder, layer, add_data_node(parser), NULL, NULL);
    else if (!outer.is_array)
        inner.array = add_attribute(parser, "[]", JSON_ARRAY); /* Even an empty one then shows. */
    if (!parser->document->keeps_details)
        inner.array = NULL;
    int go_on = enter(parser, inner);
    parser->in_cells = layer;
    return go_on;
}

static int on_array_end(void *data)
{
    struct json_parser *parser = data;
    if (parser->in_cells)
        cell_decoder_end(parser->decoder);
    give_scalars_to_array(parser, innermost(parser));
    parser->in_cells = false;
    parser->depth--;
    return !parser->document->failed;
}

static void fail_with_syntax_error(struct json_parser *parser)
{
    char *message = (char *)yajl_get_error(parser->handle, 0, NULL, 0);
    document_fail(parser->document, current_line(parser), "malformed JSON: %.*s",
                  (int)strcspn(message, "\n"), message);
    yajl_free_error(parser->handle, (unsigned char *)message);
}

/* Turns "\/" into "/" and returns the new length. Tiled escapes the slashes of base64, and yajl
 * would hold a second copy of a layer's data to undo that. */
static size_t unescape_slashes(unsigned char *text, size_t length)
{
    unsigned char *out = memchr(text, '\\', length);
    if (!out)
        return length;
    for (const unsigned char *in = out, *end = text + length; in < end; in++) {
        if (*in == '\\' && in + 1 < end) {
            in++;
            if (*in != '/')
                *out++ = '\\';
        }
        *out++ = *in;
    }
    return (size_t)(out - text);
}

/* Whether `place` follows an odd number of backslashes. */
static bool is_escaped(const unsigned char *start, const unsigned char *place)
{
    const unsigned char *first = place;
    while (first > start && first[-1] == '\\')
        first--;
    return (place - first) % 2;
}

static const unsigned char *skip_to_string_or_comment(const unsigned char *next,
                                                      const unsigned char *end,
                                                      enum json_context *context)
{
    /* Many comments in a row must not each cost a search to the end. */
    enum { MAX_SEARCH = 1024 };
    const unsigned char *stop = end - next > MAX_SEARCH ? next + MAX_SEARCH : end;
    const unsigned char *quote = memchr(next, '"', (size_t)(stop - next));
    const unsigned char *slash = memchr(next, '/', (size_t)((quote ? quote : stop) - next));
    if (slash && slash + 1 < end) {
        *context = slash[1] == '*' ? IN_BLOCK_COMMENT : IN_LINE_COMMENT;
        return slash + 2;
    }
    if (!quote)
        return stop;
    *context = IN_STRING;
    return quote + 1;
}

/* Returns where the context that holds at `next` ends, or else `end`, and moves on to the next. */
static const unsigned char *skip_context(const unsigned char *next, const unsigned char *end,
                                         enum json_context *context)
{
    if (*context == BETWEEN_STRINGS)
        return skip_to_string_or_comment(next, end, context);
    const unsigned char *last;
    if (*context == IN_BLOCK_COMMENT) {
        last = find_bytes(next, (size_t)(end - next), "*/", 2);
        last = last ? last + 1 : NULL;
    } else if (*context == IN_LINE_COMMENT) {
        last = memchr(next, '\n', (size_t)(end - next));
    } else {
        last = memchr(next, '"', (size_t)(end - next));
        while (last && is_escaped(next, last))
            last = memchr(last + 1, '"', (size_t)(end - last - 1));
    }
    if (!last)
        return end;
    *context = BETWEEN_STRINGS;
    return last + 1;
}

/* It has no early exit, so that the compiler can use vectors. */
static bool has_control_character(const unsigned char *next, const unsigned char *end)
{
    unsigned char lowest = ' ';
    for (; next < end; next++)
        lowest = *next < lowest ? *next : lowest;
    return lowest < ' ';
}

static void append_escaped(struct bytes *out, const unsigned char *next, const unsigned char *end)
{
    for (; next < end; next++) {
        char escape[sizeof "\\u0000"];
        if (*next >= ' ')
            LIST_APPEND(*out, *next);
        else
            bytes_append(out, escape, (size_t)snprintf(escape, sizeof escape, "\\u%04x", *next));
    }
}

/* Tiled writes and reads control characters in strings as they are, which yajl refuses. */
static size_t escape_control_characters(struct bytes *text, size_t size, enum json_context *context)
{
    const unsigned char *copied = text->items, *end = text->items + size;
    struct bytes out = {0};
    for (const unsigned char *next = text->items; next < end;) {
        const unsigned char *start = next;
        bool is_string = *context == IN_STRING;
        next = skip_context(start, end, context);
        if (is_string && has_control_character(start, next)) {
            bytes_append(&out, copied, (size_t)(start - copied));
            append_escaped(&out, start, next);
            copied = next;
        }
    }
    if (!out.items)
        return size;
    size_t rest = text->count - size;
    bytes_append(&out, copied, (size_t)(end - copied) + rest);
    free(text->items);
    *text = out;
    return out.count - rest;
}

/* Rewrites the first `size` bytes of `text` into the form that yajl reads best, and returns their
 * new size. They must end at a comma, or at the end of the file. */
static size_t prepare_text(struct bytes *text, size_t size, enum json_context *context)
{
    size_t length = unescape_slashes(text->items, size);
    memmove(text->items + length, text->items + size, text->count - size);
    text->count -= size - length;
    return escape_control_characters(text, length, context);
}

/* yajl rescans an unfinished string at every feed, so feeds end at commas, of which base64 has
 * none. For a string that has commas, they are at least `least` bytes, which doubles.
 * Returns how much of the buffer to feed. */
static size_t read_to_comma(struct input *input, struct document *document, size_t least)
{
    while (!input->ended && input->buffer.count < least)
        if (!input_read_more(input, document))
            return 0;
    for (size_t searched = 0; !input->ended;) {
        const unsigned char *start = input->buffer.items;
        for (size_t end = input->buffer.count; end > searched; end--)
            if (start[end - 1] == ',')
                return end;
        searched = input->buffer.count;
        if (!input_read_more(input, document))
            break;
    }
    return input->buffer.count;
}

static void feed(struct json_parser *parser, size_t size)
{
    struct bytes *buffer = &parser->input->buffer;
    size_t length = prepare_text(buffer, size, &parser->context);
    parser->fed_since_value += length;
    if (yajl_parse(parser->handle, buffer->items, length) != yajl_status_ok) {
        fail_with_syntax_error(parser);
        return;
    }
    input_drop(parser->input, length);
    parser->counted_bytes = 0;
    parser->counted_lines = 0;
}

/* Tiled's JavaScript export is a call whose last argument is the map. */
static void skip_script(struct document *document, struct input *input)
{
    unsigned char previous = 0;
    for (size_t i = 0; i < input->buffer.count; i++) {
        unsigned char c = input->buffer.items[i];
        if (c == '{' && previous == ',') {
            input_drop(input, i);
            return;
        }
        if (c > ' ')
            previous = c;
    }
    document_fail(document, 0, "not a map that Tiled exported as JavaScript");
}

void parse_json(struct document *document, struct input *input)
{
    static const yajl_callbacks callbacks = {
        .yajl_null = on_null,
        .yajl_boolean = on_boolean,
        .yajl_number = on_number,
        .yajl_string = on_string,
        .yajl_start_map = on_object_start,
        .yajl_map_key = on_key,
        .yajl_end_map = on_object_end,
        .yajl_start_array = on_array_start,
        .yajl_end_array = on_array_end,
    };
    struct json_parser parser = {
        .document = document, .input = input, .decoder = cell_decoder_new(document)};
    parser.handle = yajl_alloc(&callbacks, NULL, &parser);
    yajl_config(parser.handle, yajl_allow_comments, 1);
    if (input->buffer.count && input->buffer.items[0] == '(') {
        skip_script(document, input);
        yajl_config(parser.handle, yajl_allow_trailing_garbage, 1);
    }
    while (!document->failed && (input->buffer.count || !input->ended))
        feed(&parser, read_to_comma(input, document, parser.fed_since_value));
    if (!parser.finished)
        document_fail(document, input->line, "the file is truncated: its JSON does not end");
    if (!document->failed && yajl_complete_parse(parser.handle) != yajl_status_ok)
        fail_with_syntax_error(&parser);
    yajl_free(parser.handle);
    free(parser.scalars.items);
    arena_free(&parser.waiting);
}
