/* svg_markup.h: an SVG as a tree of libxml2's, which can be changed before it is written again.
 * Entities are replaced as it is read, and declarations and comments are left out. */
#pragma once

#include "files/text/xml.h"

#include <stdint.h>

/* It starts zeroed. */
struct svg_markup {
    struct xml_reader reader;
    xmlNode *root;
    int64_t expansion_left; /* It is how many more bytes entities may add. */
    int declared_attribute_count;
};

/* Reads a whole file. The caller frees the markup whatever the result. */
bool svg_markup_parse(struct svg_markup *markup, const unsigned char *text, size_t size,
                      struct error *err);
void svg_markup_free(struct svg_markup *markup);
/* Appends it as UTF-8. */
void svg_markup_write(const struct svg_markup *markup, struct bytes *out);

/* The element that starts next in the document, at any depth, or NULL. */
xmlNode *svg_next_element(xmlNode *element);
/* These three match a name in any namespace. An absent attribute gives "". */
bool svg_element_is(const xmlNode *element, const char *name);
const char *svg_element_get(const xmlNode *element, const char *name);
void svg_element_remove(xmlNode *element, const char *name);
/* Sets the attribute that is in no namespace, to a copy of `value`. */
void svg_element_set(xmlNode *element, const char *name, const char *value);
