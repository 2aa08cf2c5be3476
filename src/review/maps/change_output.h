/* change_output.h: the changes of a map, in words and as JSON. */
#pragma once

#include "files/json_writer.h"
#include "review/maps/map_changes.h"

/* One line for each change, with only the first few cells of each layer. The attributes come last.
 * The lines have no ends, are not escaped, and belong to `arena`. */
string_list map_changes_lines(struct arena *arena, const struct map_changes *changes);
/* Whether it is of the kind that editors make on their own, such as a new id. */
bool change_is_bookkeeping(const struct attribute_change *change);

/* Adds "cells", "objects", "layers" and "attributes" to the open object. */
void map_changes_write_json(const struct map_changes *changes, struct json_writer *json);
/* These add to the open object the members of one item of those lists. */
void place_write_json(struct place place, struct json_writer *json);
void change_write_json(const struct change *change, struct json_writer *json);
void attribute_change_write_json(const struct attribute_change *change, struct json_writer *json);
