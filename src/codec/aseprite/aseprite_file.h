/* aseprite_file.h: the structure of an Aseprite file's first frame. Pixels are left as stored. */
#pragma once

#include "base/memory.h"
#include "codec/aseprite/aseprite_blend.h"
#include "codec/decode.h"
#include "geometry/geometry.h"

/* Each is its number of bytes a pixel. */
enum aseprite_depth { ASEPRITE_INDEXED = 1, ASEPRITE_GREY = 2, ASEPRITE_RGBA = 4 };

/* Bytes of the file. Nothing says yet that they hold as much as they should. */
struct aseprite_data {
    const unsigned char *bytes;
    size_t size;
    bool is_compressed;
};

/* What a layer has in the frame. Its size is 0 if it has nothing. */
struct aseprite_cel {
    struct position corner;
    struct position size; /* It counts pixels, or in a tilemap tiles of 32 bits each. */
    int opacity;
    int z_index; /* The cel moves up by this many layers. */
    bool is_tilemap;
    uint32_t id_mask, x_flip_mask, y_flip_mask, diagonal_flip_mask;
    struct aseprite_data data;
};

struct aseprite_layer {
    size_t parent; /* It comes earlier in the list. */
    int level;     /* It is as the file states it, and may skip numbers. */
    int depth;     /* It counts the ancestors, and is at most MAX_NESTING. */
    bool is_group, is_tilemap, is_background;
    bool is_shown; /* It and its ancestors are visible, and it is no reference layer. */
    enum aseprite_mode mode;
    int opacity;
    size_t tileset; /* For a tilemap, it is an index of `tilesets`. */
    struct aseprite_cel cel;
};

struct aseprite_tileset {
    struct position tile_size;
    int64_t tile_count;
    bool first_is_empty;
    struct aseprite_data data; /* The tiles lie one above another, if the file has them. */
};

struct aseprite_file {
    struct position size;
    enum aseprite_depth depth;
    bool composes_groups; /* Each is flattened alone, then drawn with its own mode and opacity. */
    unsigned char transparent_index;
    uint32_t palette[PALETTE_CAPACITY];
    size_t color_count;
    /* They run from the bottom up, each group before its members. The first holds all the rest. */
    LIST(struct aseprite_layer) layers;
    LIST(struct aseprite_tileset) tilesets;
};

/* Reads only the header if `image.size_only`. The result borrows the image's bytes, and must be
 * freed even after a failure. */
bool aseprite_file_read(struct encoded_image image, struct aseprite_file *file, struct error *err);
void aseprite_file_free(struct aseprite_file *file);
