/* The options that set a picture's size and choose what is in it. */
#include "base/color.h"
#include "base/stated_limits.h"
#include "cli/options/option_spec.h"
#include "files/file_source.h"

#include <errno.h>
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

static const char *const filter_names[] = {"area", "nearest", "smooth", NULL};

static OPTION_SETTER(set_scale)
{
    const double smallest = 0.000001;
    char *end;
    double scale = strtod(value, &end);
    if (*end || !(scale >= smallest && scale <= (double)MAX_SCALE))
        return FAIL(err, "a number, such as 0.5, from %f to %" PRId64, smallest, MAX_SCALE);
    options->scene.scale = ratio_near(scale);
    return true;
}

static OPTION_SETTER(set_no_smoothing)
{
    options->scene.filter = FILTER_NEAREST;
    return true;
}

static OPTION_SETTER(set_background)
{
    options->scene.map_background = !strcmp(value, "map");
    if (options->scene.map_background || color_parse_loosely(value, &options->scene.background))
        return true;
    return FAIL(err, "'#RRGGBB', '#AARRGGBB', a colour's name, or map");
}

const struct option_group size_options = {
    "Size",
    (const struct option_spec[]){
        {"scale", 's', OPTION("FACTOR", set_scale, "scale the picture")},
        {"tilesize", 't',
         INTEGER("N", scene.tile_size, 1, MAX_OUTPUT_SIDE,
                 "make each cell N x N pixels, whatever --scale is")},
        {"size", 0, BOX("N|WxH", scene.shrink_box, INT32_MAX, "shrink to fit that box")},
        {"fit", 0, BOX("WxH", scene.fit_box, MAX_OUTPUT_SIDE, "scale up or down to fit that box")},
        {"fill", 0,
         BOX("WxH", scene.fill_box, MAX_OUTPUT_SIDE, "scale to cover that box, and crop to it")},
        {"filter", 0,
         CHOICE("NAME", scene.filter, filter_names, "area (default), nearest or smooth")},
        {"no-smoothing", 0, OPTION(NULL, set_no_smoothing, "the same as --filter nearest")},
        {"anti-aliasing", 'a',
         FLAG(scene.soft_edges, "soften the edges of turned and stretched tiles")},
        {"max-pixels", 0,
         INTEGER("N", encoding.max_pixels, 1, MAX_OUTPUT_SIDE *MAX_OUTPUT_SIDE,
                 "refuse a larger picture (default 16000000000)")},
        {0},
    },
};

const struct option_group selection_options = {
    "What is drawn",
    (const struct option_spec[]){
        {"show-layer", 0,
         TEXTS("NAME", scene.selection.show_layers,
               "draw only these layers: a name, glob or Group/Layer")},
        {"hide-layer", 0, TEXTS("NAME", scene.selection.hide_layers, "leave out these layers")},
        {"show-object", 0, TEXTS("NAME", scene.selection.show_objects, "draw only these objects")},
        {"hide-object", 0, TEXTS("NAME", scene.selection.hide_objects, "leave out these objects")},
        {"show-class", 0,
         TEXTS("NAME", scene.selection.show_classes,
               "draw only the objects or layers of this class")},
        {"hide-class", 0,
         TEXTS("NAME", scene.selection.hide_classes,
               "leave out the objects and layers of this class")},
        {"ignore-visibility", 0,
         FLAG(scene.selection.ignore_visibility, "draw invisible layers too")},
        {"hide-tile-layers", 0,
         FLAG(scene.selection.hide_tile_layers, "leave out all tile layers")},
        {"hide-object-layers", 0,
         FLAG(scene.selection.hide_object_layers, "leave out all object layers")},
        {"hide-image-layers", 0,
         FLAG(scene.selection.hide_image_layers, "leave out all image layers")},
        {"hide-shapes", 0,
         FLAG(scene.selection.hide_shapes, "leave out shapes; keep tile objects and text")},
        {"background", 0,
         OPTION("COLOR", set_background, "'#RRGGBB', '#AARRGGBB', or map for the map's own")},
        {"advance-animations", 0,
         INTEGER("MS", scene.time, 0, MAX_TIME, "show animated tiles as they are after MS")},
        {0},
    },
};

static OPTION_SETTER(set_folder)
{
    struct file_status status;
    if (!file_get_status(&disk_files, value, FOLLOW_LINK, &status))
        return FAIL(err, "a folder (%s)", strerror(errno));
    if (status.type != FILE_FOLDER)
        return FAIL(err, "a folder");
    return option_set_text(options, spec, value, err);
}

const struct option_group input_options = {
    "Files that maps use",
    (const struct option_spec[]){
        {"base-dir", 0, OPTION("DIR", set_folder, "resolve a map's own paths from DIR"),
         IN_MEMBER(load.base_folder), INCIDENTAL},
        {"root", 0, OPTION("DIR", set_folder, "refuse to read any file outside DIR"),
         IN_MEMBER(root), INCIDENTAL},
        {0},
    },
};

const struct option_group art_options = {
    "Art and fonts",
    (const struct option_spec[]){
        {"allow-missing", 0,
         FLAG(scene.allow_missing, "warn of missing files and tiles, and go on")},
        {"font-dir", 0, OPTION("DIR", set_folder, "take fonts from DIR and not from the system"),
         IN_MEMBER(scene.font_folder), INCIDENTAL},
        {0},
    },
};
