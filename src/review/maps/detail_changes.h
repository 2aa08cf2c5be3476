/* detail_changes.h: compares what two versions of a file say of one thing, and logs each value
 * whose meaning differs. */
#pragma once

#include "map/details.h"
#include "review/maps/change_log.h"

/* Compares attributes, properties and parts, but not an object's gid. Does nothing if either
 * is NULL, as in a bare grid. */
void compare_details(struct change_log log, const struct details *before,
                     const struct details *after);
/* Compares only the custom properties. Either may be NULL, which has none. */
void compare_properties(struct change_log log, const struct details *before,
                        const struct details *after);
/* A key that things share if they are equal but for their id, gid and references to objects. */
const char *details_content_key(struct arena *arena, const struct details *details);

/* Whether one is from TMX and the other from JSON. Either may be NULL, and then it is false. */
bool have_different_formats(const struct details *a, const struct details *b);
/* Tiled writes six digits in TMX and many more in JSON, so a number equals its rounded self. */
bool numbers_differ(double a, double b);
