/* The options that lint and pyramid share, which say how a game's maps are joined. */
#include "cli/options/option_groups.h"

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
