/* option_groups.h: the groups of options that more than one command takes. */
#pragma once

#include "cli/options/option_spec.h"

/* Every command takes these. */
extern const struct option_group size_options, selection_options, framing_options, camera_options,
    projection_options, overlay_options, palette_options, grid_options, input_options,
    general_options;

/* Only the commands that list these take them. */
extern const struct option_group format_options, compression_options, batch_options, series_options,
    search_options, comparison_options, compared_animation_options;
