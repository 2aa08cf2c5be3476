/* info_details.h: attributes and custom properties, as `tmrender info` prints them. Each of these
 * takes NULL details as empty. */
#pragma once

#include "files/json_writer.h"
#include "map/details.h"

/* One line for each value, but for the attributes in `shown`, a NULL-terminated list. */
void print_details(struct byte_sink *out, const struct details *details, const char *const *shown,
                   int indent);
void print_tile_details(struct byte_sink *out, const struct tileset *tileset, int indent);

/* Adds "properties" to the open object. */
void write_properties(struct json_writer *json, property_list properties);
/* Adds "attributes", and "parts" if it has any. */
void write_attributes(struct json_writer *json, const struct details *details);
/* Adds all three. */
void write_details(struct json_writer *json, const struct details *details);
