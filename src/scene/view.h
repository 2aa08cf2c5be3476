/* view.h: how large a picture is, which part of it is shown, and how its coordinates relate.
 *
 * The maps lie on the flat canvas, whose pixels are those of scale 1. It starts at the corner of
 * the maps, whatever part is shown, so a crop has exactly the pixels of the whole. The view is that
 * canvas, or its isometric projection. The output is a window on the view, scaled. */
#pragma once

#include "scene/canvas_ends.h"

struct view {
    struct rect flat_area; /* Nothing outside this part of the flat canvas is drawn. */
    bool projected;
    struct affine projection; /* from the flat canvas to the view */
    struct rect area;         /* All of the view outside this is background. */
    struct rect window;       /* the part of the view that is shown */

    struct position size; /* of the output */
    struct ratio scale_x, scale_y;
    /* Output pixels are laid out from the view's pixel `anchor`, and the first are `skipped`. */
    struct position anchor, skipped;
    struct affine to_output, world_to_output;

    struct canvas_ends ends; /* for messages */
};

/* The scale, rounded up: how many working pixels each pixel of the view needs. */
struct position view_zoom(const struct view *view);
/* From the view back to the flat canvas. */
struct affine view_to_flat(const struct view *view);
/* Takes lengths in output pixels to lengths in the view. */
struct affine view_unscaling(const struct view *view);

/* Makes the output into one rectangle of itself, which may reach past its edges. Each pixel stays
 * what it was. */
void view_narrow(struct view *view, struct rect part);

/* For a failure over the output's size: starts `err` with what stretches the canvas, if the whole
 * is shown and anything but one map's own size does. */
void view_explain_size(const struct view *view, struct error *err);
