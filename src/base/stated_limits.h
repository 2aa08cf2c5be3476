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
#define MOST_ATTRIBUTES 4096    /* of an XML element or a JSON object */
#define LONGEST_TAG (1 << 24)   /* bytes of XML, attributes included */
#define LONGEST_TEXT 32768      /* bytes */
#define MOST_REVERSED_RUNS 2048 /* of one script and font, in a row, against a text's direction */
#define LARGEST_FONT_SIZE 65536
#define LARGEST_ZSTD_WINDOW_LOG 27
#define LARGEST_INFLATED_SVG (1 << 26) /* bytes */
/* Of the images that one SVG links. A file counts a pixel for each byte, if that is more. */
#define MAX_LINKED_PIXELS (INT64_C(1) << 26)
#define MOST_WORLD_MAPS (1 << 18)
#define MOST_PATTERN_STEPS 50000000 /* for all of a world's patterns */

/* For one picture; scene/build/limits/scene_limits.c says what counts. */
#define MOST_THINGS (INT64_C(1) << 22)
#define MOST_POINTS_AND_FRAMES (INT64_C(1) << 25)
#define MOST_SOURCE_PIXELS (INT64_C(1) << 30) /* of all its images together */

/* Flattening an Aseprite file may unpack and draw this many pixels, and more for each of its
 * bytes: as many as deflate can pack into one. */
#define FREE_ASEPRITE_PIXELS (INT64_C(1) << 26)
#define ASEPRITE_PIXELS_PER_BYTE 1032

/* Sprites and glyphs may take this much, and a multiple of the images that they come from. */
#define FREE_ART_BYTES (INT64_C(1) << 29)
#define MOST_ART_COPIES 8

/* Drawing may take this many steps, and more for more objects and image layers, a larger output
 * and more cells. A step is about the work of copying a pixel; scene/build/limits/workload.c counts
 * them. */
#define FREE_STEPS 0x1p32
#define STEPS_PER_ITEM 0x1p25
#define MAX_STEPS_WITH_ITEMS 0x1p35
#define STEPS_PER_OUTPUT_PIXEL 256
#define STEPS_PER_CELL_PIXEL 64
#define MOST_STEPS_PER_CELL 0x1p18
#define MOST_SORTED_CELLS (1 << 24) /* that reach one place */
#define MOST_JPEG_SCANS 500         /* each is a pass over the image; real files have about ten */
