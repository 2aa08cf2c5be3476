/* animation.h: writes a map's animated tiles as one looping APNG or GIF. */
#pragma once

#include "animation/scene_window.h"

/* The loop starts at the request's time. With a `duration_ms` of 0 it lasts until all tiles are
 * back at their start, or is cut with a warning. If nothing changes, the file is a still image. It
 * appears whole or not at all. Threads may call it at once, for different sessions. */
bool write_animation(const struct scene_request *request, const struct encode_options *options,
                     int64_t duration_ms, const char *path, struct error *err);
/* Finds the moments of that loop, and starts `window`, which has only its request set. The
 * window is to be freed whatever the result. `path` is named if the picture is too large. */
bool plan_animation(struct scene_window *window, const struct encode_options *options,
                    int64_t duration_ms, const char *path, struct error *err);
