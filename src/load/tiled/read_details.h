/* read_details.h: turns an element into its details. None of it can fail a document. */
#pragma once

#include "load/tree/document.h"
#include "map/details.h"

/* Returns NULL unless the document keeps details. The element's layers, objects, tilesets and
 * tiles are left to their own readers. */
struct details *read_details(struct document *document, const struct node *node);
/* Gives `tileset` the details of its tiles, if the document keeps details. */
void read_tile_details(struct document *document, const struct node *node, struct tileset *tileset);
