/* equal_values.h: tells when two values that are written differently mean the same. */
#pragma once

#include "map/details.h"
#include "review/maps/change_log.h"

/* Whether one is from TMX and the other from JSON. Either may be NULL, and then it is false. */
bool have_different_formats(const struct details *a, const struct details *b);
/* Tiled writes six digits in TMX and many more in JSON, so a number equals its rounded self. */
bool numbers_differ(double a, double b);
/* Whether both are lists of numbers that only the rounding of TMX tells apart. */
bool are_rounded_alike(const char *a, const char *b);
/* Whether two references that are written differently lead to one file, or to the same place
 * beside their maps. */
bool lead_to_same_file(struct change_log log, const char *before, const char *after);
