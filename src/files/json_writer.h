/* json_writer.h: streams one JSON object. Bytes that are not UTF-8 become U+FFFD, and control
 * characters and '<' are escaped, so the text is safe on a terminal and in an HTML script element.
 * Each `key` names a member of the open object, and is NULL in an array.
 * A failed write shows when the sink is flushed. */
#pragma once

#include "files/byte_sink.h"
#include "geometry/geometry.h"

#include <stdbool.h>
#include <stdint.h>

struct json_writer;

/* Opens the object, and borrows `out`. Without `indented`, all is on one line. */
struct json_writer *json_writer_new(struct byte_sink *out, bool indented);
/* Closes the object, ends the line, and frees the writer. */
void json_writer_finish(struct json_writer *json);

/* These nest up to 127 deep. */
void json_begin_object(struct json_writer *json, const char *key);
void json_end_object(struct json_writer *json);
void json_begin_array(struct json_writer *json, const char *key);
void json_end_array(struct json_writer *json);

/* NULL is written as null. */
void json_string(struct json_writer *json, const char *key, const char *text);
void json_integer(struct json_writer *json, const char *key, int64_t value);
/* It has up to 15 digits. What is not finite is written as null. */
void json_real(struct json_writer *json, const char *key, double value);
void json_bool(struct json_writer *json, const char *key, bool value);
void json_null(struct json_writer *json, const char *key);
void json_integers(struct json_writer *json, const char *key, const int64_t *values, size_t count);
void json_strings(struct json_writer *json, const char *key, const char *const *texts,
                  size_t count);
/* Writes [x, y]. */
void json_position(struct json_writer *json, const char *key, struct position position);
/* Writes [x, y, width, height]. */
void json_box(struct json_writer *json, const char *key, struct rect box);
