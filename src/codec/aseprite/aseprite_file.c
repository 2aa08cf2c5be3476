#include "codec/aseprite/aseprite_file.h"

#include "base/color.h"
#include "base/intern_table.h"
#include "base/stated_limits.h"

#include <stdlib.h>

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

struct parser {
    struct aseprite_file *file;
    struct error *err;
    bool has_layer_opacity, has_new_palette;
    struct intern_table tileset_ids;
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
static void read_old_palette(struct parser *parser, struct cursor *in, bool has_6_bits)
{
    if (parser->has_new_palette)
        return;
    size_t index = 0;
    for (int packets = read_u16(in); packets > 0 && !in->overran; packets--) {
        index += (size_t)read_u8(in);
        int stated_count = read_u8(in);
        for (int count = stated_count ? stated_count : 256; count > 0; count--) {
            uint32_t color = read_unsigned(in, 3);
            if (has_6_bits)
                color = widen_6_bit_channels(color);
            set_color(parser->file, index++, color | COLOR_OPAQUE);
        }
    }
}

static void read_palette(struct parser *parser, struct cursor *in)
{
    enum { HAS_NAME = 1 };
    if (!parser->has_new_palette)
        parser->file->color_count = 0;
    parser->has_new_palette = true;
    take(in, 4); /* the size of the whole palette */
    size_t first = read_u32(in);
    size_t last = read_u32(in);
    take(in, 8); /* reserved */
    for (size_t index = first; index <= last && !in->overran; index++) {
        int flags = read_u16(in);
        set_color(parser->file, index, read_u32(in));
        if (flags & HAS_NAME)
            skip_string(in);
    }
}

/* A layer may name a tileset before the file defines it, or though it never does. */
static size_t tileset_index(struct parser *parser, uint32_t id)
{
    size_t index = intern_table_get(&parser->tileset_ids, id);
    if (index == parser->file->tilesets.count)
        LIST_APPEND(parser->file->tilesets, (struct aseprite_tileset){0});
    return index;
}

static void read_tileset(struct parser *parser, struct cursor *in)
{
    size_t index = tileset_index(parser, read_u32(in));
    struct aseprite_tileset *tileset = &parser->file->tilesets.items[index];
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
        tileset->data = (struct aseprite_data){tiles.next, tiles.left, .is_compressed = true};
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

static bool read_layer(struct parser *parser, struct cursor *in)
{
    struct aseprite_file *file = parser->file;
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
        return FAIL(parser->err, "its Aseprite groups pass the limit of %d levels", MAX_NESTING);
    if (layer.is_shown && type > LAYER_TILEMAP)
        return FAIL(parser->err, "it has an Aseprite layer of the unknown type %d", type);
    if (layer.is_tilemap)
        layer.tileset = tileset_index(parser, read_u32(in));
    bool blends = layer.is_group ? file->composes_groups : !layer.is_background;
    if (layer.is_shown && blends) {
        if (mode >= ASEPRITE_MODE_COUNT)
            return FAIL(parser->err, "it has the unknown Aseprite blend mode %d", mode);
        layer.mode = (enum aseprite_mode)mode;
        layer.opacity = parser->has_layer_opacity ? opacity : 255;
    }
    LIST_APPEND(file->layers, layer);
    return true;
}

static bool read_tile_format(struct cursor *in, struct aseprite_cel *cel, struct error *err)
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

static bool read_cel(struct parser *parser, struct cursor *in)
{
    size_t index = 1 + (size_t)read_u16(in);
    if (index >= parser->file->layers.count)
        return FAIL(parser->err, "the Aseprite file is damaged: a cel has no layer");
    struct aseprite_layer *layer = &parser->file->layers.items[index];
    struct aseprite_cel cel = {0};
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
        return FAIL(parser->err, "it has an Aseprite cel of the unknown type %d", type);
    cel.is_tilemap = type == CEL_TILEMAP;
    if (layer->is_group || cel.is_tilemap != layer->is_tilemap)
        return FAIL(parser->err, "the Aseprite file is damaged: a cel does not suit its layer");
    cel.size = read_size(in);
    if (cel.is_tilemap && !read_tile_format(in, &cel, parser->err))
        return false;
    cel.data = (struct aseprite_data){in->next, in->left, .is_compressed = type != CEL_RAW};
    layer->cel = cel;
    return true;
}

static bool read_chunk(struct parser *parser, int type, struct cursor *in)
{
    switch (type) {
    case CHUNK_LAYER:
        return read_layer(parser, in);
    case CHUNK_CEL:
        return read_cel(parser, in);
    case CHUNK_OLD_PALETTE:
    case CHUNK_OLD_6_BIT_PALETTE:
        read_old_palette(parser, in, type == CHUNK_OLD_6_BIT_PALETTE);
        return true;
    case CHUNK_PALETTE:
        read_palette(parser, in);
        return true;
    case CHUNK_TILESET:
        read_tileset(parser, in);
        return true;
    default:
        return true; /* Tags, slices, profiles and the like do not change pixels. */
    }
}

static bool read_first_frame(struct parser *parser, struct cursor *in)
{
    take(in, 4); /* the frame's size */
    int magic = read_u16(in);
    uint32_t short_count = (uint32_t)read_u16(in);
    take(in, 4); /* the duration; reserved */
    uint32_t long_count = read_u32(in);
    if (!in->overran && magic != FRAME_MAGIC)
        return FAIL(parser->err, "the Aseprite file is damaged: it has no first frame");
    for (uint32_t count = long_count ? long_count : short_count; count > 0; count--) {
        uint32_t size = read_u32(in);
        int type = read_u16(in);
        /* A size that is too small wraps round, and so overruns. */
        struct cursor chunk = take(in, (size_t)size - CHUNK_HEAD_SIZE);
        if (in->overran)
            break;
        if (!read_chunk(parser, type, &chunk))
            return false;
        if (chunk.overran)
            return FAIL(parser->err, "the Aseprite file is damaged: a chunk is too short");
    }
    if (in->overran)
        return FAIL(parser->err, "the Aseprite file is truncated");
    if (parser->file->depth == ASEPRITE_INDEXED && !parser->file->color_count)
        return FAIL(parser->err, "the Aseprite file is indexed, but has no palette");
    return true;
}

static bool read_header(struct parser *parser, struct cursor *whole)
{
    struct aseprite_file *file = parser->file;
    struct cursor in = take(whole, HEADER_SIZE);
    if (whole->overran)
        return FAIL(parser->err, "the Aseprite file is truncated");
    take(&in, 8); /* the file's size, its signature and its number of frames */
    file->size = read_size(&in);
    int bits = read_u16(&in);
    if (bits != 8 && bits != 16 && bits != 32)
        return FAIL(parser->err, "it has the unknown Aseprite colour depth of %d bits", bits);
    file->depth = (enum aseprite_depth)(bits / 8);
    uint32_t flags = read_u32(&in);
    parser->has_layer_opacity = flags & FILE_HAS_LAYER_OPACITY;
    file->composes_groups = flags & FILE_COMPOSES_GROUPS;
    take(&in, 10); /* the speed; reserved */
    file->transparent_index = (unsigned char)read_u8(&in);
    return true;
}

bool aseprite_file_read(struct encoded_image image, struct aseprite_file *file, struct error *err)
{
    *file = (struct aseprite_file){0};
    struct parser parser = {.file = file, .err = err};
    struct cursor in = {image.data, image.size, false};
    if (!read_header(&parser, &in))
        return false;
    if (image.size_only)
        return true;
    LIST_APPEND(file->layers,
                (struct aseprite_layer){.level = -1, .is_group = true, .is_shown = true});
    bool is_read = read_first_frame(&parser, &in);
    intern_table_free(&parser.tileset_ids);
    return is_read;
}

void aseprite_file_free(struct aseprite_file *file)
{
    free(file->layers.items);
    free(file->tilesets.items);
}
