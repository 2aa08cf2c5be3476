/* Reads the first frame of an Aseprite file, and flattens its visible layers as Aseprite does. */
#include "base/color.h"
#include "base/intern_table.h"
#include "base/stated_limits.h"
#include "codec/aseprite/aseprite_blend.h"
#include "codec/decode.h"
#include "geometry/geometry.h"

#include <inttypes.h>
#include <libdeflate.h>
#include <stdlib.h>
#include <string.h>

/* Each is its number of bytes a pixel. */
enum depth { ASEPRITE_INDEXED = 1, ASEPRITE_GREY = 2, ASEPRITE_RGBA = 4 };

/* Bytes of the file. Nothing says yet that they hold as much as they should. */
struct stored_pixels {
    const unsigned char *bytes;
    size_t size;
    bool is_compressed;
};

/* What a layer has in the frame. Its size is 0 if it has nothing. */
struct cel {
    struct position corner;
    struct position size; /* It counts pixels, or in a tilemap tiles of 32 bits each. */
    int opacity;
    int z_index; /* The cel moves up by this many layers. */
    bool is_tilemap;
    uint32_t id_mask, x_flip_mask, y_flip_mask, diagonal_flip_mask;
    struct stored_pixels data;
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
    struct cel cel;

    /* Flattening works out the rest. */
    struct rect area;              /* It holds all that the layer can change. */
    size_t first_item, item_count; /* These items are drawn on a group's canvas. */
    int64_t member_count;          /* Hidden members count too. */
};

struct aseprite_tileset {
    struct position tile_size;
    int64_t tile_count;
    bool first_is_empty;
    struct stored_pixels data; /* The tiles lie one above another, if the file has them. */
    unsigned char *pixels;     /* They are unpacked when they are first needed. */
};

/* A layer's place in the order of drawing. Items are sorted by the first four fields, in turn. */
struct draw_item {
    size_t group;       /* The layer is drawn on this group's canvas. */
    bool is_foreground; /* The background stays at the bottom, whatever the z-indexes. */
    int64_t order;
    int z_index;
    size_t layer;
};

/* The first frame of a file. It borrows the file's bytes. */
struct aseprite_file {
    struct error *err;
    struct position size;
    enum depth depth;
    bool has_layer_opacity, has_new_palette;
    bool composes_groups; /* Each is flattened alone, then drawn with its own mode and opacity. */
    unsigned char transparent_index;
    uint32_t palette[PALETTE_CAPACITY];
    size_t color_count;
    /* They run from the bottom up, each group before its members. The first holds all the rest. */
    LIST(struct aseprite_layer) layers;
    LIST(struct aseprite_tileset) tilesets;
    struct intern_table tileset_ids; /* It numbers the ids as `tilesets` has them. */

    /* These serve flattening. */
    LIST(struct draw_item) items;
    struct libdeflate_decompressor *inflater;
    uint32_t *row; /* It is as wide as the picture. */
    bool draws_stand_ins;
};

enum { HEADER_SIZE = 128, FRAME_MAGIC = 0xf1fa, CHUNK_HEAD_SIZE = 6 };
enum { FILE_HAS_LAYER_OPACITY = 1, FILE_COMPOSES_GROUPS = 2 };
enum { LAYER_VISIBLE = 1, LAYER_BACKGROUND = 8, LAYER_REFERENCE = 64 };
enum { TILESET_EXTERNAL = 1, TILESET_EMBEDDED = 2, TILESET_FIRST_IS_EMPTY = 4 };
enum layer_type { LAYER_IMAGE, LAYER_GROUP, LAYER_TILEMAP };
enum cel_type { CEL_RAW, CEL_LINKED, CEL_COMPRESSED, CEL_TILEMAP };
enum chunk_type {
    CHUNK_OLD_PALETTE = 0x0004,
    CHUNK_OLD_6_BIT_PALETTE = 0x0011,
    CHUNK_LAYER = 0x2004,
    CHUNK_CEL = 0x2005,
    CHUNK_PALETTE = 0x2019,
    CHUNK_TILESET = 0x2023,
};

/* Reading past the end gives zeros and is remembered, so one check serves for many fields. */
struct cursor {
    const unsigned char *next;
    size_t left;
    bool overran;
};

static struct cursor take(struct cursor *in, size_t size)
{
    if (size > in->left) {
        in->overran = true;
        size = in->left;
    }
    struct cursor part = {in->next, size, false};
    in->next += size;
    in->left -= size;
    return part;
}

static uint32_t read_unsigned(struct cursor *in, size_t size)
{
    struct cursor field = take(in, size);
    return little_endian_at(field.next, field.left);
}

static int read_u8(struct cursor *in)
{
    return (int)read_unsigned(in, 1);
}

static int read_u16(struct cursor *in)
{
    return (int)read_unsigned(in, 2);
}

static int read_s16(struct cursor *in)
{
    return (int16_t)read_unsigned(in, 2);
}

static uint32_t read_u32(struct cursor *in)
{
    return read_unsigned(in, 4);
}

static struct position read_size(struct cursor *in)
{
    int width = read_u16(in);
    return (struct position){width, read_u16(in)};
}

static void skip_string(struct cursor *in)
{
    take(in, (size_t)read_u16(in));
}

static void set_color(struct aseprite_file *file, size_t index, uint32_t color)
{
    if (index >= COUNT_OF(file->palette))
        return;
    file->palette[index] = color;
    if (index >= file->color_count)
        file->color_count = index + 1;
}

static uint32_t widen_6_bit_channels(uint32_t color)
{
    return (color & 0x3f3f3f) << 2 | (color & 0x303030) >> 4;
}

/* Files that have the new palette keep an old one, without alpha, for older programs. */
static void read_old_palette(struct aseprite_file *file, struct cursor *in, bool has_6_bits)
{
    if (file->has_new_palette)
        return;
    size_t index = 0;
    for (int packets = read_u16(in); packets > 0 && !in->overran; packets--) {
        index += (size_t)read_u8(in);
        int stated_count = read_u8(in);
        for (int count = stated_count ? stated_count : 256; count > 0; count--) {
            uint32_t color = read_unsigned(in, 3);
            if (has_6_bits)
                color = widen_6_bit_channels(color);
            set_color(file, index++, color | COLOR_OPAQUE);
        }
    }
}

static void read_palette(struct aseprite_file *file, struct cursor *in)
{
    enum { HAS_NAME = 1 };
    if (!file->has_new_palette)
        file->color_count = 0;
    file->has_new_palette = true;
    take(in, 4); /* the size of the whole palette */
    size_t first = read_u32(in);
    size_t last = read_u32(in);
    take(in, 8); /* reserved */
    for (size_t index = first; index <= last && !in->overran; index++) {
        int flags = read_u16(in);
        set_color(file, index, read_u32(in));
        if (flags & HAS_NAME)
            skip_string(in);
    }
}

/* A layer may name a tileset before the file defines it, or though it never does. */
static size_t tileset_index(struct aseprite_file *file, uint32_t id)
{
    size_t index = intern_table_get(&file->tileset_ids, id);
    if (index == file->tilesets.count)
        LIST_APPEND(file->tilesets, (struct aseprite_tileset){0});
    return index;
}

static void read_tileset(struct aseprite_file *file, struct cursor *in)
{
    size_t index = tileset_index(file, read_u32(in));
    struct aseprite_tileset *tileset = &file->tilesets.items[index];
    uint32_t flags = read_u32(in);
    tileset->first_is_empty = flags & TILESET_FIRST_IS_EMPTY;
    tileset->tile_count = read_u32(in);
    tileset->tile_size = read_size(in);
    take(in, 16); /* the number that the editor shows for the first tile; reserved */
    skip_string(in);
    if (flags & TILESET_EXTERNAL)
        take(in, 8);
    if (flags & TILESET_EMBEDDED) {
        struct cursor tiles = take(in, read_u32(in));
        tileset->data = (struct stored_pixels){tiles.next, tiles.left, .is_compressed = true};
    }
}

/* The parent is the latest group of a lower level. */
static size_t find_parent(const struct aseprite_file *file, int level)
{
    size_t index = file->layers.count - 1;
    while (!file->layers.items[index].is_group || file->layers.items[index].level >= level)
        index = file->layers.items[index].parent;
    return index;
}

static bool read_layer(struct aseprite_file *file, struct cursor *in)
{
    int flags = read_u16(in);
    int type = read_u16(in);
    int level = read_u16(in);
    take(in, 4); /* an unused size */
    int mode = read_u16(in);
    int opacity = read_u8(in);
    take(in, 3); /* reserved */
    skip_string(in);

    size_t parent = find_parent(file, level);
    bool is_visible = flags & LAYER_VISIBLE && !(flags & LAYER_REFERENCE);
    struct aseprite_layer layer = {
        .parent = parent,
        .level = level,
        .depth = file->layers.items[parent].depth + 1,
        .is_group = type == LAYER_GROUP,
        .is_tilemap = type == LAYER_TILEMAP,
        .is_background = flags & LAYER_BACKGROUND,
        .is_shown = is_visible && file->layers.items[parent].is_shown,
        .opacity = 255,
    };
    if (layer.depth > MAX_NESTING)
        return FAIL(file->err, "its Aseprite groups pass the limit of %d levels", MAX_NESTING);
    if (layer.is_shown && type > LAYER_TILEMAP)
        return FAIL(file->err, "it has an Aseprite layer of the unknown type %d", type);
    if (layer.is_tilemap)
        layer.tileset = tileset_index(file, read_u32(in));
    bool blends = layer.is_group ? file->composes_groups : !layer.is_background;
    if (layer.is_shown && blends) {
        if (mode >= ASEPRITE_MODE_COUNT)
            return FAIL(file->err, "it has the unknown Aseprite blend mode %d", mode);
        layer.mode = (enum aseprite_mode)mode;
        layer.opacity = file->has_layer_opacity ? opacity : 255;
    }
    LIST_APPEND(file->layers, layer);
    return true;
}

static bool read_tile_format(struct cursor *in, struct cel *cel, struct error *err)
{
    int bits = read_u16(in);
    cel->id_mask = read_u32(in);
    cel->x_flip_mask = read_u32(in);
    cel->y_flip_mask = read_u32(in);
    cel->diagonal_flip_mask = read_u32(in);
    take(in, 10); /* reserved */
    if (bits != 32)
        return FAIL(err, "its Aseprite tilemap has %d bits a tile, and only 32 are read", bits);
    return true;
}

static bool read_cel(struct aseprite_file *file, struct cursor *in)
{
    size_t index = 1 + (size_t)read_u16(in);
    if (index >= file->layers.count)
        return FAIL(file->err, "the Aseprite file is damaged: a cel has no layer");
    struct aseprite_layer *layer = &file->layers.items[index];
    struct cel cel = {0};
    cel.corner.x = read_s16(in);
    cel.corner.y = read_s16(in);
    cel.opacity = read_u8(in);
    int type = read_u16(in);
    cel.z_index = read_s16(in);
    take(in, 5); /* reserved */
    /* A link repeats the cel of an earlier frame, so in the first frame it shows nothing. */
    if (!layer->is_shown || type == CEL_LINKED)
        return true;
    if (type > CEL_TILEMAP)
        return FAIL(file->err, "it has an Aseprite cel of the unknown type %d", type);
    cel.is_tilemap = type == CEL_TILEMAP;
    if (layer->is_group || cel.is_tilemap != layer->is_tilemap)
        return FAIL(file->err, "the Aseprite file is damaged: a cel does not suit its layer");
    cel.size = read_size(in);
    if (cel.is_tilemap && !read_tile_format(in, &cel, file->err))
        return false;
    cel.data = (struct stored_pixels){in->next, in->left, .is_compressed = type != CEL_RAW};
    layer->cel = cel;
    return true;
}

static bool read_chunk(struct aseprite_file *file, int type, struct cursor *in)
{
    switch (type) {
    case CHUNK_LAYER:
        return read_layer(file, in);
    case CHUNK_CEL:
        return read_cel(file, in);
    case CHUNK_OLD_PALETTE:
    case CHUNK_OLD_6_BIT_PALETTE:
        read_old_palette(file, in, type == CHUNK_OLD_6_BIT_PALETTE);
        return true;
    case CHUNK_PALETTE:
        read_palette(file, in);
        return true;
    case CHUNK_TILESET:
        read_tileset(file, in);
        return true;
    default:
        return true; /* Tags, slices, profiles and the like do not change pixels. */
    }
}

static bool read_first_frame(struct aseprite_file *file, struct cursor *in)
{
    LIST_APPEND(file->layers,
                (struct aseprite_layer){.level = -1, .is_group = true, .is_shown = true});
    take(in, 4); /* the frame's size */
    int magic = read_u16(in);
    uint32_t short_count = (uint32_t)read_u16(in);
    take(in, 4); /* the duration; reserved */
    uint32_t long_count = read_u32(in);
    if (!in->overran && magic != FRAME_MAGIC)
        return FAIL(file->err, "the Aseprite file is damaged: it has no first frame");
    for (uint32_t count = long_count ? long_count : short_count; count > 0; count--) {
        uint32_t size = read_u32(in);
        int type = read_u16(in);
        /* A size that is too small wraps round, and so overruns. */
        struct cursor chunk = take(in, (size_t)size - CHUNK_HEAD_SIZE);
        if (in->overran)
            break;
        if (!read_chunk(file, type, &chunk))
            return false;
        if (chunk.overran)
            return FAIL(file->err, "the Aseprite file is damaged: a chunk is too short");
    }
    if (in->overran)
        return FAIL(file->err, "the Aseprite file is truncated");
    if (file->depth == ASEPRITE_INDEXED && !file->color_count)
        return FAIL(file->err, "the Aseprite file is indexed, but has no palette");
    return true;
}

static bool read_header(struct aseprite_file *file, struct cursor *whole)
{
    struct cursor in = take(whole, HEADER_SIZE);
    if (whole->overran)
        return FAIL(file->err, "the Aseprite file is truncated");
    take(&in, 8); /* the file's size, its signature and its number of frames */
    file->size = read_size(&in);
    int bits = read_u16(&in);
    if (bits != 8 && bits != 16 && bits != 32)
        return FAIL(file->err, "it has the unknown Aseprite colour depth of %d bits", bits);
    file->depth = (enum depth)(bits / 8);
    uint32_t flags = read_u32(&in);
    file->has_layer_opacity = flags & FILE_HAS_LAYER_OPACITY;
    file->composes_groups = flags & FILE_COMPOSES_GROUPS;
    take(&in, 10); /* the speed; reserved */
    file->transparent_index = (unsigned char)read_u8(&in);
    return true;
}

enum { ROOT = 0 }; /* This layer holds all the rest. */

/* Its colours have straight alpha. */
struct canvas {
    struct rect area;
    uint32_t *colors;
};

static struct rect cel_area(const struct aseprite_file *file, const struct aseprite_layer *layer)
{
    const struct cel *cel = &layer->cel;
    struct position unit = {1, 1};
    if (cel->is_tilemap)
        unit = file->tilesets.items[layer->tileset].tile_size;
    struct rect area =
        rect_at(cel->corner.x, cel->corner.y, cel->size.x * unit.x, cel->size.y * unit.y);
    return rect_intersection(area, rect_at(0, 0, file->size.x, file->size.y));
}

static bool find_areas(struct aseprite_file *file)
{
    for (size_t i = file->layers.count - 1; i > ROOT; i--) {
        struct aseprite_layer *layer = &file->layers.items[i];
        if (layer->cel.is_tilemap && !file->tilesets.items[layer->tileset].data.bytes)
            return FAIL(file->err, "the tiles of its Aseprite tilemap are not in the file");
        if (!layer->is_group)
            layer->area = cel_area(file, layer);
        struct aseprite_layer *parent = &file->layers.items[layer->parent];
        parent->area = rect_union(parent->area, layer->area);
    }
    return true;
}

static int compare_items(const void *left, const void *right)
{
    const struct draw_item *a = left, *b = right;
    if (a->group != b->group)
        return COMPARE(a->group, b->group);
    if (a->is_foreground != b->is_foreground)
        return COMPARE(a->is_foreground, b->is_foreground);
    return a->order != b->order ? COMPARE(a->order, b->order) : COMPARE(a->z_index, b->z_index);
}

/* A z-index counts hidden layers too: those of its own group if groups are composed, and else all
 * layers and groups. */
static void list_items(struct aseprite_file *file)
{
    for (size_t i = ROOT + 1; i < file->layers.count; i++) {
        const struct aseprite_layer *layer = &file->layers.items[i];
        size_t group = file->composes_groups ? layer->parent : ROOT;
        int64_t place = file->layers.items[group].member_count++;
        if (rect_is_empty(layer->area) || (layer->is_group && !file->composes_groups))
            continue;
        int z_index = layer->cel.z_index;
        LIST_APPEND(file->items,
                    (struct draw_item){group, !layer->is_background, place + z_index, z_index, i});
    }
    LIST_SORT(file->items, compare_items);
    for (size_t i = file->items.count; i--;) {
        struct aseprite_layer *group = &file->layers.items[file->items.items[i].group];
        group->first_item = i;
        group->item_count++;
    }
}

/* The factors have 32 and twice 16 bits, so the product fits. */
static uint64_t tileset_pixel_count(const struct aseprite_tileset *tileset)
{
    return (uint64_t)tileset->tile_count * (uint64_t)(tileset->tile_size.x * tileset->tile_size.y);
}

static bool count_pixels(uint64_t count, int64_t *total, struct error *err)
{
    if (count > MAX_IMAGE_PIXELS)
        return FAIL(err,
                    "one of its Aseprite cels or tilesets passes the limit of %" PRId64 " pixels",
                    MAX_IMAGE_PIXELS);
    *total += (int64_t)count;
    return true;
}

/* Counts the pixels that will be unpacked or drawn, which bounds both work and memory. Tilemaps
 * and groups can ask for any number in a few bytes. */
static bool check_limits(const struct aseprite_file *file, size_t file_size)
{
    int64_t total = file->size.x * file->size.y;
    for (size_t i = 0; i < file->items.count; i++) {
        const struct aseprite_layer *layer = &file->layers.items[file->items.items[i].layer];
        int64_t stored = layer->cel.size.x * layer->cel.size.y, drawn = rect_area(layer->area);
        if (!count_pixels((uint64_t)max64(stored, drawn), &total, file->err))
            return false;
    }
    for (size_t i = 0; i < file->tilesets.count; i++)
        if (!count_pixels(tileset_pixel_count(&file->tilesets.items[i]), &total, file->err))
            return false;
    int64_t allowed = min64(FREE_ASEPRITE_PIXELS + ASEPRITE_PIXELS_PER_BYTE * (int64_t)file_size,
                            MAX_SOURCE_PIXELS);
    if (total > allowed)
        return FAIL(file->err,
                    "its canvas, tiles and visible layers have %" PRId64
                    " pixels, past the limit of %" PRId64
                    " for an Aseprite file of its size; export it as a PNG",
                    total, allowed);
    return true;
}

/* The caller frees the result, which is NULL after a failure. */
static unsigned char *unpack(struct aseprite_file *file, struct stored_pixels data, size_t size)
{
    unsigned char *bytes = allocate_unset(size, 1);
    bool is_whole = data.size >= size;
    if (data.is_compressed)
        is_whole = libdeflate_zlib_decompress(file->inflater, data.bytes, data.size, bytes, size,
                                              NULL) == LIBDEFLATE_SUCCESS;
    else if (is_whole)
        memcpy(bytes, data.bytes, size);
    if (is_whole)
        return bytes;
    free(bytes);
    error_set(file->err, "the Aseprite file's pixels are damaged");
    return NULL;
}

static uint32_t color_at(const struct aseprite_file *file, const unsigned char *pixels,
                         int64_t index)
{
    const unsigned char *pixel = pixels + index * file->depth;
    switch (file->depth) {
    case ASEPRITE_INDEXED:
        return *pixel == file->transparent_index ? 0 : file->palette[*pixel];
    case ASEPRITE_GREY:
        return rgba(pixel[0], pixel[0], pixel[0], pixel[1]);
    default:
        return rgba(pixel[0], pixel[1], pixel[2], pixel[3]);
    }
}

/* `place` is from the cel's corner. An id with no tile shows nothing, as in Aseprite. */
static uint32_t tilemap_color_at(const struct aseprite_file *file,
                                 const struct aseprite_layer *layer, const unsigned char *cells,
                                 struct position place)
{
    const struct cel *cel = &layer->cel;
    const struct aseprite_tileset *tileset = &file->tilesets.items[layer->tileset];
    struct position size = tileset->tile_size;
    uint32_t cell;
    int64_t cell_index = place.y / size.y * cel->size.x + place.x / size.x;
    memcpy(&cell, cells + (size_t)cell_index * sizeof cell, sizeof cell);
    int64_t id = cell & cel->id_mask;
    if (id >= tileset->tile_count || (id == 0 && tileset->first_is_empty))
        return 0;
    struct position within = {place.x % size.x, place.y % size.y};
    if (cell & cel->x_flip_mask)
        within.x = size.x - 1 - within.x;
    if (cell & cel->y_flip_mask)
        within.y = size.y - 1 - within.y;
    if (cell & cel->diagonal_flip_mask)
        within = (struct position){within.y, within.x};
    if (within.x >= size.x || within.y >= size.y)
        return 0;
    return color_at(file, tileset->pixels, (id * size.y + within.y) * size.x + within.x);
}

static bool unpack_tileset(struct aseprite_file *file, struct aseprite_tileset *tileset)
{
    if (!tileset->pixels)
        tileset->pixels =
            unpack(file, tileset->data, (size_t)tileset_pixel_count(tileset) * file->depth);
    return tileset->pixels;
}

static uint32_t *canvas_at(const struct canvas *canvas, int64_t x, int64_t y)
{
    return canvas->colors + (y - canvas->area.top) * rect_width(canvas->area) +
           (x - canvas->area.left);
}

static void blend_onto(const struct aseprite_file *file, uint32_t *out, const uint32_t *colors,
                       size_t count, enum aseprite_mode mode, int opacity)
{
    if (!file->draws_stand_ins) {
        aseprite_blend_row(out, colors, count, mode, opacity);
        return;
    }
    for (size_t i = 0; opacity && i < count; i++) {
        bool shows = colors[i] && stand_in_kind(colors[i]) != STAND_IN_CLEAR;
        bool mixes = opacity < 255 || (out[i] && mode != ASEPRITE_NORMAL);
        if (shows && mixes)
            out[i] = stand_in(stand_in_index(colors[i]), STAND_IN_MIXED);
        else
            out[i] = stand_in_over(colors[i], out[i]);
    }
}

static bool draw_cel(struct aseprite_file *file, const struct aseprite_layer *layer,
                     const struct canvas *canvas)
{
    const struct cel *cel = &layer->cel;
    if (cel->is_tilemap && !unpack_tileset(file, &file->tilesets.items[layer->tileset]))
        return false;
    size_t item_size = cel->is_tilemap ? sizeof(uint32_t) : file->depth;
    unsigned char *stored =
        unpack(file, cel->data, (size_t)(cel->size.x * cel->size.y) * item_size);
    if (!stored)
        return false;
    struct rect area = layer->area;
    int opacity = aseprite_multiply(cel->opacity, layer->opacity);
    for (int64_t y = area.top; y < area.bottom; y++) {
        for (int64_t x = area.left; x < area.right; x++) {
            struct position place = {x - cel->corner.x, y - cel->corner.y};
            file->row[x] = cel->is_tilemap
                               ? tilemap_color_at(file, layer, stored, place)
                               : color_at(file, stored, place.y * cel->size.x + place.x);
        }
        blend_onto(file, canvas_at(canvas, area.left, y), file->row + area.left,
                   (size_t)rect_width(area), layer->mode, opacity);
    }
    free(stored);
    return true;
}

static bool draw_members(struct aseprite_file *file, const struct aseprite_layer *group,
                         const struct canvas *canvas);

static bool draw_group(struct aseprite_file *file, const struct aseprite_layer *group,
                       const struct canvas *canvas)
{
    struct rect area = group->area;
    struct canvas own = {area, allocate((size_t)rect_area(area), sizeof *own.colors)};
    bool drawn = draw_members(file, group, &own);
    for (int64_t y = area.top; drawn && y < area.bottom; y++)
        blend_onto(file, canvas_at(canvas, area.left, y), canvas_at(&own, area.left, y),
                   (size_t)rect_width(area), group->mode, group->opacity);
    free(own.colors);
    return drawn;
}

static bool draw_members(struct aseprite_file *file, const struct aseprite_layer *group,
                         const struct canvas *canvas)
{
    bool drawn = true;
    for (size_t i = group->first_item; drawn && i < group->first_item + group->item_count; i++) {
        const struct aseprite_layer *layer = &file->layers.items[file->items.items[i].layer];
        drawn = layer->is_group ? draw_group(file, layer, canvas) : draw_cel(file, layer, canvas);
    }
    return drawn;
}

static bool shows_background(const struct aseprite_file *file)
{
    for (size_t i = 0; i < file->layers.count; i++)
        if (file->layers.items[i].is_background && file->layers.items[i].is_shown)
            return true;
    return false;
}

/* Layers are drawn with stand-ins of all kinds, so that translucent entries are seen to mix. */
static void swap_palette(struct aseprite_file *file, struct color_map *map)
{
    uint32_t *transparent = &file->palette[file->transparent_index];
    if (!shows_background(file))
        *transparent = with_alpha(*transparent, 0);
    int64_t count = max64((int64_t)file->color_count, file->transparent_index + 1);
    color_map_take(map, file->palette, (size_t)count);
    for (size_t i = 0; i < PALETTE_CAPACITY; i++)
        file->palette[i] = color_map_stand_in(map, i);
}

static void make_stand_ins_plain(const struct aseprite_file *file, const struct bitmap *bitmap)
{
    for (int64_t i = 0; i < bitmap->width * bitmap->height; i++) {
        uint32_t *pixel = &bitmap->pixels[i];
        if (stand_in_kind(*pixel) != STAND_IN_MIXED)
            *pixel =
                stand_in(*pixel ? stand_in_index(*pixel) : file->transparent_index, STAND_IN_PLAIN);
    }
}

static bool flatten(struct aseprite_file *file, struct bitmap *bitmap)
{
    file->inflater = libdeflate_alloc_decompressor();
    if (!file->inflater)
        memory_exhausted();
    file->row = allocate((size_t)bitmap->width, sizeof *file->row);
    bitmap->pixels = allocate((size_t)(bitmap->width * bitmap->height), sizeof *bitmap->pixels);
    struct canvas canvas = {rect_at(0, 0, bitmap->width, bitmap->height), bitmap->pixels};
    /* In a background layer, the transparent index shows as the colour that it has. */
    if (shows_background(file) && file->depth == ASEPRITE_INDEXED)
        for (int64_t i = 0; i < rect_area(canvas.area); i++)
            canvas.colors[i] = file->palette[file->transparent_index];
    bool drawn = draw_members(file, &file->layers.items[ROOT], &canvas);
    if (drawn && file->draws_stand_ins)
        make_stand_ins_plain(file, bitmap);
    return drawn;
}

static bool decode(struct aseprite_file *file, struct encoded_image image, struct bitmap *bitmap)
{
    struct cursor in = {image.data, image.size, false};
    if (!read_header(file, &in) || !bitmap_set_size(bitmap, file->size.x, file->size.y, file->err))
        return false;
    if (!image_wants_pixels(image, bitmap))
        return true;
    if (!read_first_frame(file, &in) || !find_areas(file))
        return false;
    file->draws_stand_ins = image.palette && file->depth == ASEPRITE_INDEXED;
    if (file->draws_stand_ins)
        swap_palette(file, image.palette);
    list_items(file);
    return check_limits(file, image.size) && flatten(file, bitmap);
}

bool decode_aseprite(struct encoded_image image, struct bitmap *bitmap, struct error *err)
{
    struct aseprite_file file = {.err = err};
    bool done = decode(&file, image, bitmap);
    for (size_t i = 0; i < file.tilesets.count; i++)
        free(file.tilesets.items[i].pixels);
    free(file.tilesets.items);
    free(file.layers.items);
    free(file.items.items);
    free(file.row);
    intern_table_free(&file.tileset_ids);
    libdeflate_free_decompressor(file.inflater);
    return done;
}
