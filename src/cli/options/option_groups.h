/* option_groups.h: the groups of options that more than one command takes. */
#pragma once

#include "cli/options/option_spec.h"

extern const struct option_group size_options, selection_options, framing_options, camera_options,
    projection_options, overlay_options, palette_options, grid_options, input_options, art_options,
    format_options, compression_options, batch_options, series_options, search_options,
    comparison_options, compared_animation_options, door_options, force_options, general_options;

/* These lead from a model to its picture. */
#define VIEW_GROUPS                                                                                \
    &size_options, &selection_options, &framing_options, &camera_options, &projection_options,     \
        &overlay_options, &palette_options
/* A command that draws its inputs lists these, so that the same options give the same picture. */
#define PICTURE_GROUPS VIEW_GROUPS, &grid_options, &input_options, &art_options
