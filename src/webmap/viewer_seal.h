/* viewer_seal.h: the checksum that ends a viewer, by which a later run tells a page as it was
 * written from one that someone has edited. Line endings do not count, as git may change them. */
#pragma once

#include "files/byte_sink.h"

#include <stdbool.h>
#include <stdint.h>

/* Appends the seal to a page that is all in memory. */
void viewer_seal(struct byte_sink *page);

struct found_viewer {
    bool is_intact;        /* it is a viewer, exactly as some release wrote it */
    int64_t web_tile_side; /* 0 unless it is intact */
};

struct found_viewer viewer_examine(const char *path);
