/* check_options.h: what `tmrender check` asks for, and the part of it that `tmrender diff` shares.
 * All zero is the default. */
#pragma once

#include "review/pixels/tolerance.h"

struct check_options {
    struct tolerance tolerance;
    const char *golden, *report_folder, *junit;
    bool updates, prunes;
};

/* The options that set the tolerance. */
extern const struct option_group comparison_options;
/* The options that compare maps over time. */
extern const struct option_group compared_animation_options;
