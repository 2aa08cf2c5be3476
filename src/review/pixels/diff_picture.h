/* diff_picture.h: writes what a comparison has read as an image file, whole or not at all. */
#pragma once

#include "review/pixels/pixel_changes.h"

/* Draws the changes in red on a faded copy, with a blue box round each cluster. */
bool write_diff_picture(struct comparison comparison, const cluster_list *clusters,
                        const struct encode_options *options, const char *path, struct error *err);
