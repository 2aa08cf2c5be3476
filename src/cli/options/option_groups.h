/* option_groups.h: the groups of options that more than one command takes. */
#pragma once

#include "cli/options/option_spec.h"

/* Every command takes these. */
extern const struct option_group size_options, selection_options, framing_options, camera_options,
    projection_options, overlay_options, grid_options, input_options, general_options;

/* --format, --quality and --compression. */
extern const struct option_group encoding_options;
/* --keep-palette, for the commands that write or check images of maps. */
extern const struct option_group palette_options;
/* --files-from, --shard and --frames: what makes a run of many pictures. */
extern const struct option_group batch_options;

/* --exclude, for a command that searches folders. */
extern const struct option_group search_options;

/* The tolerance, and comparing maps over time. */
extern const struct option_group comparison_options, compared_animation_options;

/* For a command's own table. */
OPTION_SETTER(option_set_shard);
OPTION_SETTER(option_set_quality);
OPTION_SETTER(option_set_compression);
extern const char *const compression_names[];
