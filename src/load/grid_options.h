/* grid_options.h: what makes a map of a bare grid of tile numbers. All zero is the default. */
#pragma once

struct grid_options {
    char unused;
};
