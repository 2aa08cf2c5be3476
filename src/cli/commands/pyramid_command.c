#include "cli/command.h"
#include "cli/messages.h"
#include "cli/options/option_groups.h"
#include "webmap/pyramid_levels.h"

#include <string.h>

static bool check_operands(const struct options *options, struct error *err)
{
    const char *folder = options->output;
    if (!options->operands.count)
        return FAIL(err, "no map was given; try 'tmrender pyramid map.tmx -o web'");
    if (!folder)
        return FAIL(err, "no output was given; name the folder with -o DIR");
    if (options->operands.count > 1)
        return FAIL(err, "'%s' is one file too many: a pyramid shows one map or world",
                    options->operands.items[1]);
    if (!strcmp(folder, "-") ||
        (file_exists(&disk_files, folder) && !file_is_folder(&disk_files, folder)))
        return FAIL(err, "%s: a pyramid is many files, so -o must name a folder", folder);
    return true;
}

static bool write_pyramid(const struct options *options, const struct session *session,
                          struct error *err)
{
    options_audit_selectors(options, &session->world, 1);
    struct arena arena = {0};
    struct overwrite_rule *rule = overwrite_rule_new(&arena, options->files, file_looks_like_image);
    session_protect_files(session, rule, options->operands.items[0]);
    struct pyramid_folder folder = {.path = options->output,
                                    .options = options->pyramid,
                                    .encoding = options->encoding,
                                    .shard = options->shard,
                                    .overwrite_rule = rule};
    folder.encoding.progress = progress_bar;
    bool done = pyramid_folder_write(&folder, session, err);
    arena_free(&arena);
    return done;
}

static enum outcome run(const struct options *options, struct error *err)
{
    if (!check_operands(options, err))
        return OUTCOME_ERROR;
    struct session *session = options_new_session(options, NULL);
    bool done = session_load(session, options->operands.items[0], err);
    if (done)
        done = write_pyramid(options, session, err);
    session_free(session);
    return done ? OUTCOME_SUCCESS : OUTCOME_ERROR;
}

static OPTION_SETTER(set_web_tile_size)
{
    int64_t *side = &options->pyramid.web_tile_side;
    bool is_in_range = parse_integer(value, MIN_WEB_TILE_SIDE, MAX_WEB_TILE_SIDE, side, err);
    return (is_in_range && *side % 2 == 0) ||
           FAIL(err, "an even number from %d to %d", MIN_WEB_TILE_SIDE, MAX_WEB_TILE_SIDE);
}

static OPTION_SETTER(set_zoom)
{
    int64_t levels[2];
    size_t count = strchr(value, '-') ? 2 : 1;
    if (!parse_integers(value, '-', levels, count) || levels[0] < 0 ||
        levels[0] > levels[count - 1] || levels[0] > MAX_ZOOM)
        return FAIL(err, "a level or a rising range, such as 3 or 0-4, starting at %d at most",
                    MAX_ZOOM);
    options->pyramid.limits_zoom = true;
    options->pyramid.first_zoom = (int)levels[0];
    options->pyramid.last_zoom = (int)min64(levels[count - 1], MAX_ZOOM);
    return true;
}

static const struct option_group pyramid_group = {
    "Pyramid",
    (const struct option_spec[]){
        {"output", 'o', TEXT("DIR", output, "the folder for the pieces and index.html")},
        {"piece-size", 0, OPTION("N", set_web_tile_size, "a piece's side in pixels (default 256)")},
        {"zoom", 0, OPTION("A-B", set_zoom, "only these levels; 0 is one piece")},
        {"compression", 0,
         OPTION("MODE", option_set_compression, "fast (default) or small; both are lossless"),
         .choices = compression_names},
        {"shard", 0, OPTION("K/N", option_set_shard, "only the K-th of N stable parts")},
        {0},
    },
};

const struct command pyramid_command = {
    .name = "pyramid",
    .summary = "Make a zoomable web map that opens from a folder.",
    .examples = "  tmrender pyramid map.tmx -o web\n"
                "  tmrender pyramid land.world --hide-shapes --compression small -o web\n"
                "  tmrender pyramid land.world --shard 1/4 -o web\n",
    .usage = "  tmrender pyramid [OPTIONS] INPUT -o DIR\n"
             "\n"
             "It writes DIR/{z}/{x}/{y}.png and the viewer, DIR/index.html. A second run\n"
             "rewrites only the pieces that have changed, and removes its own stale ones.\n",
    .groups = {&pyramid_group},
    .first_screen = {"output", "zoom", "compression", "scale", "hide-layer", "hide-shapes",
                     "background"},
    .run = run,
};
