/* The tag is first found and then copied whole, and its strings are ended in the copy. */
#include "load/tree/plain_tag.h"

#include <string.h>

struct span {
    const char *start, *end;
};

static bool is_letter(char c)
{
    return (unsigned)((c | ('a' - 'A')) - 'a') <= 'z' - 'a';
}

static struct span name_at(const char *start)
{
    const char *end = start;
    while (is_letter(*end))
        end++;
    return (struct span){start, end};
}

static const char *skip_spaces(const char *text)
{
    while (*text == ' ')
        text++;
    return text;
}

/* Reads an equals sign and a quoted value. The start is NULL if they are not there, or not plain.
 */
static struct span value_at(const char *text)
{
    if (text[0] != '=' || (text[1] != '"' && text[1] != '\''))
        return (struct span){0};
    char quote = text[1];
    const char *end = text + 2;
    while ((signed char)*end >= ' ' && *end != quote && *end != '&' && *end != '<')
        end++;
    return (struct span){*end == quote ? text + 2 : NULL, end};
}

static const char *end_string(struct plain_tag *tag, const char *text, struct span span)
{
    tag->strings[span.end - text] = '\0';
    return tag->strings + (span.start - text);
}

static bool repeats_an_attribute(const struct plain_tag *tag)
{
    for (const char *const *later = tag->attributes; *later; later += 2)
        for (const char *const *earlier = tag->attributes; earlier < later; earlier += 2)
            if (**earlier == **later && !strcmp(*earlier, *later))
                return true;
    return false;
}

bool plain_tag_read(const char *text, struct plain_tag *tag)
{
    tag->opens = text[1] != '/';
    struct span name = name_at(tag->opens ? text + 1 : text + 2);
    if (name.start == name.end)
        return false;
    struct span spans[2 * MAX_PLAIN_ATTRIBUTES];
    size_t count = 0;
    const char *next = name.end;
    while (tag->opens && *next == ' ' && count < 2 * (size_t)MAX_PLAIN_ATTRIBUTES) {
        next = skip_spaces(next);
        if (!is_letter(*next))
            break;
        struct span key = name_at(next), value = value_at(key.end);
        if (!value.start)
            return false;
        spans[count++] = key;
        spans[count++] = value;
        next = value.end + 1;
    }
    bool is_empty_element = tag->opens && *next == '/';
    next += is_empty_element;
    tag->closes = is_empty_element || !tag->opens;
    tag->size = (size_t)(next + 1 - text);
    if (*next != '>' || tag->size > MAX_PLAIN_TAG_SIZE)
        return false;
    memcpy(tag->strings, text, tag->size);
    tag->name = end_string(tag, text, name);
    for (size_t i = 0; i < count; i++)
        tag->attributes[i] = end_string(tag, text, spans[i]);
    tag->attributes[count] = NULL;
    return !repeats_an_attribute(tag);
}
