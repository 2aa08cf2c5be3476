/* read_properties.h: what layers, tiles and objects say of themselves for a game's use.
 * An ordinary picture does not depend on it, so none of it can fail a document. */
#pragma once

#include "load/tree/document.h"
#include "map/map.h"

const char *read_class_name(struct document *document, const struct node *owner,
                            const char *fallback);
struct z_level read_level(struct document *document, const struct node *owner,
                          struct z_level fallback);
/* Returns the attribute as a number, or `fallback` if it is not one. */
double read_real_loosely(const struct node *node, const char *name, double fallback);
