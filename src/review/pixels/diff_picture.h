/* diff_picture.h: writes what a comparison has read as image files, whole or not at all. */
#pragma once

#include "review/pixels/pixel_changes.h"

/* The changes in red on a faded copy, with a blue box round each cluster. */
bool write_diff_picture(struct comparison comparison, const cluster_list *clusters,
                        const struct encode_options *options, const char *path, struct error *err);
/* The side's own colours, exactly as they are compared. */
bool write_row_source(struct row_source *row_source, const struct encode_options *options,
                      const char *path, struct error *err);
