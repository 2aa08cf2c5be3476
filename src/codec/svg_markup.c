#include "codec/svg_markup.h"

#include "base/stated_limits.h"
#include "base/text.h"
#include "files/text/xml.h"

#include <stdlib.h>
#include <string.h>

/* Drawing programs declare entities for styles and namespaces. Once the text is large, they may
 * multiply its size only so many times. */
enum { FREE_EXPANDED_SIZE = 10 * 1000 * 1000, MAX_EXPANSION = 10 };

struct reader {
    struct svg_markup *markup;
    XML_Parser parser;
    struct svg_element *open, *last;
    int depth, nested_entity_count, declared_attribute_count;
    struct error *err;
    bool has_failed;
};

#define STOP(reader, ...) (error_set((reader)->err, __VA_ARGS__), stop(reader))

static void stop(struct reader *reader)
{
    reader->has_failed = true;
    XML_StopParser(reader->parser, XML_FALSE);
}

/* White space is escaped too, since a parser would change it in an attribute. */
static void append_escaped(struct bytes *out, const char *text, size_t length)
{
    static const char *const escapes[256] = {
        ['&'] = "&amp;", ['<'] = "&lt;",   ['>'] = "&gt;",   ['"'] = "&quot;",
        ['\t'] = "&#9;", ['\n'] = "&#10;", ['\r'] = "&#13;",
    };
    size_t done = 0;
    for (size_t i = 0; i < length; i++) {
        const char *escape = escapes[(unsigned char)text[i]];
        if (!escape)
            continue;
        bytes_append(out, text + done, i - done);
        bytes_append_text(out, escape);
        done = i + 1;
    }
    bytes_append(out, text + done, length - done);
}

/* A DTD's default values would be copied into every element, so only the outermost takes them. It
 * may get its namespaces that way. */
static void copy_attributes(struct reader *reader, struct svg_element *element, const char **pairs)
{
    struct arena *arena = &reader->markup->arena;
    int specified = XML_GetSpecifiedAttributeCount(reader->parser);
    for (int i = 0; pairs[i] && (i < specified || !element->parent); i += 2) {
        struct svg_attribute attribute = {arena_string(arena, pairs[i]),
                                          arena_string(arena, pairs[i + 1])};
        ARENA_APPEND(arena, element->attributes, attribute);
    }
}

static void on_start(void *context, const char *name, const char **attributes)
{
    struct reader *reader = context;
    struct svg_markup *markup = reader->markup;
    struct svg_element *element = ARENA_NEW(&markup->arena, struct svg_element);
    element->name = arena_string(&markup->arena, name);
    element->parent = reader->open;
    element->content_start = markup->content.count;
    copy_attributes(reader, element, attributes);
    if (reader->last)
        reader->last->next = element;
    else
        markup->root = element;
    reader->open = reader->last = element;
    reader->depth++;
    if (reader->depth > MAX_SVG_NESTING)
        STOP(reader, "nesting passes the limit of %d levels", MAX_SVG_NESTING);
    if (element->attributes.count > MAX_ATTRIBUTES)
        STOP(reader, "an element passes the limit of %d attributes", MAX_ATTRIBUTES);
}

static void on_end(void *context, const char *name)
{
    struct reader *reader = context;
    bytes_append_text(&reader->markup->content, "</");
    bytes_append_text(&reader->markup->content, name);
    bytes_append_text(&reader->markup->content, ">");
    reader->open = reader->open->parent;
    reader->depth--;
}

static void on_text(void *context, const char *text, int length)
{
    struct reader *reader = context;
    append_escaped(&reader->markup->content, text, (size_t)length);
}

/* Older releases of expat use the stack for each entity inside another, without a limit. */
static void on_entity_declaration(void *context, const char *name, int is_parameter,
                                  const char *value, int length, const char *base,
                                  const char *system_id, const char *public_id,
                                  const char *notation)
{
    (void)name, (void)is_parameter, (void)base, (void)system_id, (void)public_id, (void)notation;
    struct reader *reader = context;
    if (value && memchr(value, '&', (size_t)length))
        reader->nested_entity_count++;
    if (reader->nested_entity_count > MAX_SVG_NESTING)
        STOP(reader, "the entities that use others pass the limit of %d", MAX_SVG_NESTING);
}

/* expat goes through the declared attributes for each element. */
static void on_attribute_declaration(void *context, const char *element, const char *name,
                                     const char *type, const char *default_value, int is_required)
{
    (void)element, (void)name, (void)type, (void)default_value, (void)is_required;
    struct reader *reader = context;
    reader->declared_attribute_count++;
    if (reader->declared_attribute_count > MAX_ATTRIBUTES)
        STOP(reader, "the DTD passes the limit of %d attributes", MAX_ATTRIBUTES);
}

static int on_external_entity(XML_Parser parser, const char *names, const char *base,
                              const char *system_id, const char *public_id)
{
    (void)names, (void)base, (void)public_id;
    struct reader *reader = XML_GetUserData(parser);
    STOP(reader, "an entity stands for the file '%s', and none is opened", system_id);
    return XML_STATUS_ERROR;
}

static bool parse_utf8(struct svg_markup *markup, const struct bytes *text, struct error *err)
{
    struct reader reader = {.markup = markup, .err = err};
    XML_Parser parser = reader.parser = xml_parser_new(&reader);
    XML_SetElementHandler(parser, on_start, on_end);
    XML_SetCharacterDataHandler(parser, on_text);
    XML_SetEntityDeclHandler(parser, on_entity_declaration);
    XML_SetAttlistDeclHandler(parser, on_attribute_declaration);
    XML_SetExternalEntityRefHandler(parser, on_external_entity);
    XML_SetBillionLaughsAttackProtectionActivationThreshold(parser, FREE_EXPANDED_SIZE);
    XML_SetBillionLaughsAttackProtectionMaximumAmplification(parser, MAX_EXPANSION);
    bool is_parsed = XML_Parse(parser, (const char *)text->items, (int)text->count, XML_TRUE);
    if (!is_parsed && !reader.has_failed)
        xml_describe_fault(parser, err);
    if (!is_parsed)
        error_prefix(err, "line %lu", (unsigned long)XML_GetCurrentLineNumber(parser));
    XML_ParserFree(parser);
    return is_parsed;
}

bool svg_markup_parse(struct svg_markup *markup, struct bytes *text, struct error *err)
{
    if (!text->count)
        return FAIL(err, "it is empty");
    if (!xml_convert_to_utf8(text, err))
        return false;
    if (text->count > MAX_SVG_SIZE)
        return FAIL(err, "it passes the limit of %d MiB", MAX_SVG_SIZE >> 20);
    return parse_utf8(markup, text, err);
}

void svg_markup_free(struct svg_markup *markup)
{
    free(markup->content.items);
    arena_free(&markup->arena);
}

static void write_start_tag(const struct svg_element *element, struct bytes *out)
{
    bytes_append_text(out, "<");
    bytes_append_text(out, element->name);
    for (size_t i = 0; i < element->attributes.count; i++) {
        struct svg_attribute attribute = element->attributes.items[i];
        bytes_append_text(out, " ");
        bytes_append_text(out, attribute.name);
        bytes_append_text(out, "=\"");
        append_escaped(out, attribute.value, strlen(attribute.value));
        bytes_append_text(out, "\"");
    }
    bytes_append_text(out, ">");
}

void svg_markup_write(const struct svg_markup *markup, struct bytes *out)
{
    for (const struct svg_element *element = markup->root; element; element = element->next) {
        size_t end = element->next ? element->next->content_start : markup->content.count;
        write_start_tag(element, out);
        bytes_append(out, markup->content.items + element->content_start,
                     end - element->content_start);
    }
}

bool svg_element_is(const struct svg_element *element, const char *name)
{
    return !strcmp(xml_local_name(element->name), name);
}

static bool is_named(struct svg_attribute attribute, const char *name)
{
    return !strcmp(xml_local_name(attribute.name), name) &&
           !xml_is_namespace_declaration(attribute.name);
}

const char *svg_element_get(const struct svg_element *element, const char *name)
{
    for (size_t i = 0; i < element->attributes.count; i++)
        if (is_named(element->attributes.items[i], name))
            return element->attributes.items[i].value;
    return "";
}

void svg_element_remove(struct svg_element *element, const char *name)
{
    size_t kept = 0;
    for (size_t i = 0; i < element->attributes.count; i++)
        if (!is_named(element->attributes.items[i], name))
            element->attributes.items[kept++] = element->attributes.items[i];
    element->attributes.count = kept;
}

void svg_element_set(struct svg_markup *markup, struct svg_element *element, const char *name,
                     const char *value)
{
    for (size_t i = 0; i < element->attributes.count; i++) {
        if (!strcmp(element->attributes.items[i].name, name)) {
            element->attributes.items[i].value = value;
            return;
        }
    }
    ARENA_APPEND(&markup->arena, element->attributes, (struct svg_attribute){name, value});
}
