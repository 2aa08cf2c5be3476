#include "files/byte_sink.h"

#include "base/character.h"

#include <errno.h>
#include <string.h>

enum { MAX_HELD_SIZE = 64 * 1024 };

static void drain(struct byte_sink *sink, const void *data, size_t size)
{
    if (!size || sink->failure)
        return;
    if (!sink->drain(sink->context, data, size))
        sink->failure = errno;
}

static void drain_held(struct byte_sink *sink, size_t size_to_keep)
{
    if (!sink->drain || sink->held.count <= size_to_keep)
        return;
    drain(sink, sink->held.items, sink->held.count);
    sink->held.count = 0;
}

void print_escaped(struct byte_sink *out, const char *text)
{
    for (const char *end = text + strlen(text); text < end;) {
        struct character character = character_at(text, (size_t)(end - text));
        if (character.is_valid && !character.is_control) {
            sink_append(out, text, character.size);
            text += character.size;
        } else {
            sink_format(out, "\\x%02x", (unsigned char)*text);
            text++;
        }
    }
}

bool sink_flush(struct byte_sink *sink, struct error *err)
{
    drain_held(sink, 0);
    if (sink->failure)
        return FAIL(err, "%s: cannot write: %s", sink->name, strerror(sink->failure));
    return true;
}

bool sink_write(struct byte_sink *sink, const void *data, size_t size, struct error *err)
{
    drain_held(sink, 0);
    if (sink->drain)
        drain(sink, data, size);
    else
        bytes_append(&sink->held, data, size);
    return sink_flush(sink, err);
}

void sink_append(struct byte_sink *sink, const void *data, size_t size)
{
    bytes_append(&sink->held, data, size);
    drain_held(sink, MAX_HELD_SIZE);
}

void sink_text(struct byte_sink *sink, const char *text)
{
    sink_append(sink, text, strlen(text));
}

void sink_format(struct byte_sink *sink, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    bytes_append_formatted(&sink->held, format, arguments);
    va_end(arguments);
    drain_held(sink, MAX_HELD_SIZE);
}

void markup_print_text(struct byte_sink *out, const char *text)
{
    for (const char *end = text + strlen(text); text < end;) {
        struct character character = character_at(text, (size_t)(end - text));
        bool is_barred_from_xml = character.code == 0xfffe || character.code == 0xffff;
        if (strchr("<>&\"'\t\n\r", *text))
            sink_format(out, "&#%d;", *text);
        else if (!character.is_valid || character.is_control || is_barred_from_xml)
            sink_text(out, REPLACEMENT_CHARACTER);
        else
            sink_append(out, text, character.size);
        text += character.size;
    }
}

const char *markup_print_up_to(struct byte_sink *out, const char *page, const char *gap)
{
    const char *place = strstr(page, gap);
    sink_append(out, page, (size_t)(place - page));
    return place + strlen(gap);
}
