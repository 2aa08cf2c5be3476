/* slices.h: cuts a world's stack of layers at each one that has a switch. Every slice gets a
 * pyramid of its own, and the page draws them from the bottom up. */
#pragma once

#include "render/session.h"

struct slice {
    const char *name; /* It is that of its switch, or NULL if it is always shown. */
    bool starts_shown;
    struct scene_options options; /* They draw this slice alone. */
};

typedef LIST(struct slice) slice_list;

/* Lists at least one slice in `arena`. The first has no switch, and it alone has the background. */
bool slices_cut(struct arena *arena, const struct session *session, slice_list *slices,
                struct error *err);
