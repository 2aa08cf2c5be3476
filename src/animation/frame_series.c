#include "animation/animation.h"

#include "files/file_source.h"
#include "files/output_file.h"

#include <stdlib.h>

enum { MAX_REMEMBERED = 256, COPY_SIZE = 256 * 1024 };

/* Closes `source`. */
static bool copy_file(struct byte_source *source, const char *from, const char *to,
                      struct error *err)
{
    struct output_file *file = output_file_open(to, err);
    struct bytes part = {0};
    bool copied = file;
    for (bool ended = false; copied && !ended; part.count = 0) {
        if (byte_source_read(source, COPY_SIZE, &part, &ended, err))
            copied = sink_write(output_file_sink(file), part.items, part.count, err);
        else
            copied = FAIL_IN(err, "%s", from);
    }
    free(part.items);
    byte_source_close(source);
    return file && output_file_finish(file, copied, err);
}

bool frame_series_write(struct frame_series *series, const struct scene_request *request,
                        const struct encode_options *options, const char *path, struct error *err)
{
    int64_t time = request->options.time;
    for (size_t i = 0; i < series->distinct.count; i++) {
        struct written_frame earlier = series->distinct.items[i];
        if (animated_tiles_changes(&series->animated_tiles, earlier.time, time))
            continue;
        struct byte_source *source = file_open(&disk_files, earlier.path, err);
        if (source)
            return copy_file(source, earlier.path, path, err);
    }
    struct scene *scene = scene_for_format(request, options->format, err);
    if (!scene)
        return false;
    bool written = write_scene(scene, options, path, err);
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
