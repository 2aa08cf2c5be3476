#include "load/tree/json_text.h"

#include "platform/search.h"

#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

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

size_t json_text_prepare(struct bytes *text, size_t size, enum json_context *context)
{
    size_t length = unescape_slashes(text->items, size);
    memmove(text->items + length, text->items + size, text->count - size);
    text->count -= size - length;
    return escape_control_characters(text, length, context);
}
