/* byte_sink.h: where written bytes go: to a file, a stream or memory. Encoders and pages write to a
 * sink and know nothing else of their output. A sink belongs to one thread at a time. */
#pragma once

#include "base/error.h"
#include "base/memory.h"

/* A sink that is all zero keeps everything in `held`. In any sink, the owner frees `held.items`. */
struct byte_sink {
    /* Takes the bytes away. On failure it sets errno. */
    bool (*drain)(void *context, const void *data, size_t size);
    void *context;
    const char *name; /* What messages call the output. */
    struct bytes held;
    int failure; /* The errno of the first write that failed. Nothing is written after that. */
};

/* Writes a block at once, after any text that is held. */
bool sink_write(struct byte_sink *sink, const void *data, size_t size, struct error *err);

/* These three are for text, which is held until there is enough of it. A failure shows in the next
 * sink_write() or sink_flush(). */
void sink_append(struct byte_sink *sink, const void *data, size_t size);
void sink_text(struct byte_sink *sink, const char *text);
void sink_format(struct byte_sink *sink, const char *format, ...) PRINTF_LIKE(2);
/* Writes text from a file or a file's name so that it is one line, and safe on a terminal: control
 * characters and bytes that are not UTF-8 become \xNN. */
void print_escaped(struct byte_sink *out, const char *text);
/* Writes text for HTML or XML: an element's content or a quoted attribute; not for scripts, styles
 * or URLs. Tabs and line ends are kept, as references. Other control characters, and bytes that are
 * not UTF-8, become U+FFFD, since XML has no way to write most of them. */
void markup_print_text(struct byte_sink *out, const char *text);
/* Prints a built-in page as far as `gap`, which it must have, and returns what follows the gap. */
const char *markup_print_up_to(struct byte_sink *out, const char *page, const char *gap);

bool sink_flush(struct byte_sink *sink, struct error *err);
