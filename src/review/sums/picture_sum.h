/* picture_sum.h: the hash that stands for a picture in a file of sums. Users store it, so it must
 * stay as tmrender-rules(7) defines it. It is a hash of the rows' hashes, so that threads can share
 * it.
 */
#pragma once

#include "base/digest.h"
#include "review/pixels/playback.h"

struct picture_sum {
    struct digest_text hash;
    struct position size;
};

bool picture_sums_equal(const struct picture_sum *a, const struct picture_sum *b);

/* The options give the threads, the progress and the limit on pixels. */
bool picture_sum_of_scene(const struct scene *scene, const struct encode_options *options,
                          struct picture_sum *sum, struct error *err);
/* Plays a map's animation once through, so that it shows its first picture again. */
bool picture_sum_of_playback(struct playback *playback, struct picture_sum *sum, struct error *err);
