/* detail_changes.h: compares details, and logs each value that differs. */
#pragma once

#include "map/details.h"
#include "review/maps/change_log.h"

/* Compares attributes, properties and parts, but not an object's gid. Does nothing if either
 * is NULL, as in a bare grid. */
void compare_details(struct change_log log, const struct details *before,
                     const struct details *after);
/* A key that things share if they are equal but for their id, gid and references to objects. */
const char *details_content_key(struct arena *arena, const struct details *details);
