/* playback.h: what a picture shows as time goes by, whether it is a still, an animated image or a
 * map's animation. An animation holds one whole frame in memory. A playback belongs to one thread.
 * After a failure, only playback_free() is valid. */
#pragma once

#include "files/file_source.h"
#include "render/session.h"
#include "review/pixels/pixel_changes.h"

#define FOR_EVER INT64_MAX

struct playback;

/* Times are in ms. */
struct playback_state {
    struct row_source *row_source; /* It gives what shows now, and is the same object throughout. */
    int64_t until; /* That shows until then. A still, or an animation that is over, has FOR_EVER. */
    struct rect changed; /* It holds all that differs from what showed before. */
    int64_t run_length;  /* It is 0 until the first run is over. */
    int64_t plays;       /* There are so many runs. With 0, they never end. */
    bool is_animated;
    struct scene *scene; /* It is NULL for an image, or a map that animates. */
};

/* Each playback starts at time 0. This one takes `row_source` over. */
struct playback *playback_of_still(struct row_source *row_source);
/* The rest return NULL on failure. They borrow `path`, or the request's session. */
struct playback *playback_of_image(const struct file_source *files, const char *path,
                                   struct error *err);
/* What write_still() would write or, if it `animates`, write_animation(), but for a GIF's limit on
 * colours. */
struct playback *playback_of_map(const struct scene_request *request,
                                 const struct encode_options *options, bool animates,
                                 int64_t duration_ms, struct error *err);
/* Opens the same image or map again, to show plain stand-ins for the indexes of its palette. */
struct playback *playback_of_indexes(const struct playback *colors, struct error *err);
void playback_free(struct playback *playback); /* accepts NULL */

const struct playback_state *playback_state(const struct playback *playback);
/* Moves on to the time `until`, which must not be FOR_EVER. */
bool playback_advance(struct playback *playback, struct error *err);

/* Does what pixel_changes_find() does, at the first time when the two differ by more than the
 * tolerance. They are left showing that time. How they are cut into frames, and how those are
 * stored, does not count. */
bool playback_changes_find(struct playback *before, struct playback *after,
                           const struct tolerance *tolerance, struct comparison_extras extras,
                           struct pixel_changes *changes, struct error *err);
/* With kept palettes, pictures whose colours agree may still differ in their indexes or palettes.
 * `changes` and `clusters`, which may be NULL, are replaced only if they do. */
bool playback_index_changes_find(const struct playback *before, const struct playback *after,
                                 const struct tolerance *tolerance, struct pixel_changes *changes,
                                 cluster_list *clusters, struct error *err);
