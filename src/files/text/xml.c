#include "files/text/xml.h"

#include "base/character.h"
#include "base/text.h"
#include "files/text/utf16.h"
#include "platform/search.h"

#include <ctype.h>
#include <string.h>
#include <strings.h>

enum { MAX_ENCODING_NAME = 64, QUOTED_EACH_SIDE = 24 };

size_t xml_declaration_size(const struct bytes *text)
{
    static const char start[] = "<?xml";
    size_t length = sizeof start - 1;
    if (text->count <= length || memcmp(text->items, start, length) != 0 ||
        !isspace(text->items[length]))
        return 0;
    const unsigned char *end = memchr(text->items, '>', text->count);
    return end && end[-1] == '?' ? (size_t)(end + 1 - text->items) : 0;
}

/* These labels are in use, and Tiled takes them, but iconv knows the encodings by other names. */
static const char *usual_name(const char *label)
{
    static const char *const aliases[][2] = {
        {"UTF8", "UTF-8"},         {"UTF_8", "UTF-8"},
        {"Latin-1", "ISO-8859-1"}, {"ISO-Latin-1", "ISO-8859-1"},
        {"windows-949", "CP949"},  {"ks_c_5601-1987", "CP949"},
        {"x-sjis", "CP932"},       {"x-mac-roman", "MACINTOSH"},
    };
    for (size_t i = 0; i < COUNT_OF(aliases); i++)
        if (!strcasecmp(label, aliases[i][0]))
            return aliases[i][1];
    return label;
}

/* A declaration that can be read as ASCII is not in UTF-16, whatever it says. Programs on .NET
 * often write that label on UTF-8. */
static bool find_legacy_encoding(const struct bytes *start, char name[MAX_ENCODING_NAME])
{
    static const char key[] = "encoding";
    const char *next = find_bytes(start->items, xml_declaration_size(start), key, strlen(key));
    if (!next)
        return false;
    next += strlen(key);
    next += strspn(next, "= \t\r\n\"'");
    size_t length = strcspn(next, "\"'?");
    if (length >= MAX_ENCODING_NAME)
        length = MAX_ENCODING_NAME - 1;
    memcpy(name, next, length);
    name[length] = '\0';
    bool is_unicode = !strcasecmp(usual_name(name), "UTF-8") || !strcasecmp(name, "UTF-16");
    return length && !is_unicode;
}

bool xml_declares_legacy_encoding(const struct bytes *start)
{
    char name[MAX_ENCODING_NAME];
    return find_legacy_encoding(start, name);
}

bool xml_convert_to_utf8(struct bytes *text, struct error *err)
{
    if (text_is_utf16(text))
        return text_convert_from_utf16(text) || FAIL(err, "the text is not valid UTF-16");
    size_t mark_size = byte_order_mark_size(text->items, text->count);
    if (mark_size) {
        text->count -= mark_size;
        memmove(text->items, text->items + mark_size, text->count);
    }
    char name[MAX_ENCODING_NAME];
    return !find_legacy_encoding(text, name) || text_convert_from(text, usual_name(name), err);
}

XML_Parser xml_parser_new(void *context)
{
    XML_Parser parser = XML_ParserCreate("UTF-8");
    if (!parser)
        memory_exhausted();
    XML_SetUserData(parser, context);
    return parser;
}

static bool ends_line(char c)
{
    return c == '\n' || c == '\r' || !c;
}

void xml_describe_fault(XML_Parser parser, struct error *err)
{
    enum XML_Error code = XML_GetErrorCode(parser);
    if (code == XML_ERROR_NO_MEMORY)
        memory_exhausted();
    bool is_bad_token = code == XML_ERROR_INVALID_TOKEN;
    error_set(err, "%s", is_bad_token ? "unexpected character" : XML_ErrorString(code));
    int place, size;
    const char *text = XML_GetInputContext(parser, &place, &size);
    if (!text || place >= size)
        return;
    if (is_bad_token && !character_at(text + place, (size_t)(size - place)).is_valid)
        error_set(err, "the text is not UTF-8, and declares no other encoding");
    int start = place, end = place;
    while (start > 0 && place - start < QUOTED_EACH_SIDE && !ends_line(text[start - 1]))
        start--;
    while (end < size && end - place < QUOTED_EACH_SIDE && !ends_line(text[end]))
        end++;
    if (end > start)
        error_append(err, ", near '%.*s'", end - start, text + start);
}

const char *xml_local_name(const char *name)
{
    const char *colon = strchr(name, ':');
    return colon ? colon + 1 : name;
}

bool xml_is_namespace_declaration(const char *attribute_name)
{
    if (attribute_name[0] != 'x' || attribute_name[1] != 'm')
        return false;
    return !strcmp(attribute_name, "xmlns") || text_starts_with(attribute_name, "xmlns:");
}
