/* view.h: how large a picture is, which part of it is shown, and how its coordinates relate.
 *
 * The maps lie on the flat canvas, whose pixels are those of scale 1. It starts at the corner of
 * the maps, whatever part is shown, so a crop has exactly the pixels of the whole. The view is that
 * canvas, or its isometric projection. The output is a window on the view, scaled. */
#pragma once

#include "scene/canvas_ends.h"

struct view {
    struct position canvas_corner; /* The flat canvas starts at this pixel of the world. */
    struct rect flat_area;         /* Nothing outside this part of the flat canvas is drawn. */
    bool projected;
    struct affine projection; /* This takes the flat canvas to the view. */
    struct rect area;         /* All of the view outside this is background. */
    struct rect window;       /* This part of the view is shown. */

    struct position size; /* The output has this many pixels. */
    struct ratio scale_x, scale_y;
    /* Scaled pixels are laid out from the view's pixel `anchor`. The output starts after the first
     * `skipped` of them. */
    struct position anchor, skipped;
    /* These take the view's coordinates, and the world's, to the output. */
    struct affine to_output, world_to_output;

    struct canvas_ends ends; /* These serve only for messages. */
};

/* Returns the scale, rounded up, which is how many working pixels each pixel of the view needs. */
struct position view_zoom(const struct view *view);
/* Takes the view back to the flat canvas. */
struct affine view_to_flat(const struct view *view);
/* Takes lengths in output pixels to lengths in the view. */
struct affine view_unscaling(const struct view *view);

/* Makes the output into one rectangle of itself, which may reach past its edges. Each pixel stays
 * what it was. */
void view_narrow(struct view *view, struct rect part);

/* Starts `err`, which is about the output's size, with what stretches the canvas. It adds nothing
 * if only a part is shown, or if the canvas is just one map's own cells. */
void view_explain_size(const struct view *view, struct error *err);
