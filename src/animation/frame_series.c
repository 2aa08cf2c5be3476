#include "animation/frame_series.h"

#include "files/path.h"

#include <stdlib.h>
#include <unistd.h>

enum { MAX_REMEMBERED = 256, COPY_SIZE = 256 * 1024 };

static bool copy_bytes(int descriptor, const char *from, struct output_file *file,
                       struct error *err)
{
    struct bytes part = {0};
    bool copied = true;
    for (bool ended = false; copied && !ended; part.count = 0)
        copied = (file_read_more(descriptor, COPY_SIZE, &part, &ended, err) ||
                  FAIL_IN(err, "%s", from)) &&
                 output_file_write(file, part.items, part.count, err);
    free(part.items);
    return copied;
}

static bool copy_file(int descriptor, const char *from, const char *to, struct error *err)
{
    struct output_file *file = output_file_open(to, err);
    bool copied = file && output_file_finish(file, copy_bytes(descriptor, from, file, err), err);
    close(descriptor);
    return copied;
}

bool frame_series_write(struct frame_series *series, struct session *session,
                        const struct encode_options *options, const char *path, struct error *err)
{
    int64_t time = session->options.time;
    for (size_t i = 0; i < series->distinct.count; i++) {
        struct written_frame earlier = series->distinct.items[i];
        int descriptor = animated_tiles_changes(&series->animated_tiles, earlier.time, time)
                             ? -1
                             : file_open_unconfined(earlier.path, err);
        if (descriptor >= 0)
            return copy_file(descriptor, earlier.path, path, err);
    }
    struct scene *scene = session_scene_for(session, options, err);
    bool written = scene && write_scene(scene, options, path, err);
    if (written && !series->distinct.count)
        animated_tiles_find(&series->animated_tiles, scene);
    if (written && series->distinct.count < MAX_REMEMBERED)
        LIST_APPEND(series->distinct, (struct written_frame){time, path});
    scene_free(scene);
    return written;
}

void frame_series_free(struct frame_series *series)
{
    animated_tiles_free(&series->animated_tiles);
    free(series->distinct.items);
    *series = (struct frame_series){0};
}
