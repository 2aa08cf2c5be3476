/* The options that frame and project a picture, and add to it. */
#include "cli/option_groups.h"

static OPTION_SETTER(set_orientation)
{
    options->scene.overrides_orientation = true;
    return option_set_choice(options, spec, value, err);
}

const struct option_group framing_options = {"Framing", (const struct option_spec[]){{0}}};

const struct option_group projection_options = {
    "Projection",
    (const struct option_spec[]){
        {"isometric", 0, FLAG(scene.isometric, "show an orthogonal map as a 2:1 isometric view")},
        {"orientation", 0,
         OPTION("NAME", set_orientation, "lay the cells out on another kind of grid"),
         IN_MEMBER(scene.orientation), .choices = orientation_names},
        {0},
    },
};

const struct option_group overlay_options = {"Overlays", (const struct option_spec[]){{0}}};
