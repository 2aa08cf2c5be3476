/* stated_limits.h: the stated limits. Input past one is refused before the work, and arithmetic
 * elsewhere relies on them not to overflow. tmrender-rules(7) lists them. */
#pragma once

#include <stdint.h>

#define MAX_OUTPUT_PIXELS INT64_C(16000000000)
#define MAX_OUTPUT_SIDE (INT64_C(1) << 22)
#define MAX_CANVAS_SIDE (INT64_C(1) << 28) /* before scaling */
#define MAX_SCALE INT64_C(4096)
#define MAX_CELLS (INT64_C(1) << 30)
#define MAX_IMAGE_PIXELS (INT64_C(1) << 28)
#define MAX_CELL_SIDE (INT64_C(1) << 16)
#define MAX_COORDINATE 1e12
#define MAX_ISOMETRIC_ASPECT 32
#define MAX_TIME (INT64_C(1) << 40) /* ms */
#define MAX_NESTING 200
#define MAX_ATTRIBUTES 4096    /* of an XML element or a JSON object */
#define MAX_TAG (1 << 24)      /* bytes of XML, attributes included */
#define MAX_TEXT 32768         /* bytes */
#define MAX_REVERSED_RUNS 2048 /* of one script and font, in a row, against a text's direction */
#define MAX_FONT_SIZE 65536
#define MAX_ZSTD_WINDOW_LOG 27
#define MAX_SVG_NESTING 257
#define MAX_SVG_SECONDS 20         /* for librsvg to read and draw one SVG */
#define MAX_SVG_SIZE (1 << 29)     /* bytes */
#define MAX_INFLATED_SVG (1 << 26) /* bytes */
/* Of the images that one SVG links. A file counts a pixel for each byte, if that is more. */
#define MAX_LINKED_PIXELS (INT64_C(1) << 26)
#define MAX_PARTS 1000000 /* images that one input is split into, with every frame counted */
#define MAX_ARGUMENT_FILES 200
#define MAX_WORLD_MAPS (1 << 18)
#define MAX_PATTERN_STEPS 50000000 /* for all of a world's patterns */

/* For one picture; scene/build/limits/scene_limits.c says what counts. */
#define MAX_THINGS (INT64_C(1) << 22)
#define MAX_POINTS_AND_FRAMES (INT64_C(1) << 25)
#define MAX_SOURCE_PIXELS (INT64_C(1) << 30) /* of all its images together */

/* Flattening an Aseprite file may unpack and draw this many pixels, and more for each of its
 * bytes: as many as deflate can pack into one. */
#define FREE_ASEPRITE_PIXELS (INT64_C(1) << 26)
#define ASEPRITE_PIXELS_PER_BYTE 1032

/* Sprites and glyphs may take this much, and a multiple of the images that they come from. */
#define FREE_ART_BYTES (INT64_C(1) << 29)
#define MAX_ART_COPIES 8

/* Drawing may take this many steps, and more for more objects and image layers, a larger output
 * and more cells. A step is about the work of copying a pixel; scene/build/limits/workload.c counts
 * them. */
#define FREE_STEPS 0x1p32
#define STEPS_PER_ITEM 0x1p25
#define MAX_STEPS_WITH_ITEMS 0x1p35
#define STEPS_PER_OUTPUT_PIXEL 256
#define STEPS_PER_CELL_PIXEL 64
#define MAX_STEPS_PER_CELL 0x1p18
#define MAX_SORTED_CELLS (1 << 24) /* that reach one place */
#define MAX_JPEG_SCANS 500         /* each is a pass over the image; real files have about ten */
