#include "cli/render_command.h"

#include "cli/outputs.h"
#include "cli/report.h"
#include "render/session.h"

static bool render_frame(const struct options *options, struct session *session,
                         const struct world *world, int64_t frame, struct error *err)
{
    int64_t frame_count = max64(options->frame_count, 1);
    struct scene_options moment = session->options;
    moment.time += frame * options->frame_duration;
    size_t files_before = loader_known_file_count(session->loader);
    struct scene *scene = scene_new(world, &moment, session->images, err);
    if (!scene)
        return false;
    if (frame + 1 == frame_count)
        image_store_trim(session->images);

    /* Building a scene reads the maps that serve as images, so only now are all inputs known. */
    bool checked = frame && loader_known_file_count(session->loader) == files_before;
    struct encode_options encoding = options->encoding;
    encoding.progress = report_progress;
    report_picture(frame, frame_count);
    struct arena scratch = {0};
    bool written = (checked || outputs_check(options, session->loader, err)) &&
                   write_scene(scene, &encoding, output_name(&scratch, options, frame), err);
    arena_free(&scratch);
    scene_free(scene);
    return written;
}

bool render_command(const struct options *options, struct error *err)
{
    struct scene_options scene_options = options->scene;
    scene_options.warnings = report_warning;
    struct session *session = session_new(&scene_options, options->encoding.threads);
    const struct world *world = loader_read_input(session->loader, options->input, err);
    bool done = world;
    for (int64_t frame = 0; done && frame < max64(options->frame_count, 1); frame++)
        done = render_frame(options, session, world, frame, err);
    session_free(session);
    return done;
}
