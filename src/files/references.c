/* Both formats are read as a series of pairs: key="value" in XML, and "key": "value" in JSON. Each
 * pair is found from its separator, so damage to one does not spread to the next. */
#include "files/references.h"

#include "base/gzip.h"
#include "base/names.h"
#include "base/stated_limits.h"
#include "base/text.h"
#include "files/file_source.h"
#include "files/path.h"
#include "files/text/utf16.h"
#include "files/text/xml.h"
#include "platform/search.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>
#include <yajl/yajl_tree.h>

enum {
    READ_SIZE = 128 * 1024,
    SNIFF_SIZE = 4096,
    MAX_KEY = 64,          /* with the space between it and its separator */
    MAX_VALUE = 32 * 1024, /* the longest path, with every character escaped */
};

struct span {
    const char *start; /* It is NULL if there is none */
    size_t length;
};

struct reader {
    struct arena *arena;
    struct references found;
    const char *declaration; /* of XML, which may name its encoding */
    /* A property's type may come before or after its value. */
    bool is_file_property;
    const char *property_value;
    bool property_is_json;
    /* JSON does not give the types of a class's members, so any of them may be a file. */
    int64_t depth_in_class;
    /* Tiled sorts JSON's keys, so a tileset that is cut short may have only these two. */
    bool has_columns, has_image;
};

bool has_tiled_extension(const char *path)
{
    static const char *const extensions[] = {"tmx", "tmj", "tsx",   "tsj",
                                             "tx",  "tj",  "world", "tiled-project"};
    return name_is_among(path_extension(path), extensions, COUNT_OF(extensions));
}

bool has_generic_extension(const char *path)
{
    static const char *const extensions[] = {"json", "xml", "js"};
    return name_is_among(path_extension(path), extensions, COUNT_OF(extensions));
}

bool may_be_tiled_file(const char *path)
{
    return has_tiled_extension(path) || has_generic_extension(path);
}

static bool span_is(struct span span, const char *word)
{
    return span.length == strlen(word) && !memcmp(span.start, word, span.length);
}

static bool span_is_among(struct span span, const char *const *words)
{
    for (; *words; words++)
        if (span_is(span, *words))
            return true;
    return false;
}

static void add_name(struct reader *reader, const char *name)
{
    if (name && name[0])
        ARENA_APPEND(reader->arena, reader->found.names, arena_string(reader->arena, name));
}

static bool is_plain_xml(const char *text)
{
    for (; *text; text++)
        if (*text == '&' || *text < ' ' || *text > '~')
            return false;
    return true;
}

static void add_first_attribute(void *reader, const char *element, const char **attributes)
{
    (void)element;
    add_name(reader, attributes[1]);
}

static void add_decoded_xml(struct reader *reader, const char *quoted)
{
    struct bytes text = {0};
    bytes_append_text(&text,
                      arena_format(reader->arena, "%s<a b=%s/>", reader->declaration, quoted));
    struct error ignored;
    if (xml_convert_to_utf8(&text, &ignored)) {
        XML_Parser parser = xml_parser_new(reader);
        XML_SetStartElementHandler(parser, add_first_attribute);
        XML_Parse(parser, (const char *)text.items, (int)text.count, XML_TRUE);
        XML_ParserFree(parser);
    }
    free(text.items);
}

static void add_decoded_json(struct reader *reader, const char *quoted)
{
    yajl_val name = yajl_tree_parse(quoted, NULL, 0);
    add_name(reader, YAJL_GET_STRING(name));
    yajl_tree_free(name);
}

/* It counts as it stands too, since a hand may have left an ampersand or backslash unescaped. */
static void add_quoted(struct reader *reader, const char *quoted, bool is_json)
{
    add_name(reader, arena_substring(reader->arena, quoted + 1, strlen(quoted) - 2));
    if (is_json && strchr(quoted, '\\'))
        add_decoded_json(reader, quoted);
    if (!is_json && !is_plain_xml(quoted))
        add_decoded_xml(reader, quoted);
}

static void end_property(struct reader *reader)
{
    if (reader->is_file_property && reader->property_value)
        add_quoted(reader, reader->property_value, reader->property_is_json);
    reader->is_file_property = false;
    reader->property_value = NULL;
}

static struct span key_before(const char *start, const char *separator)
{
    const char *end = separator;
    while (end > start && (isspace((unsigned char)end[-1]) || end[-1] == '"'))
        end--;
    const char *key = end;
    while (key > start && (isalnum((unsigned char)key[-1]) || key[-1] == '_'))
        key--;
    return (struct span){key, (size_t)(end - key)};
}

/* The string at `start`, with its quotes. There is none if it runs into the next tag or line. */
static struct span quoted_at(const char *start, bool is_json)
{
    char quote = *start;
    if (quote != '"' && (is_json || quote != '\''))
        return (struct span){0};
    for (const char *c = start + 1; *c && *c != (is_json ? '\n' : '<'); c++) {
        if (*c == quote)
            return (struct span){start, (size_t)(c + 1 - start)};
        if (c - start > MAX_VALUE)
            break;
        if (is_json && *c == '\\' && c[1])
            c++;
    }
    return (struct span){0};
}

static void take_string(struct reader *reader, struct span key, struct span value, bool is_json)
{
    static const char *const path_keys[] = {"source",   "image", "template",
                                            "fileName", "href",  NULL};
    static const char *const tiled_types[] = {"map",   "tileset",   "template",
                                              "world", "tilelayer", NULL};
    struct span inner = {value.start + 1, value.length - 2};
    if (reader->depth_in_class || span_is_among(key, path_keys)) {
        add_quoted(reader, arena_substring(reader->arena, value.start, value.length), is_json);
    } else if (span_is(key, "type")) {
        reader->is_file_property |= span_is(inner, "file");
        reader->found.is_tiled_file |= span_is_among(inner, tiled_types);
    } else if (span_is(key, "value")) {
        reader->property_value = arena_substring(reader->arena, value.start, value.length);
        reader->property_is_json = is_json;
    }
}

/* Returns where to go on. */
static const char *take_pair(struct reader *reader, const char *start, const char *separator)
{
    static const char *const tiled_keys[] = {"tilewidth", "tileheight",       "tiledversion",
                                             "firstgid",  "compressionlevel", "imageheight",
                                             "gid",       "nextobjectid",     NULL};
    bool is_json = *separator == ':';
    struct span key = key_before(start, separator);
    reader->found.is_tiled_file |= span_is_among(key, tiled_keys);
    reader->has_columns |= span_is(key, "columns");
    reader->has_image |= span_is(key, "image");
    const char *next = separator + 1 + strspn(separator + 1, " \t\r\n");
    /* Old versions keep all properties as the members of one object. */
    bool holds_members = span_is(key, "value") || span_is(key, "properties");
    if (*next == '{' && holds_members) {
        reader->depth_in_class++;
        return next + 1;
    }
    struct span value = quoted_at(next, is_json);
    if (!value.start)
        return next;
    take_string(reader, key, value, is_json);
    return next + value.length;
}

/* Takes what starts from `next` up to `end`, and returns where it stopped. The text has a NUL after
 * it. */
static const char *take_pairs(struct reader *reader, const char *start, const char *next,
                              const char *end)
{
    for (;;) {
        next += strcspn(next, "=:<{}");
        if (next >= end)
            return next;
        if (*next == '=' || *next == ':') {
            next = take_pair(reader, start, next);
            continue;
        }
        end_property(reader);
        reader->found.is_svg |= !strncmp(next, "<svg", 4);
        if (reader->depth_in_class)
            reader->depth_in_class += (*next == '{') - (*next == '}');
        next++;
    }
}

/* Returns false once there is no more. */
static bool read_more(struct byte_source *source, struct bytes *text)
{
    struct error ignored;
    bool ended;
    bool is_read = byte_source_read(source, READ_SIZE, text, &ended, &ignored);
    return is_read && !ended;
}

static void read_text(struct reader *reader, struct byte_source *source)
{
    struct bytes text = {0};
    bool has_more = read_more(source, &text);
    const unsigned char *first = text.items;
    /* Not even UTF-16 has three zero bytes together, so this is no text, and may be of any size. */
    if (find_bytes(first, text.count < SNIFF_SIZE ? text.count : SNIFF_SIZE, "\0\0\0", 3)) {
        free(text.items);
        return;
    }
    if (text_is_utf16(&text)) {
        while (has_more)
            has_more = read_more(source, &text);
        text_convert_from_utf16(&text);
    } else {
        reader->declaration =
            arena_substring(reader->arena, (const char *)first, xml_declaration_size(&text));
    }
    /* Between reads the buffer keeps a key's length behind, and a value's length ahead. */
    for (size_t done = 0;; has_more = read_more(source, &text)) {
        LIST_RESERVE(text, 1);
        text.items[text.count] = 0;
        const char *start = (const char *)text.items;
        size_t end = has_more ? text.count - MAX_VALUE : text.count;
        done = (size_t)(take_pairs(reader, start, start + done, start + end) - start);
        if (!has_more)
            break;
        text.count -= done - MAX_KEY;
        memmove(text.items, text.items + done - MAX_KEY, text.count);
        done = MAX_KEY;
    }
    end_property(reader);
    free(text.items);
}

/* An SVG may be compressed. Returns NULL if the file cannot be read. */
static struct byte_source *open_text(const char *path)
{
    struct error ignored;
    struct byte_source *source = file_open(&disk_files, path, &ignored);
    unsigned char start[2] = {0};
    if (source)
        byte_source_read_at(source, 0, start, sizeof start);
    if (!is_gzip(start, sizeof start) || file_size(&disk_files, path) > MAX_INFLATED_SVG)
        return source;
    struct bytes packed = {0};
    struct bytes text = {0};
    byte_source_read_all(source, &packed, &ignored);
    byte_source_close(source);
    if (gzip_inflate(packed.items, packed.count, MAX_INFLATED_SVG, &text) != GZIP_INFLATED)
        text.count = 0;
    free(packed.items);
    return byte_source_of_bytes(text);
}

struct references references_read(struct arena *arena, const char *path)
{
    struct reader reader = {.arena = arena, .declaration = ""};
    reader.found.is_tiled_file = has_tiled_extension(path);
    struct byte_source *source = open_text(path);
    if (source) {
        read_text(&reader, source);
        byte_source_close(source);
    }
    /* Those two keys are common, in web pages for one, so the extension must fit too. */
    if (reader.has_columns && reader.has_image && may_be_tiled_file(path))
        reader.found.is_tiled_file = true;
    return reader.found;
}
