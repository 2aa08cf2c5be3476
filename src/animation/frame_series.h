/* frame_series.h: writes one picture at many times, each to a file of its own. A time that looks
 * like an earlier one gets a copy of that file. */
#pragma once

#include "animation/animated_tiles.h"
#include "render/session.h"

/* It starts zeroed. */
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
