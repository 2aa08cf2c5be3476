/* stated_limits.h: the stated limits. Input past one is refused before the work, and arithmetic
 * elsewhere relies on them not to overflow. The man page lists them. */
#pragma once

#include <stdint.h>

#define MOST_OUTPUT_PIXELS INT64_C(16000000000)
#define LONGEST_OUTPUT_SIDE (INT64_C(1) << 22)
#define LONGEST_CANVAS_SIDE (INT64_C(1) << 28) /* before scaling */
#define LARGEST_SCALE INT64_C(4096)
#define MOST_CELLS (INT64_C(1) << 30)
#define MOST_IMAGE_PIXELS (INT64_C(1) << 28)
#define LONGEST_CELL_SIDE (INT64_C(1) << 16)
#define FARTHEST_COORDINATE 1e12
#define MOST_ISOMETRIC_ASPECT 32
#define LONGEST_TIME (INT64_C(1) << 40) /* ms */
#define DEEPEST_NESTING 200
