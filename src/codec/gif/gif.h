/* gif.h: the bytes of GIF files, through giflib. Safe on several threads at once. */
#pragma once

#include "base/memory.h"
#include "codec/mark.h"
#include "codec/palette/color_table.h"

enum { GIF_TIME_STEP = 10, GIF_MAX_DURATION = UINT16_MAX * GIF_TIME_STEP }; /* ms */

/* What all the frames of a file share. */
struct gif_header {
    const struct color_table *palette;
    struct image_mark mark;
    bool loops; /* for ever; false for a still picture */
};

/* Its transparent pixels leave the canvas as it is. */
struct gif_frame {
    struct rect area;       /* on the canvas */
    unsigned char *indexes; /* row after row */
    int64_t duration;       /* ms, in whole steps */
    bool is_first, is_last; /* the first fills the canvas */
    bool is_erased;         /* its area turns transparent when its time is up */
};

/* Makes each colour opaque or transparent black, which is all that GIF has. */
void gif_round_alpha(uint32_t *colors, size_t count);
/* Replaces the bytes in `out`. The frames' bytes, one after another, are the file. */
void gif_encode_frame(const struct gif_header *header, struct gif_frame frame, struct bytes *out);
