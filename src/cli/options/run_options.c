/* The options that say how a run goes, how its images are stored and compared, and how its
 * maps are joined. */
#include "base/names.h"

#include "base/stated_limits.h"
#include "cli/options/option_spec.h"

#include <string.h>

enum { MAX_FRAMES = 1000000 };

static const char *const compression_names[] = {"fast", "small", NULL};
static const char *const channel_names[] = {"rgba", "rgb", NULL};

static OPTION_SETTER(set_channels)
{
    int choice = parse_choice(value, channel_names, err);
    options->scene.flatten = choice == 1;
    options->encoding.channels = options->scene.flatten ? PIXELS_RGB : PIXELS_RGBA;
    return choice >= 0;
}

static OPTION_SETTER(set_format)
{
    const char *name = name_fold_case(&options->arena, value);
    options->format_extension = strcmp(name, "jpeg") ? name : "jpg";
    if (image_format_find(value, &options->encoding.format))
        return true;
    return FAIL(err, "%s", option_help(&options->arena, spec));
}

static OPTION_SETTER(set_compression)
{
    int choice = parse_choice(value, compression_names, err);
    options->encoding.small = choice == 1;
    return choice >= 0;
}

const struct option_group format_options = {
    "Image format",
    (const struct option_spec[]){
        {"format", 0, OPTION("NAME", set_format, NULL), .list_choices = output_format_names},
        {"channels", 0, OPTION("WHICH", set_channels, "give every PNG exactly rgba, or rgb"),
         .choices = channel_names},
        {0},
    },
};

const struct option_group compression_options = {
    "Compression",
    (const struct option_spec[]){
        {"quality", 0,
         INTEGER("N", encoding.quality, 1, 100, "JPEG and lossy WebP quality, 1 to 100")},
        {"compression", 0,
         OPTION("MODE", set_compression, "fast (default) or small; both are lossless"),
         .choices = compression_names},
        {0},
    },
};

const struct option_group palette_options = {
    "Indexed images",
    (const struct option_spec[]){
        {"keep-palette", 0, FLAG(scene.keeps_palette, "write the atlas's own palette and indices")},
        {0},
    },
};

static OPTION_SETTER(set_shard)
{
    int64_t parts[2];
    if (!parse_integers(value, '/', parts, 2) || parts[0] < 1 || parts[0] > parts[1])
        return FAIL(err, "K/N, with K from 1 to N");
    options->shard = (struct shard){parts[0], parts[1]};
    return true;
}

const struct option_group batch_options = {
    "Many inputs",
    (const struct option_spec[]){
        {"files-from", 0, TEXT("FILE", input_list, "more inputs, one a line; - is standard input"),
         INCIDENTAL},
        {"null", '0', FLAG(list_has_nuls, "that list is separated by NULs, as find's -print0"),
         INCIDENTAL},
        {"shard", 0, OPTION("K/N", set_shard, "only the K-th of N stable parts"), INCIDENTAL},
        {0},
    },
};

const struct option_group series_options = {
    "Many pictures of one input",
    (const struct option_spec[]){
        {"split", 0,
         BOX("WxH", part_size, MAX_OUTPUT_SIDE,
             "cut into images of that size, named by {x} and {y}")},
        {"frames", 0,
         INTEGER("N", frame_count, 0, MAX_FRAMES, "N images in time: out0.png, out1.png...")},
        {"frame-duration", 0,
         INTEGER("MS", frame_duration, 0, MAX_TIME, "the time between them (default 100)")},
        {0},
    },
};

const struct option_group search_options = {
    "Searching folders",
    (const struct option_spec[]){
        {"exclude", 0, TEXTS("GLOB", excludes, "pass over these files and folders; repeatable"),
         INCIDENTAL},
        {0},
    },
};

const struct option_group force_options = {
    "Existing files",
    (const struct option_spec[]){
        {"force", 0, FLAG(force, "replace files that tmrender did not write"), INCIDENTAL},
        {0},
    },
};

static OPTION_SETTER(ignore)
{
    (void)options;
    return true;
}

const struct option_group general_options = {
    "General",
    (const struct option_spec[]){
        {"jobs", 'j',
         INTEGER("N", encoding.threads, 1, INT32_MAX, "threads (default: one for each processor)"),
         INCIDENTAL},
        {"quiet", 'q', FLAG(quiet, "no warnings and no progress bar"), INCIDENTAL},
        {"help", 'h', FLAG(wants_help, "show examples and the common options")},
        {"help-all", 0, FLAG(wants_all_help, "show every option")},
        {"version", 'v', FLAG(wants_version, "show the version")},
        /* Qt's, which scripts pass to tmxrasterizer. */
        {"platform", 0, OPTION("NAME", ignore, NULL), INCIDENTAL},
        {0},
    },
};

static OPTION_SETTER(add_ignored)
{
    struct rect area;
    if (!parse_rectangle(value, &area, err))
        return false;
    ARENA_APPEND(&options->arena, options->tolerance.ignored, area);
    return true;
}

const struct option_group comparison_options = {
    "Loosening the comparison, which is exact by default",
    (const struct option_spec[]){
        {"tolerance", 0,
         INTEGER("N", tolerance.levels, 0, 255, "let each channel be off by N of 255")},
        {"max-diff-pixels", 0, INTEGER("N", tolerance.pixels, 0, INT64_MAX, "let N pixels differ")},
        {"ignore", 0, OPTION("X,Y,W,H", add_ignored, "leave out those output pixels; repeatable")},
        {0},
    },
};

const struct option_group compared_animation_options = {
    "Animations",
    (const struct option_spec[]){
        {"animate", 0, FLAG(animates, "compare a map's whole loop, not one picture")},
        {"duration", 0,
         INTEGER("MS", loop_duration, 1, MAX_TIME, "its length (default: one whole cycle)")},
        {0},
    },
};

static OPTION_SETTER(add_link)
{
    struct link_pattern link;
    if (!link_pattern_parse(&options->arena, value, &link, err))
        return false;
    ARENA_APPEND(&options->arena, options->doors.links, link);
    return true;
}

const struct option_group door_options = {
    "Doors",
    (const struct option_spec[]){
        {"link", 0, OPTION("PATTERN", add_link, "doors: MAP[,OBJECT], MAP,X,Y or NAME=TEXT")},
        {"link-pixels", 0, FLAG(doors.in_pixels, "their X and Y are pixels, and not cells")},
        {"start", 0, TEXT("MAP", doors.start, "the map where the game begins")},
        {0},
    },
};
