/* picture_sum.h: the hash that stands for a picture in a file of sums. Users store it, so it must
 * stay as tmrender-rules(7) defines it. It is a hash of the rows' hashes, so that threads can share
 * it. */
#pragma once

#include "base/digest.h"
#include "review/pixels/playback.h"

struct picture_sum {
    struct digest_text hash;
    struct position size;
};

bool picture_sums_equal(const struct picture_sum *a, const struct picture_sum *b);

/* An animation is played once through, so that it shows its first picture again. */
bool picture_sum_find(struct playback *playback, int threads, struct progress progress,
                      struct picture_sum *sum, struct error *err);
