/* Parses JSON with yajl. An object becomes a node named for its key, an array of objects becomes
 * one such node for each, and other members become attributes. */
#include "base/base64.h"
#include "load/tree/cell_decoder.h"
#include "load/tree/parse.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <yajl/yajl_parse.h>

enum json_context {
    BETWEEN_STRINGS,
    IN_STRING,
    AFTER_BACKSLASH,
    AFTER_SLASH,
    IN_LINE_COMMENT,
    IN_BLOCK_COMMENT,
    AFTER_STAR,
};

struct json_parser {
    struct document *document;
    yajl_handle handle;
    struct bytes text;         /* It is the next feed, in the form that yajl reads best. */
    enum json_context context; /* The text ends in this. */
    size_t counted_bytes;      /* The lines of the text have been counted this far. */
    int line;
    struct cell_decoder *decoder;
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
    /* Base64 cells wait here until their layer ends, since the compression may come last. */
    struct arena waiting;
    size_t waiting_count;
};

static int line_at(struct json_parser *parser, size_t place)
{
    if (place > parser->counted_bytes) {
        int64_t count =
            count_lines(parser->text.items + parser->counted_bytes, place - parser->counted_bytes);
        parser->line = (int)min64(parser->line + count, INT32_MAX);
        parser->counted_bytes = place;
    }
    return parser->line;
}

static int current_line(struct json_parser *parser)
{
    size_t consumed = yajl_get_bytes_consumed(parser->handle);
    return line_at(parser, consumed < parser->text.count ? consumed : parser->text.count);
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

static void feed(struct json_parser *parser)
{
    if (yajl_parse(parser->handle, parser->text.items, parser->text.count) != yajl_status_ok)
        fail_with_syntax_error(parser);
    line_at(parser, parser->text.count);
    parser->text.count = 0;
    parser->counted_bytes = 0;
}

static enum json_context context_after(enum json_context context, char c)
{
    switch (context) {
    case BETWEEN_STRINGS:
        if (c == '"')
            return IN_STRING;
        return c == '/' ? AFTER_SLASH : context;
    case IN_STRING:
        if (c == '"')
            return BETWEEN_STRINGS;
        return c == '\\' ? AFTER_BACKSLASH : context;
    case AFTER_BACKSLASH:
        return IN_STRING;
    case AFTER_SLASH:
        return c == '*' ? IN_BLOCK_COMMENT : IN_LINE_COMMENT;
    case IN_LINE_COMMENT:
        return c == '\n' ? BETWEEN_STRINGS : context;
    default:
        if (context == AFTER_STAR && c == '/')
            return BETWEEN_STRINGS;
        return c == '*' ? AFTER_STAR : IN_BLOCK_COMMENT;
    }
}

/* Tiled writes control characters in strings as they are, which yajl refuses. And it escapes the
 * slashes of base64, which would make yajl hold a second copy of a layer's data. */
static void add_character(struct json_parser *parser, char c)
{
    char escape[sizeof "\\u0000"];
    if (parser->context == AFTER_BACKSLASH && c == '/')
        parser->text.count--;
    if (parser->context == IN_STRING && (unsigned char)c < ' ')
        bytes_append(&parser->text, escape, (size_t)snprintf(escape, sizeof escape, "\\u%04x", c));
    else
        LIST_APPEND(parser->text, (unsigned char)c);
    parser->context = context_after(parser->context, c);
}

/* How many characters add_character() need not see. */
static size_t plain_length(enum json_context context, const char *text)
{
    size_t length = context == BETWEEN_STRINGS ? strcspn(text, "\"/") : 0;
    if (context == IN_STRING)
        while ((unsigned char)text[length] >= ' ' && text[length] != '"' && text[length] != '\\')
            length++;
    return length;
}

/* yajl rescans an unfinished string at every feed, so feeds end only between strings. */
static void parse_buffer(struct json_parser *parser, struct input *input)
{
    enum { MIN_FEED_SIZE = 4096 };
    const char *next = input_text(input), *end = next + input->buffer.count;
    while (next < end && !parser->document->failed) {
        size_t length = plain_length(parser->context, next);
        bytes_append(&parser->text, next, length);
        next += length;
        if (next < end)
            add_character(parser, *next++);
        if (parser->context == BETWEEN_STRINGS && parser->text.count >= MIN_FEED_SIZE)
            feed(parser);
    }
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
    struct json_parser parser = {.document = document, .decoder = cell_decoder_new(document)};
    parser.handle = yajl_alloc(&callbacks, NULL, &parser);
    yajl_config(parser.handle, yajl_allow_comments, 1);
    if (input->buffer.count && input->buffer.items[0] == '(') {
        skip_script(document, input);
        yajl_config(parser.handle, yajl_allow_trailing_garbage, 1);
    }
    parser.line = input->line;
    do
        parse_buffer(&parser, input);
    while (input_read_next(input, document));
    if (!document->failed)
        feed(&parser);
    if (!parser.finished)
        document_fail(document, parser.line, "the file is truncated: its JSON does not end");
    if (!document->failed && yajl_complete_parse(parser.handle) != yajl_status_ok)
        fail_with_syntax_error(&parser);
    yajl_free(parser.handle);
    free(parser.text.items);
    free(parser.scalars.items);
    arena_free(&parser.waiting);
}
