/* outline_cover.h: finds the blocks that a fill or a stroke misses, or covers wholly, so that they
 * can share stacks with others. */
#pragma once

#include "scene/stamp.h"

enum { MAX_COVER_COLUMNS = 512 };

enum block_cover {
    COVER_NONE,
    COVER_SOME, /* This is also the answer when in doubt. */
    COVER_ALL,  /* Each pixel gets the stamp's whole colour. */
};

/* `row` is up to MAX_COVER_COLUMNS blocks side by side, in the stamp's own coordinates. This sets
 * one of `covers` for each. */
void outline_cover_row(const struct stamp *stamp, struct rect row, int64_t block_width,
                       enum block_cover *covers);
