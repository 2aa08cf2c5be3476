/* builder.h: what the parts that build a scene share. */
#pragma once

#include "scene/scene.h"

/* A tile object, glyph or sprite that stands on the isometric view. */
struct upright_stamp {
    size_t order;
    struct stamp stamp;
};

struct builder {
    struct scene *scene;
    const struct world *world;
    const struct scene_options *options;
    struct image_store *images;
    struct error *err;
    const struct layer_filter *layer_filter;
    struct sprite_cache *sprites;
    struct dictionary *shared_outlines, *listed_animations;
    struct fonts *fonts;           /* NULL until there is text */
    struct position canvas_corner; /* in the world's pixels */
    bool has_camera, has_roof;
    struct point camera; /* on the flat canvas */
    pass_list passes, view_passes;
    LIST(struct upright_stamp) upright;
    /* Overlays wait here to go on top: those of cells lie flat, and the others are in the view. */
    pass_list cell_overlays;
    stamp_list item_overlays;
    /* Against the limit on sprites and glyphs. */
    struct dictionary *counted_bitmaps; /* NULL at first */
    int64_t art_bytes, source_bytes;
    bool has_too_much_art;
};

/* A layer, and where it is drawn. */
struct layer_site {
    const struct map *map;
    const struct layer *layer;
    struct grid grid;
    struct position map_origin; /* on the canvas */
    struct position origin;     /* the same, as parallax moves it for this layer */
    double opacity;
};

/* builder.c */

/* The site of the world's `number`th map itself, with no layer. */
struct layer_site builder_map_site(const struct builder *builder, size_t number);
/* Stops at the first false, and fails at a layer that has too much art. */
bool for_each_drawn_layer(struct builder *builder,
                          bool (*act)(struct builder *, const struct layer_site *));
/* With `allow_missing`, turns the builder's error into a warning and returns true. */
bool builder_excuse(struct builder *builder);
/* Reports that the picture needs something that cannot be had. With `allow_missing` that is a
 * warning and the result is true. `place` is where in the layer, or "". */
bool builder_report_missing(struct builder *builder, const struct layer_site *site, int line,
                            const char *place, const struct error *cause);
/* The whole bitmap at `opacity`, in the tint of `layer` unless that is NULL. */
struct sprite_recipe layer_recipe(const struct layer *layer, const struct bitmap *bitmap,
                                  double opacity);
/* Of the site's layer, or of an object or a gid there. The caller sets its feet. */
struct stamp_source *builder_new_source(struct builder *builder, const struct layer_site *site,
                                        const struct object *object, uint32_t gid);
/* Takes over the list. */
struct pass builder_item_pass(struct builder *builder, stamp_list stamps);
/* Puts a pass that is in the view's coordinates over all that is there so far. */
void builder_add_view_pass(struct builder *builder, struct pass pass);
/* Adds a stamp that is placed in the view: to `stamps`, or else to the isometric view. */
void builder_add_standing(struct builder *builder, struct stamp stamp, stamp_list *stamps);
struct fonts *builder_fonts(struct builder *builder);

/* art_budget.c: past the limit on sprites and glyphs, these set `has_too_much_art`. */

/* As stamp_of_image(), but then draws nothing. */
struct stamp budgeted_image_stamp(struct builder *builder, struct sprite_recipe recipe,
                                  struct affine transform, enum blend_mode mode);
/* Tiled's picture of a missing tile, at `opacity`. Likewise. */
struct stamp budgeted_marker_stamp(struct builder *builder, struct position size, double opacity,
                                   struct affine transform);
/* Counts what the scene's arena has gained since it had that size. */
void count_art_since(struct builder *builder, size_t arena_size);
bool check_art(struct builder *builder, const struct layer_site *site);

/* census.c: fails if there are too many things to make stamps of. It takes no art. */
bool check_scene_limits(struct builder *builder);

/* unreadable.c: fails if the picture depends on a value that could not be read. */
bool check_values(struct builder *builder);

/* workload.c: fails if the settled scene is too much work to draw. */
bool check_workload(struct builder *builder);

/* canvas.c */

/* The cells that Tiled's canvas holds. */
struct rect cells_on_canvas(const struct map *map);
/* Sets the canvas, the projection and the bounds, but for those of the content. */
bool measure_canvas(struct builder *builder);
bool check_canvas_size(struct builder *builder, struct rect canvas);

/* content.c: the tightest box round what a finished scene draws, flat or in its view. */
struct rect scene_content(const struct scene *scene, bool in_view);

/* framing.c: sets the window, the scale, the output size and the camera. */
bool frame_view(struct builder *builder);

/* named_cells.c: the cells that options name. */

/* Fails, naming the setting, unless the cell is on some map. */
bool check_named_cell(struct builder *builder, enum setting setting, struct point cell);
/* Ends the builder's error, which names some cells, by saying where the map's are. */
bool fail_outside_map(struct builder *builder);
/* The middle of the cell, on the flat canvas. */
struct point named_cell_middle(const struct builder *builder, struct point cell);
/* The cell of the site's map that lies there. */
struct position named_cell_in(const struct builder *builder, const struct layer_site *site,
                              struct position cell);

/* Each adds the layer's pass. */
bool add_tile_layer(struct builder *builder, const struct layer_site *site);
bool add_image_layer(struct builder *builder, const struct layer_site *site);
bool add_object_layer(struct builder *builder, const struct layer_site *site);

/* object_layer.c: the object's box in the view, without the width of any line. */
struct rect object_view_box(struct builder *builder, const struct layer_site *site,
                            const struct object *object);

/* reveal.c: the `left_out` of a tile layer's pass. */
const unsigned char *find_revealed_cells(struct builder *builder, const struct layer_site *site);

/* added_sprites.c */
bool add_sprites(struct builder *builder);

/* depth.c: puts the passes, and what stands in the isometric view, in their drawing order. */
void order_by_depth(struct builder *builder);

/* overlays.c */
bool add_overlays(struct builder *builder);

/* cell_marks.c: the grid and the coordinates of the site's map, and the outline of a named cell. */
bool add_cell_marks(struct builder *builder, const struct layer_site *site);
bool add_highlight(struct builder *builder, struct position cell);

/* shapes.c */

enum { PIN_TOP = 30 }; /* how far a point's marker rises above it */

struct shape_style {
    const struct grid *grid;
    struct class_color paint;
    double opacity;
    bool casts_shadow;
};

/* What the project says of the class of the object or of its tile, else `fallback` and a fill. */
struct class_color object_paint(const struct builder *builder, const struct object *object,
                                uint32_t fallback);
/* `placement` takes pixels round the object's origin, unturned, to the canvas. */
void add_shape(struct builder *builder, struct shape_style style, const struct object *object,
               struct affine placement, stamp_list *stamps);
