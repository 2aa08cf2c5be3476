/* animation.h: writes a map's animated tiles as a looping APNG or GIF, or as a series of files. */
#pragma once

#include "animation/scene_window.h"

/* The loop starts at the request's time. With a `duration_ms` of 0 it lasts until all tiles are
 * back at their start, or is cut with a warning. If nothing changes, the file is a still image. It
 * appears whole or not at all. Threads may call it at once, for different sessions. */
bool write_animation(const struct scene_request *request, const struct encode_options *options,
                     int64_t duration_ms, const char *path, struct error *err);

/* One picture at many times, each in a file of its own. A time that looks like an earlier one gets
 * a copy of that file. It starts zeroed. */
struct frame_series {
    struct animated_tiles animated_tiles;
    LIST(struct written_frame {
        int64_t time;
        const char *path;
    }) distinct; /* These were drawn, and not copied. */
};

/* Writes the picture at the request's time. Borrows `path`. */
bool frame_series_write(struct frame_series *series, const struct scene_request *request,
                        const struct encode_options *options, const char *path, struct error *err);
void frame_series_free(struct frame_series *series);
