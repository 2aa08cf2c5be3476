/* svg_markup.h: an SVG's elements, whose attributes can be changed before it is written again.
 * Entities are replaced as it is read, and declarations and comments are left out. */
#pragma once

#include "base/error.h"
#include "base/memory.h"

struct svg_attribute {
    const char *name, *value;
};

struct svg_element {
    const char *name;
    LIST(struct svg_attribute) attributes;
    struct svg_element *parent;
    struct svg_element *next; /* in the order of the document, at any depth */
    /* Where, in `content`, the text and end tags between its start tag and the next one begin. */
    size_t content_start;
};

/* It starts zeroed. */
struct svg_markup {
    struct svg_element *root;
    struct bytes content;
    struct arena arena;
};

/* Reads a whole file, which it may convert in place. The caller frees the markup whatever the
 * result. */
bool svg_markup_parse(struct svg_markup *markup, struct bytes *text, struct error *err);
void svg_markup_free(struct svg_markup *markup);
/* Appends it as UTF-8. */
void svg_markup_write(const struct svg_markup *markup, struct bytes *out);

/* These three match a name in any namespace. */
bool svg_element_is(const struct svg_element *element, const char *name);
/* An absent attribute gives "". */
const char *svg_element_get(const struct svg_element *element, const char *name);
void svg_element_remove(struct svg_element *element, const char *name);
/* Sets the attribute that is in no namespace. The strings must live as long as the markup. */
void svg_element_set(struct svg_markup *markup, struct svg_element *element, const char *name,
                     const char *value);
