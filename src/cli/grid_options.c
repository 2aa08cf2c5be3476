/* The options that make a map of a bare grid of numbers. */
#include "cli/option_groups.h"

const struct option_group grid_options = {"Bare grids", (const struct option_spec[]){{0}}};
