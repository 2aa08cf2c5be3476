/* The options that frame and project a picture, and add to it. */

#include "base/names.h"
#include "base/stated_limits.h"
#include "cli/options/option_spec.h"

#include <math.h>
#include <string.h>

/* Each list is in the order of its enum, or of the flags in add_overlays(). */
static const char *const bounds_names[] = {"tiled", "map", "content", NULL};
static const char *const origin_names[] = {"top", "left", NULL};
static const char *const overlay_names[] = {"grid", "coords", "collision", "names", NULL};

static OPTION_SETTER(set_center)
{
    double cell[2];
    if (!parse_reals(value, ',', cell, 2))
        return FAIL(err, "a cell, such as 12,7 or 12.5,7");
    options->scene.framing.has_center = true;
    options->scene.framing.center = (struct point){cell[0], cell[1]};
    return true;
}

static OPTION_SETTER(set_orientation)
{
    options->scene.overrides_orientation = true;
    return option_set_choice(options, spec, value, err);
}

static OPTION_SETTER(add_sprite)
{
    const char *at = strrchr(value, '@');
    double numbers[] = {0, 0, 1};
    bool is_valid = at && at != value;
    if (is_valid && !parse_reals(at + 1, ',', numbers, 2))
        is_valid = parse_reals(at + 1, ',', numbers, 3);
    if (!is_valid || numbers[2] != floor(numbers[2]) || fabs(numbers[2]) > INT32_MAX)
        return FAIL(err, "IMAGE@X,Y or IMAGE@X,Y,Z with a whole Z, such as hero.png@12,7");
    const char *path = arena_substring(&options->arena, value, (size_t)(at - value));
    ARENA_APPEND(&options->arena, options->named_files, path);
    ARENA_APPEND(
        &options->arena, options->scene.sprites,
        (struct added_sprite){{.path = path}, {numbers[0], numbers[1]}, (int32_t)numbers[2]});
    return true;
}

static bool add_cell(struct options *options, cell_list *cells, const char *value,
                     struct error *err)
{
    struct position cell;
    if (!parse_position(value, &cell, err))
        return false;
    ARENA_APPEND(&options->arena, *cells, cell);
    return true;
}

static OPTION_SETTER(add_revealed_cell)
{
    return add_cell(options, &options->scene.revealed_cells, value, err);
}

static OPTION_SETTER(add_highlight)
{
    return add_cell(options, &options->scene.overlays.highlights, value, err);
}

static OPTION_SETTER(add_opacity)
{
    const char *equals = strrchr(value, '=');
    double opacity;
    if (!equals || equals == value || !parse_reals(equals + 1, 0, &opacity, 1) || opacity < 0 ||
        opacity > 1)
        return FAIL(err, "LAYER=F with F from 0 to 1, such as Roof=0.5");
    const char *selector = arena_substring(&options->arena, value, (size_t)(equals - value));
    ARENA_APPEND(&options->arena, options->scene.selection.opacities,
                 (struct opacity_rule){selector, opacity});
    return true;
}

static OPTION_SETTER(add_overlays)
{
    struct overlays *overlays = &options->scene.overlays;
    bool *const flags[] = {&overlays->grid, &overlays->coordinates, &overlays->collision,
                           &overlays->names};
    for (char *rest = arena_string(&options->arena, value); rest;) {
        int choice = parse_choice(take_field(&rest, ","), overlay_names, err);
        if (choice < 0) {
            error_append(err, ", or several with commas between");
            return false;
        }
        *flags[choice] = true;
    }
    return true;
}

static OPTION_SETTER(set_project)
{
    ARENA_APPEND(&options->arena, options->named_files, value);
    options->scene.project_classes.project = value;
    return value[0] || FAIL(err, "a name");
}

const struct option_group framing_options = {
    "Framing",
    (const struct option_spec[]){
        {"bounds", 0,
         CHOICE("WHICH", scene.framing.bounds, bounds_names,
                "tiled (default), map, or content: all that is drawn")},
        {"crop", 0, AREA(scene.framing.crop, "show that rectangle of the unscaled picture")},
        {"crop-cells", 0, AREA(scene.framing.crop_cells, "show the box round those cells")},
        {"crop-object", 0,
         TEXT("NAME", scene.framing.crop_object, "show the box round an object, by name or class")},
        {0},
    },
};

const struct option_group camera_options = {
    "Camera",
    (const struct option_spec[]){
        {"viewport", 0,
         BOX("WxH", scene.framing.viewport, MAX_OUTPUT_SIDE,
             "show a camera's view of that size, with parallax")},
        {"center", 0, OPTION("X,Y", set_center, "aim the camera, or --fill, at that cell")},
        {0},
    },
};

const struct option_group projection_options = {
    "Projection and depth",
    (const struct option_spec[]){
        {"isometric", 0, FLAG(scene.isometric, "show an orthogonal map as a 2:1 isometric view")},
        {"orientation", 0,
         OPTION("NAME", set_orientation, "lay the cells out on another kind of grid"),
         IN_MEMBER(scene.orientation), .choices = orientation_names},
        {"origin", 0,
         CHOICE("CORNER", scene.origin, origin_names,
                "put isometric cell 0,0 at the top (default) or left")},
        {"depth-sort", 0, FLAG(scene.sorts_by_depth, "draw by the property z, then back to front")},
        {"sprite", 0, OPTION("IMAGE@X,Y[,Z]", add_sprite, "stand an image on a cell; repeatable")},
        {"reveal", 0,
         OPTION("X,Y", add_revealed_cell, "leave out the roof over a cell; repeatable")},
        {0},
    },
};

const struct option_group overlay_options = {
    "Overlays",
    (const struct option_spec[]){
        {"opacity", 0, OPTION("LAYER=F", add_opacity, "override a layer's opacity; repeatable")},
        {"overlay", 0, OPTION("LIST", add_overlays, "draw any of grid,coords,collision,names"),
         .choices = overlay_names},
        {"project", 0,
         OPTION("FILE", set_project, "take class colours and z from a .tiled-project"), INCIDENTAL},
        {"highlight", 0, OPTION("X,Y", add_highlight, "outline a cell; repeatable")},
        {0},
    },
};
