/* plain_tag.h: reads the tags that Tiled usually writes, several times as fast as expat does. A
 * plain tag is short, well-formed and all ASCII, and has no reference and no namespace's prefix. */
#pragma once

#include <stdbool.h>
#include <stddef.h>

enum { MAX_PLAIN_TAG_SIZE = 1024, MAX_PLAIN_ATTRIBUTES = 24 };

struct plain_tag {
    size_t size;
    bool opens, closes; /* An empty element's tag does both. */
    const char *name;
    const char *attributes[2 * MAX_PLAIN_ATTRIBUTES + 1]; /* names and values in turn, then NULL */
    char strings[MAX_PLAIN_TAG_SIZE];                     /* that those point into */
};

/* `text` starts with '<' and ends with a NUL. Returns false unless it starts with a whole plain tag
 * on one line. */
bool plain_tag_read(const char *text, struct plain_tag *tag);
