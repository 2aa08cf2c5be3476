#include "base/names.h"
#include "cli/command.h"
#include "cli/freshness.h"
#include "cli/messages.h"
#include "cli/options/option_spec.h"
#include "webmap/pieces/levels.h"
#include "webmap/web_map.h"

#include <string.h>

static bool check_options(const struct options *options, struct error *err)
{
    const char *folder = options->output;
    if (!options->operands.count && !options->input_list)
        return FAIL(err, "no map was given; try 'tmrender pyramid map.tmx -o web'");
    if (!folder)
        return FAIL(err, "no output was given; name the folder with -o DIR");
    if (!strcmp(folder, "-") ||
        (file_exists(&disk_files, folder) && !file_is_folder(&disk_files, folder)))
        return FAIL(err, "%s: a pyramid is many files, so -o must name a folder", folder);
    return true;
}

static enum outcome run(const struct options *options, struct error *err)
{
    if (!check_options(options, err))
        return OUTCOME_ERROR;
    if (!freshness_check(options, options->output, err))
        return OUTCOME_ERROR;
    bool is_site = options->input_list || options->operands.count > 1 ||
                   file_is_folder(options->files, options->operands.items[0]);
    struct pyramid_options pyramid = options->pyramid;
    pyramid.doors = options->doors;
    struct tally tally = {0};
    struct web_map_request request = {.plan = options_plan_request(options),
                                      .is_site = is_site,
                                      .options = &pyramid,
                                      .reuse = freshness_reuse_options(options),
                                      .tally = &tally,
                                      .monitor = {report_error, progress_bar}};
    bool all_written;
    if (!web_map_write(&request, &all_written, err))
        return OUTCOME_ERROR;
    freshness_report(options, &tally);
    return all_written ? OUTCOME_SUCCESS : OUTCOME_REPORTED_ERRORS;
}

static const char *const format_names[] = {"png", "webp", "jpeg", NULL};

static OPTION_SETTER(set_format)
{
    const char *name = name_fold_case(&options->arena, value);
    if (parse_choice(strcmp(name, "jpg") ? name : "jpeg", format_names, err) < 0)
        return false;
    return image_format_find(name, &options->encoding.format);
}

static const char *const hidden_marker_choices[] = {"include", "omit", NULL};

static OPTION_SETTER(set_hidden_markers)
{
    int choice = parse_choice(value, hidden_marker_choices, err);
    options->pyramid.hidden_markers = choice ? HIDDEN_MARKERS_OMITTED : HIDDEN_MARKERS_INCLUDED;
    return choice >= 0;
}

static OPTION_SETTER(set_piece_size)
{
    int64_t *side = &options->pyramid.piece_side;
    bool is_in_range = parse_integer(value, MIN_PIECE_SIDE, MAX_PIECE_SIDE, side, err);
    return (is_in_range && *side % 2 == 0) ||
           FAIL(err, "an even number from %d to %d", MIN_PIECE_SIDE, MAX_PIECE_SIDE);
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
        {"output", 'o', TEXT("DIR", output, "the folder for the pieces and index.html"),
         INCIDENTAL},
        {"title", 0, TEXT("TEXT", pyramid.title, "the name of the site or page")},
        {"piece-size", 0, OPTION("N", set_piece_size, "a piece's side in pixels (default 256)")},
        {"zoom", 0, OPTION("A-B", set_zoom, "only these levels; 0 is one piece")},
        {"format", 0, OPTION("NAME", set_format, "png (default), webp or jpeg"),
         .choices = format_names},
        {0},
    },
};

static const struct option_group player_group = {
    "For players",
    (const struct option_spec[]){
        {"markers", 0,
         TEXTS("SELECTOR", scene.selection.markers, "mark objects of this name, class or layer")},
        {"marker-property", 0,
         TEXTS("NAME", pyramid.marker_properties, "publish this property of the markers")},
        {"hidden-markers", 0,
         OPTION("WHAT", set_hidden_markers, "include or omit those on invisible layers"),
         .choices = hidden_marker_choices},
        {"toggle-layer", 0,
         TEXTS("NAME", scene.selection.toggled_layers, "give this layer a switch")},
        {0},
    },
};

const struct command pyramid_command = {
    .name = "pyramid",
    .summary = "Make a zoomable web map that opens from a folder.",
    .examples = "  tmrender pyramid map.tmx -o web\n"
                "  tmrender pyramid maps/ -o site --markers npc --markers exit --link map,place\n"
                "  tmrender pyramid land.world --toggle-layer Roofs --format webp -o web\n",
    .usage = "  tmrender pyramid [OPTIONS] INPUT... -o DIR\n"
             "\n"
             "One map or world gives DIR/{z}/{x}/{y}.png and the viewer, DIR/index.html.\n"
             "A folder or several inputs give a site, with an index and a search. A second\n"
             "run rewrites only what has changed, and removes its own stale files.\n",
    .groups = {&pyramid_group, &player_group, &door_options, &freshness_options,
               &compression_options, &batch_options, &search_options, PICTURE_GROUPS,
               &force_options, &general_options},
    .first_screen = {"output", "title", "format", "markers", "marker-property", "link",
                     "toggle-layer", "zoom", "scale", "hide-layer", "hide-shapes", "background",
                     "watch"},
    .run = run,
};
