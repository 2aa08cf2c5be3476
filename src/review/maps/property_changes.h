/* property_changes.h: compares custom properties, with the members of classes and lists. */
#pragma once

#include "map/details.h"
#include "review/maps/change_log.h"

/* Either may be NULL, which has no properties. */
void compare_properties(struct change_log log, const struct details *before,
                        const struct details *after);
