/* gif.h: the bytes of GIF files, through giflib. Safe on several threads at once. */
#pragma once

#include "base/memory.h"
#include "codec/mark.h"
#include "codec/palette/color_table.h"

enum { GIF_TIME_STEP = 10, GIF_MAX_DURATION = UINT16_MAX * GIF_TIME_STEP }; /* ms */

/* All the frames of a file share this. */
struct gif_header {
    const struct color_table *palette;
    struct image_mark mark;
    bool loops; /* An animation does, for ever, and a still picture does not. */
};

/* A frame's transparent pixels leave the canvas as it is. */
struct gif_frame {
    struct rect area;       /* The first frame's is the whole canvas. */
    unsigned char *indexes; /* The rows have no gaps between them. */
    int64_t duration;       /* It is in ms, and is a multiple of GIF_TIME_STEP. */
    bool is_first, is_last;
    bool is_erased; /* Its area turns transparent when its time is up. */
};

/* Makes each colour opaque or transparent black, which is all that GIF has. */
void gif_round_alpha(uint32_t *colors, size_t count);
/* Replaces the bytes in `out`. The frames' bytes, one after another, are the file. */
void gif_encode_frame(const struct gif_header *header, struct gif_frame frame, struct bytes *out);
