/* slice_files.h: the web tiles of one slice: which files are in their way, and whose those are. */
#pragma once

#include "webmap/pages/map_page.h"
#include "webmap/pages/old_page.h"
#include "webmap/tiles/tile_folder.h"

/* The caller sets the first three members, and the rest starts zeroed. */
struct slice_files {
    struct scene *scene;
    struct pyramid_request request;
    struct page_layer *layer; /* Its tiles are listed as they are written. */

    found_tile_list found;
};

/* Lists the folder, and fails unless all that is in the way may be replaced. Every shard checks
 * every file, so all refuse or none does. */
bool slice_files_check(struct slice_files *slice, const struct old_page *old_page,
                       struct error *err);
bool slice_files_write(struct slice_files *slice, struct error *err);
/* Frees the scene and the lists. */
void slice_files_free(struct slice_files *slice);
