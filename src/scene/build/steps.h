/* steps.h: the steps that build a scene, in the order in which build.c takes them. One that fails
 * leaves its cause in the builder's error. */
#pragma once

#include "scene/build/builder.h"

/* Fails if there are too many things to make stamps of. It needs no art. */
bool check_scene_limits(struct builder *builder);
/* Fails if this picture depends on a value that the loader could not read. The model holds a
 * default for each, and the message in an `unreadable` member. */
bool check_unreadable_values(struct builder *builder);

/* Replaces the view's areas with the tightest boxes round the content. */
bool fit_to_content(struct builder *builder);
/* Sets the view's window, scale, size and transforms, and the camera. */
bool frame_view(struct builder *builder);

/* Adds a pass with one stamp for each distinct gid. */
bool add_tile_layer(struct builder *builder, const struct layer_place *place);
bool add_image_layer(struct builder *builder, const struct layer_place *place);
/* Adds the pass of the images that the options stand on cells. */
bool add_sprites(struct builder *builder);
/* Puts the passes, and what stands in the isometric view, in their drawing order. */
void order_by_depth(struct builder *builder);

/* Adds the grid and the coordinates of the place's map. */
bool add_cell_marks(struct builder *builder, const struct layer_place *place);
/* Outlines a named cell. */
bool add_highlight(struct builder *builder, struct position cell);
/* Adds objects' names to the item overlays, so that none touches another. They are placed over the
 * whole view, whatever part of it is shown, so a crop has the same ones in the same places. */
bool add_names(struct builder *builder);

/* Sets the scene's `kept`. Fails, naming the cause, if anything would add or mix colours. */
bool keep_palette(struct builder *builder, struct scene *scene);
/* Gives each pass its zoom, makes it read-only, and fills in the scene, whose arena must be the
 * builder's. */
void settle_scene(struct builder *builder, struct scene *scene);
/* Fails, naming the input at `path`, if the settled scene is too much work to draw. */
bool check_workload(const struct scene *scene, const char *path, struct error *err);
