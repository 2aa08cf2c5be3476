/* playback_changes.h: whether two playbacks show the same at every time. How they are cut into
 * frames, and how those are stored, does not count. */
#pragma once

#include "review/pixels/pixel_changes.h"
#include "review/pixels/playback.h"

/* Does what pixel_changes_find() does, at the first time when the two differ by more than the
 * tolerance. They are left showing that time. */
bool playback_changes_find(struct playback *before, struct playback *after,
                           const struct tolerance *tolerance, struct progress progress,
                           struct pixel_changes *changes, cluster_list *clusters,
                           struct error *err);
