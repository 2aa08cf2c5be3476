/* quantize.h: finds a few colours to stand for many. All is done in integers, and the samples'
 * order makes no difference, so the result is the same everywhere. */
#pragma once

#include <stddef.h>
#include <stdint.h>

struct color_sample {
    uint8_t channels[3];
    uint8_t choice; /* It is set to the index of the nearest colour. */
    uint32_t key;   /* It is for the caller, and is left alone. */
    int64_t weight; /* It is at least 1, and all together are below 2^40. */
};

/* Makes up to `room` opaque colours, at most 256, and returns how many. Reorders the samples, of
 * which there is at least one. */
size_t quantize(struct color_sample *samples, size_t count, uint32_t *colors, size_t room);
