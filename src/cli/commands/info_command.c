#include "animation/timeline.h"
#include "cli/command.h"
#include "cli/commands/info_output.h"
#include "cli/messages.h"
#include "cli/options/option_groups.h"
#include "files/locate.h"
#include "files/output_file.h"

#include <inttypes.h>

static void list_files(struct arena *arena, const struct session *session, struct info *info)
{
    const struct loader *loader = session->loader;
    size_t count;
    const char *const *paths = loader_known_files(loader, &count);
    for (size_t i = 0; i < count; i++) {
        const char *found = file_locate_readable(arena, session->files, paths[i]);
        if (!found) {
            if (!output_file_is_stream(paths[i]))
                ARENA_APPEND(arena, info->missing_files, paths[i]);
        } else if (found == paths[i] || !loader_knows(loader, found)) {
            ARENA_APPEND(arena, info->files, found);
        }
    }
}

/* It comes from the tiles that the drawn layers use, whether or not the frame shows them. */
static int64_t animation_length(struct arena *arena, animated_tile_list animations, int64_t start)
{
    struct animated_tiles animated_tiles = {0};
    for (size_t i = 0; i < animations.count; i++) {
        struct animated_tile used = animations.items[i];
        ARENA_APPEND(arena, animated_tiles.tiles,
                     (struct tracked_tile){used.tileset, used.tile, 0});
    }
    return timeline_loop_length(&animated_tiles, start);
}

static bool describe(const struct options *options, struct session *session, struct error *err)
{
    struct arena scratch = {0};
    animated_tile_list animations;
    const struct view *view = view_measure(&scratch, session->world, &session->options,
                                           session->images, &animations, err);
    if (!view) {
        arena_free(&scratch);
        return false;
    }
    struct info info = {
        .world = session->world,
        .options = &session->options,
        .size = view->size,
        /* Adding 0 turns -0 into 0. */
        .origin = {view->world_to_output.dx + 0.0, view->world_to_output.dy + 0.0},
        .animation_length = animation_length(&scratch, animations, session->options.time),
    };
    list_files(&scratch, session, &info);
    if (options->json)
        info_print_json(&info, &standard_output);
    else
        info_print_text(&info, &standard_output);
    arena_free(&scratch);
    return true;
}

static bool pick(const struct options *options, struct session *session, struct error *err)
{
    struct scene *scene = session_scene(session, err);
    if (!scene)
        return false;
    struct position pixel = options->picked_pixel, size = scene->view.size;
    bool is_inside = rect_contains(rect_at(0, 0, size.x, size.y), rect_at(pixel.x, pixel.y, 1, 1));
    if (is_inside && options->json)
        pick_print_json(scene_pick(scene, pixel), &standard_output);
    else if (is_inside)
        pick_print_text(scene_pick(scene, pixel), &standard_output);
    scene_free(scene);
    return is_inside || FAIL(err,
                             "%s: --at %" PRId64 ",%" PRId64
                             " is outside the picture, which is %" PRId64 " x %" PRId64,
                             session->world->path, pixel.x, pixel.y, size.x, size.y);
}

static enum outcome run(const struct options *options, struct error *err)
{
    if (options->operands.count != 1) {
        error_set(err, "info takes one map; try 'tmrender info map.tmx'");
        return OUTCOME_ERROR;
    }
    struct options detailed = *options;
    detailed.load.keeps_details = !options->picks;
    struct session *session = options_new_session(&detailed, NULL);
    bool done = session_load(session, options->operands.items[0], err);
    if (done) {
        options_audit_selectors(options, &session->world, 1);
        done = options->picks ? pick(options, session, err) : describe(options, session, err);
    }
    session_free(session);
    return done ? OUTCOME_SUCCESS : OUTCOME_ERROR;
}

static OPTION_SETTER(set_picked_pixel)
{
    options->picks = true;
    return parse_position(value, &options->picked_pixel, err);
}

static const struct option_group info_options = {
    "Information",
    (const struct option_spec[]){
        {"json", 0, FLAG(json, "print JSON")},
        {"at", 0, OPTION("X,Y", set_picked_pixel, "name the topmost thing at that output pixel")},
        {0},
    },
};

const struct command info_command = {
    .name = "info",
    .summary = "Describe a map and its picture, without drawing.",
    .examples = "  tmrender info map.tmx\n"
                "  tmrender info map.tmx --scale 2 --json\n"
                "  tmrender info map.tmx --at 120,64\n",
    .usage = "  tmrender info [OPTIONS] INPUT\n",
    .groups = {&info_options, PICTURE_GROUPS, &general_options},
    .first_screen = {"json", "at", "scale", "size"},
    .run = run,
};
