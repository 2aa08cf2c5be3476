/* slices.h: cuts a world's stack of layers at each one that has a switch. Every slice gets a
 * pyramid of its own, and the page draws them from the bottom up. */
#pragma once

#include "render/session.h"
#include "webmap/pieces/levels.h"

struct slice {
    const char *name; /* It is that of its switch, or NULL if it is always shown. */
    bool starts_shown;
    struct scene_options options; /* They draw this slice alone. */

    /* These start zeroed, and are for the caller to fill as it draws the slice. */
    struct scene *scene;
    const char *folder; /* It lies below the map's, and is "" or ends in a slash. */
    enum image_format format;
    listed_pieces pieces;
};

typedef LIST(struct slice) slice_list;

/* Lists at least one slice in `arena`. The first has no switch, and it alone has the background.
 * Slices that share a switch have one spelling of its name, but may differ in how they start. */
bool slices_cut(struct arena *arena, const struct session *session, slice_list *slices,
                struct error *err);
