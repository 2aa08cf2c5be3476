/* gif.h: GIF files, through libcgif. Safe on several threads at once. */
#pragma once

#include "image/color_table.h"

enum { GIF_TIME_STEP = 10, GIF_LONGEST_DURATION = UINT16_MAX * GIF_TIME_STEP }; /* ms */

struct gif_image {
    struct rect area;       /* on the canvas */
    unsigned char *indexes; /* row after row */
};

/* Its transparent pixels leave the canvas as it is. */
struct gif_frame {
    struct gif_image image;
    int64_t duration;       /* ms, in whole steps */
    bool is_first, is_last; /* the first fills the canvas */
    bool is_erased;         /* its area turns transparent when its time is up */
};

/* Makes each colour opaque or transparent black, which is all that GIF has. */
void gif_round_alpha(uint32_t *colors, size_t count);
/* Both replace the bytes in `out`. */
void gif_encode_still(const struct color_table *palette, struct gif_image image, struct bytes *out);
/* The frames' bytes, one after another, are a looping GIF. */
void gif_encode_frame(const struct color_table *palette, struct gif_frame frame, struct bytes *out);
