/* generate_options.h: what only `tmrender generate` asks for. All zero is the default. */
#pragma once

#include "generate/generate.h"

struct generate_options {
    struct position cells;
    int64_t seed;
    enum map_style style;
};
