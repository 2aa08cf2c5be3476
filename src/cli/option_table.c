#include "cli/option_table.h"

#include "base/color.h"
#include "base/names.h"
#include "base/stated_limits.h"

#include <errno.h>
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

#define LONGEST_TIME (INT64_C(1) << 40)
enum { MOST_FRAMES = 1000000 };

static bool parse_integer(const char *text, int64_t low, int64_t high, int64_t *value,
                          struct error *err)
{
    char *end;
    *value = strtoll(text, &end, 10);
    return (end != text && !*end && *value >= low && *value <= high) ||
           FAIL(err, "a whole number from %" PRId64 " to %" PRId64, low, high);
}

/* The value's place in `choices`, or -1. */
static int parse_choice(const char *text, const char *const *choices, struct error *err)
{
    struct arena scratch = {0};
    int choice = name_find(choices, name_fold_case(&scratch, text));
    error_set(err, "%s", name_alternatives(&scratch, choices));
    arena_free(&scratch);
    return choice;
}

static bool set_output(struct options *options, const char *value, struct error *err)
{
    options->output = value;
    return value[0] || FAIL(err, "a file name");
}

static bool set_format(struct options *options, const char *value, struct error *err)
{
    options->format_is_given = true;
    return image_format_find(value, &options->encoding.format) ||
           FAIL(err, "png, jpeg, bmp, tga or webp");
}

static bool set_quality(struct options *options, const char *value, struct error *err)
{
    int64_t quality;
    bool valid = parse_integer(value, 1, 100, &quality, err);
    options->encoding.quality = valid ? (int)quality : 0;
    return valid;
}

static bool set_compression(struct options *options, const char *value, struct error *err)
{
    int choice = parse_choice(value, (const char *const[]){"fast", "small", NULL}, err);
    options->encoding.small = choice == 1;
    return choice >= 0;
}

static bool set_jobs(struct options *options, const char *value, struct error *err)
{
    int64_t jobs;
    bool valid = parse_integer(value, 1, INT32_MAX, &jobs, err);
    options->encoding.threads = valid ? (int)jobs : 0;
    return valid;
}

static bool set_scale(struct options *options, const char *value, struct error *err)
{
    const double smallest = 0.000001;
    char *end;
    double scale = strtod(value, &end);
    if (*end || !(scale >= smallest && scale <= (double)LARGEST_SCALE))
        return FAIL(err, "a number, such as 0.5, from %f to %" PRId64, smallest, LARGEST_SCALE);
    options->scene.scale = ratio_near(scale);
    return true;
}

static bool set_tile_size(struct options *options, const char *value, struct error *err)
{
    return parse_integer(value, 1, LONGEST_OUTPUT_SIDE, &options->scene.tile_size, err);
}

static bool set_size(struct options *options, const char *value, struct error *err)
{
    return parse_integer(value, 1, INT32_MAX, &options->scene.fit_size, err);
}

static bool set_filter(struct options *options, const char *value, struct error *err)
{
    int choice = parse_choice(value, (const char *const[]){"area", "nearest", "smooth", NULL}, err);
    options->scene.filter = (enum filter)choice;
    return choice >= 0;
}

static bool set_no_smoothing(struct options *options, const char *value, struct error *err)
{
    (void)value;
    return set_filter(options, "nearest", err);
}

static bool set_background(struct options *options, const char *value, struct error *err)
{
    options->scene.map_background = !strcmp(value, "map");
    return options->scene.map_background ||
           color_parse_loosely(value, &options->scene.background) ||
           FAIL(err, "'#RRGGBB', '#AARRGGBB', a colour's name, or map");
}

static bool set_font_folder(struct options *options, const char *value, struct error *err)
{
    struct stat status;
    options->scene.font_folder = value;
    if (stat(value, &status))
        return FAIL(err, "a folder (%s)", strerror(errno));
    return S_ISDIR(status.st_mode) || FAIL(err, "a folder");
}

static bool set_orientation(struct options *options, const char *value, struct error *err)
{
    int choice = parse_choice(value, orientation_names, err);
    options->scene.overrides_orientation = true;
    options->scene.orientation = (enum orientation)choice;
    return choice >= 0;
}

static bool set_time(struct options *options, const char *value, struct error *err)
{
    return parse_integer(value, 0, LONGEST_TIME, &options->scene.time, err);
}

static bool set_frames(struct options *options, const char *value, struct error *err)
{
    return parse_integer(value, 0, MOST_FRAMES, &options->frame_count, err);
}

static bool set_frame_duration(struct options *options, const char *value, struct error *err)
{
    return parse_integer(value, 0, LONGEST_TIME, &options->frame_duration, err);
}

static bool ignore(struct options *options, const char *value, struct error *err)
{
    (void)options, (void)value, (void)err;
    return true;
}

#define CALLS(function) function, 0
#define SETS(member) NULL, offsetof(struct options, member)

const struct option_spec option_specs[] = {
    {"output", 'o', "FILE", CALLS(set_output), "the image to write; - is standard output",
     "Output"},
    {"format", 0, "NAME", CALLS(set_format), "png, jpeg, bmp, tga or webp (default: by extension)",
     NULL},
    {"quality", 0, "N", CALLS(set_quality), "JPEG and lossy WebP quality, 1 to 100", NULL},
    {"compression", 0, "MODE", CALLS(set_compression), "fast (default) or small; both are lossless",
     NULL},

    {"scale", 's', "FACTOR", CALLS(set_scale), "scale the picture", "Size"},
    {"tilesize", 't', "N", CALLS(set_tile_size), "make each cell N x N pixels; beats --scale",
     NULL},
    {"size", 0, "N", CALLS(set_size), "shrink to fit N x N pixels; beats both", NULL},
    {"filter", 0, "NAME", CALLS(set_filter), "area (default), nearest or smooth", NULL},
    {"no-smoothing", 0, NULL, CALLS(set_no_smoothing), "the same as --filter nearest", NULL},
    {"anti-aliasing", 'a', NULL, SETS(scene.soft_edges),
     "soften the edges of turned and stretched tiles", NULL},

    {"show-layer", 0, "NAME", SETS(scene.selection.show_layers),
     "draw only these layers: a name, glob or Group/Layer", "What is drawn"},
    {"hide-layer", 0, "NAME", SETS(scene.selection.hide_layers), "leave out these layers", NULL},
    {"show-object", 0, "NAME", SETS(scene.selection.show_objects), "draw only these objects", NULL},
    {"hide-object", 0, "NAME", SETS(scene.selection.hide_objects), "leave out these objects", NULL},
    {"ignore-visibility", 0, NULL, SETS(scene.selection.ignore_visibility),
     "draw invisible layers too", NULL},
    {"hide-tile-layers", 0, NULL, SETS(scene.selection.hide_tile_layers),
     "leave out all tile layers", NULL},
    {"hide-object-layers", 0, NULL, SETS(scene.selection.hide_object_layers),
     "leave out all object layers", NULL},
    {"hide-image-layers", 0, NULL, SETS(scene.selection.hide_image_layers),
     "leave out all image layers", NULL},
    {"hide-shapes", 0, NULL, SETS(scene.selection.hide_shapes),
     "leave out shapes; keep tile objects and text", NULL},
    {"background", 0, "COLOR", CALLS(set_background),
     "'#RRGGBB', '#AARRGGBB', or map for the map's own", NULL},
    {"font-dir", 0, "DIR", CALLS(set_font_folder), "take fonts from DIR and not from the system",
     NULL},
    {"allow-missing", 0, NULL, SETS(scene.allow_missing),
     "warn of missing files and tiles, and go on", NULL},

    {"isometric", 0, NULL, SETS(scene.isometric), "show an orthogonal map as a 2:1 isometric view",
     "Projection"},
    {"orientation", 0, "NAME", CALLS(set_orientation), "lay the cells out on another kind of grid",
     NULL},

    {"advance-animations", 0, "MS", CALLS(set_time), "show animated tiles as they are after MS",
     "Time"},
    {"frames", 0, "N", CALLS(set_frames), "write N images: out0.png, out1.png...", NULL},
    {"frame-duration", 0, "MS", CALLS(set_frame_duration), "the time between them (default 100)",
     NULL},

    {"jobs", 'j', "N", CALLS(set_jobs), "threads (default: one for each processor)", "General"},
    {"quiet", 'q', NULL, SETS(quiet), "no warnings and no progress bar", NULL},
    {"help", 'h', NULL, SETS(wants_help), "show this help", NULL},
    {"version", 'v', NULL, SETS(wants_version), "show the version", NULL},
    /* Qt's, which scripts pass to tmxrasterizer. */
    {"help-all", 0, NULL, SETS(wants_help), NULL, NULL},
    {"platform", 0, "NAME", CALLS(ignore), NULL, NULL},
    {0},
};
