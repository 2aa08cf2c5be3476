/* pyramid_options.h: what only `tmrender pyramid` asks for. All zero is the default. */
#pragma once

#include <stdbool.h>
#include <stdint.h>

struct pyramid_options {
    int64_t web_tile_side;
    bool limits_zoom;
    int first_zoom, last_zoom;
};
