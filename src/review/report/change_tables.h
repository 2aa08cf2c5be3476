/* change_tables.h: an entry's changes in Tiled's words, cut to a length that a page can show. */
#pragma once

#include "review/report/places.h"

/* Adds the tables to the open object. A row has a box if its place in the picture is known. */
void change_tables_write(struct json_writer *json, const struct map_changes *changes,
                         const struct places *places);
/* Writes [x, y, width, height], or nothing if the box is empty. */
void write_box(struct json_writer *json, const char *key, struct rect box);
