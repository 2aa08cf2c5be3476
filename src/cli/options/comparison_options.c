/* The options that check and diff share, which say how pictures are compared. */
#include "base/stated_limits.h"
#include "cli/options/option_groups.h"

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
