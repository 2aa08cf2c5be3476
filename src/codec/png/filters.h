/* filters.h: applies PNG's row filters to a band. */
#pragma once

#include "codec/png/deflate/band.h"

enum { FILTER_LEAD_ROWS = 2 };

/* Returns the band that `plain` gives under `filter`, with its rows at `out`. To stay in cache,
 * they may overwrite the plain ones, if they start FILTER_LEAD_ROWS before them. FILTER_NONE works
 * in place, and leaves `out` alone. */
struct band filter_band(const struct band *plain, enum row_filter filter, unsigned char *out);
