/* map.h: the model of a map, in Tiled's words. Plain data, read-only once loaded.
 * A tileset or template that could not be read is still here, holding its `failure`: whether
 * that matters depends on what is drawn. Likewise a value that could not be read has its default,
 * and a member called `unreadable` holds a message about it; that is NULL if all is well. */
#pragma once

#include "map/cells.h"

struct details; /* See details.h. */

enum orientation { ORTHOGONAL, ISOMETRIC, STAGGERED, HEXAGONAL, OBLIQUE };
/* These are in the order of the enum, and end with NULL. */
extern const char *const orientation_names[];

enum blend_mode {
    BLEND_NORMAL,
    BLEND_ADD,
    BLEND_MULTIPLY,
    BLEND_SCREEN,
    BLEND_OVERLAY,
    BLEND_DARKEN,
    BLEND_LIGHTEN,
    BLEND_COLOR_DODGE,
    BLEND_COLOR_BURN,
    BLEND_HARD_LIGHT,
    BLEND_SOFT_LIGHT,
    BLEND_DIFFERENCE,
    BLEND_EXCLUSION,
    BLEND_INDEXES, /* No layer has this. It lays the stand-ins of a kept palette over each other. */
};

/* How cells are laid out. */
struct grid {
    enum orientation orientation;
    int64_t columns, rows;
    int64_t tile_width, tile_height;
    bool leftwards, upwards; /* These two give the render order. */
    bool stagger_x, stagger_even;
    int64_t hex_side;
    int64_t skew_x, skew_y;
    bool origin_left; /* Isometric cell 0,0 is the left corner, and y runs to the upper right. */
};

struct image_reference {
    const char *path;          /* For an embedded image, it says where that is written. */
    const unsigned char *data; /* It is the embedded file, or NULL. */
    size_t size;
    bool is_url;        /* A URL is never read, and `path` is then only its start. */
    uint32_t color_key; /* This colour is made transparent. It is 0 if there is none. */
    const char *unreadable;
};

struct frame {
    int64_t tile_id, duration;
};

/* The property "z" or "zIndex". */
struct z_level {
    bool given;
    int32_t value;
    const char *unreadable;
};

/* A tile that has an entry of its own in its tileset. */
struct tile {
    int64_t id;
    const struct image_reference *image; /* Only the tiles of a collection have one. */
    struct rect part;                    /* This part of `image` shows, or all if it is empty. */
    const struct frame *frames;
    size_t frame_count;
    const char *class_name; /* It is NULL if there is none. */
    struct z_level level;
    const struct object *collision_shapes; /* They are in the pixels of the tile's image. */
    size_t collision_shape_count;
};

struct tileset {
    const char *name;
    const char
        *path; /* It is the tileset's own file, even if missing, or NULL if it is embedded. */
    const char *failure;
    int64_t tile_width, tile_height, margin, spacing;
    const struct image_reference *atlas; /* NULL for a collection */
    /* What the atlas was like when the tileset was saved; 0 where the file does not say. */
    struct position saved_atlas_size;
    int64_t saved_columns;
    struct position tile_offset;
    bool aligned;           /* The file gives an `alignment`. */
    struct point alignment; /* It is a tile object's origin, as fractions of its box. */
    bool fit_to_grid, keep_aspect;
    /* Collision shapes are laid out on an isometric grid with cells of this size, unless it is 0.
     */
    struct position isometric_cell;
    const struct tile *tiles; /* They are sorted by id. */
    size_t tile_count;
    const struct details *details;
    const struct details *tile_details; /* They are sorted by id. */
    size_t tile_details_count;
    struct {
        const char *render_size, *fill_mode, *alignment;
    } unreadable;
};

/* The tilesets that give gids their meaning, in a map or a template. */
struct tileset_list {
    struct tileset_entry {
        uint32_t first_gid;
        const struct tileset *tileset;
        const struct details *reference; /* It is the element that names its file, if any. */
    } * entries;                         /* They are sorted by first gid. */
    size_t count;
};

enum text_alignment { ALIGN_START, ALIGN_CENTER, ALIGN_END, ALIGN_JUSTIFY };

struct text {
    const char *content;
    const char *family; /* "" for the default */
    int64_t pixel_size;
    uint32_t color;
    bool wrap, bold, italic, underline, strikeout, kerning;
    enum text_alignment horizontal, vertical;
    const char *unreadable;
};

enum shape {
    SHAPE_RECTANGLE,
    SHAPE_ELLIPSE,
    SHAPE_CAPSULE,
    SHAPE_POINT,
    SHAPE_POLYGON,
    SHAPE_POLYLINE,
    SHAPE_TEXT,
};
/* These are in the order of the enum, and end with NULL. */
extern const char *const shape_names[];

/* Its template, if any, is already applied. */
struct object {
    const char *name;
    const char *class_name; /* It is NULL if it has none of its own. */
    const char *failure;    /* It says why its template, or a collision shape, cannot be read. */
    const char *unreadable; /* It is about `visible`. */
    struct z_level level;
    int64_t id;
    int line;
    bool visible;
    enum shape shape; /* It counts only if there is no gid. */
    uint32_t gid;
    const struct tileset_list *tilesets; /* They give `gid` its meaning. */
    double x, y, width, height, rotation, opacity;
    const struct point *points;
    size_t point_count;
    const struct text *text;
    const struct details *details;
};

enum layer_kind { TILE_LAYER, OBJECT_LAYER, IMAGE_LAYER, GROUP_LAYER };

struct layer {
    enum layer_kind kind;
    const char *name;
    const char *class_name; /* It is NULL if there is none. */
    int64_t id;             /* 0 if none */
    int line;
    const struct layer *group; /* NULL at the top */
    const struct layer *next;  /* It goes depth first, which is the drawing order. */
    const struct details *details;
    enum blend_mode mode;
    bool is_switched_off; /* It is invisible itself, whatever its groups are. */
    double own_opacity;   /* It leaves out the opacity of the enclosing groups. */
    bool has_own_level;
    /* From here to `level`, values are combined with those of all enclosing groups. */
    bool visible;
    double opacity;
    double tint[4]; /* R, G, B and A, as fractions */
    struct point offset;
    /* It is how much of the camera's motion the layer follows: 1 minus its parallax factors. */
    struct point parallax_lag;
    struct z_level level;
    struct {
        const char *visible, *tint, *parallax; /* These may be an enclosing group's. */
        const char *mode, *color, *repeat;
    } unreadable;

    /* Tile layers */
    const struct cells *cells;
    struct position cell_shift;

    /* Object layers */
    const struct object *objects;
    size_t object_count;
    uint32_t color;
    bool sorted_by_y;

    /* Image layers */
    const struct image_reference *image; /* may be NULL */
    bool repeat_x, repeat_y;
};

struct map {
    const char *path;
    struct grid grid;
    bool infinite;
    uint32_t background; /* 0 if none */
    struct point parallax_origin;
    struct tileset_list tilesets;
    const struct layer *layers; /* It is the first, and `next` leads to the others. */
    int64_t cell_count;         /* It counts against MAX_CELLS, and is 0 for a bare grid. */
    const struct details *details;
    struct {
        const char *render_order, *stagger, *background, *parallax_origin;
    } unreadable;
};

/* What one picture shows. A lone map is a world of one. */
struct world {
    const char *path;
    const struct placed_map {
        const struct map *map;
        struct position position;
    } * maps;
    size_t map_count;              /* at least 1 */
    bool is_part;                  /* It is one member of a larger world, which is the input. */
    const struct details *details; /* It is NULL for a lone map. */
};

/* The kinds of thing that a project lets have a class. */
enum class_use { CLASS_FOR_OBJECTS = 1, CLASS_FOR_TILES = 2, CLASS_FOR_LAYERS = 4 };

/* What a project says of its classes. Only those that objects may have are among the colours. */
struct project_classes {
    const char *project; /* its path; NULL if there is none */
    const struct class_color {
        const char *name;
        uint32_t color;
        bool filled;
        const char *unreadable;
    } * items;
    size_t count;
    const struct class_level {
        const char *name;
        unsigned uses; /* bits of `enum class_use` */
        struct z_level level;
    } * levels;
    size_t level_count;
};

/* The entry that `gid` belongs to, or NULL if it is below them all. */
const struct tileset_entry *tileset_list_find(const struct tileset_list *list, uint32_t gid);
/* How many columns and rows of tiles an atlas of that size holds. */
struct position tileset_atlas_layout(const struct tileset *tileset, struct position image_size);
/* Where a tile lies in such an atlas. It is empty if the atlas has no such tile. */
struct rect tileset_atlas_part(const struct tileset *tileset, struct position image_size,
                               int64_t id);
/* How many columns the atlas had when the tileset was saved, or 0 if the file does not say. */
int64_t tileset_recorded_columns(const struct tileset *tileset);
/* Returns NULL if the tile has no entry of its own. */
const struct tile *tileset_find_tile(const struct tileset *tileset, int64_t id);
/* Does the same for a gid. */
const struct tile *tileset_list_find_tile(const struct tileset_list *list, uint32_t gid);
/* The id of the tile shown in place of `id` after `time` ms. */
int64_t tileset_frame_at(const struct tileset *tileset, int64_t id, int64_t time);
/* Whether any layer, shown or not, moves with the camera. */
bool world_has_parallax(const struct world *world);
/* Whether it was read from a world's file, and is not a lone map. */
bool world_has_own_file(const struct world *world);
/* One map of a world, by itself. */
struct world world_member(const struct world *world, size_t index);
