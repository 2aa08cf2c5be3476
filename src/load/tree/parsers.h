/* parsers.h: what parse.c shares with the XML and JSON parsers. It is private to this folder. */
#pragma once

#include "base/stated_limits.h"
#include "load/tree/input.h"

/* Room for the deepest groups and for what lies inside them. */
enum { MAX_NODE_DEPTH = MAX_NESTING + 8 };

void parse_xml(struct document *document, struct input *input);
void parse_json(struct document *document, struct input *input);
/* Rewrites the tree of a JSON file with the names and nesting of TMX. */
void reshape_json(struct document *document);
