/* viewer_seal.h: tells a viewer as it was written from one that someone has edited. */
#pragma once

#include <stdbool.h>
#include <stdint.h>

struct found_viewer {
    bool is_intact;        /* it is a viewer, exactly as some release wrote it */
    int64_t web_tile_side; /* 0 unless it is intact */
};

struct found_viewer viewer_examine(const char *path);
