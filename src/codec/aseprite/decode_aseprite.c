/* Flattens the visible layers of an Aseprite file's first frame, as Aseprite does. */
#include "base/color.h"
#include "base/stated_limits.h"
#include "codec/aseprite/aseprite_file.h"

#include <inttypes.h>
#include <libdeflate.h>
#include <stdlib.h>
#include <string.h>

enum { ROOT = 0 };

/* Its colours have straight alpha. */
struct canvas {
    struct rect area;
    uint32_t *colors;
};

/* A layer's place in the order of drawing. Items are sorted by the first four fields, in turn. */
struct draw_item {
    size_t group;       /* The layer is drawn on this group's canvas. */
    bool is_foreground; /* The background stays at the bottom, whatever the z-indexes. */
    int64_t order;
    int z_index;
    size_t layer;
};

struct layer_plan {
    struct rect area;              /* It holds all that the layer can change. */
    size_t first_item, item_count; /* These items are drawn on a group's canvas. */
    int64_t member_count;          /* Hidden members count too. */
};

struct flattener {
    const struct aseprite_file *file;
    struct error *err;
    struct layer_plan *plans; /* There is one for each layer. */
    struct draw_item *items;  /* There is at most one for each layer. */
    size_t item_count;
    struct libdeflate_decompressor *inflater;
    unsigned char **tile_pixels; /* Each tileset is unpacked when it is first needed. */
    uint32_t *row;               /* It is as wide as the picture. */
    bool draws_stand_ins;
};

static struct rect cel_area(const struct aseprite_file *file, const struct aseprite_layer *layer)
{
    const struct aseprite_cel *cel = &layer->cel;
    struct position unit = {1, 1};
    if (cel->is_tilemap)
        unit = file->tilesets.items[layer->tileset].tile_size;
    struct rect area =
        rect_at(cel->corner.x, cel->corner.y, cel->size.x * unit.x, cel->size.y * unit.y);
    return rect_intersection(area, rect_at(0, 0, file->size.x, file->size.y));
}

static bool find_areas(struct flattener *flattener)
{
    const struct aseprite_file *file = flattener->file;
    for (size_t i = file->layers.count - 1; i > ROOT; i--) {
        const struct aseprite_layer *layer = &file->layers.items[i];
        if (layer->cel.is_tilemap && !file->tilesets.items[layer->tileset].data.bytes)
            return FAIL(flattener->err, "the tiles of its Aseprite tilemap are not in the file");
        struct rect *area = &flattener->plans[i].area;
        struct rect *parent_area = &flattener->plans[layer->parent].area;
        if (!layer->is_group)
            *area = cel_area(file, layer);
        *parent_area = rect_union(*parent_area, *area);
    }
    return true;
}

static int compare_items(const void *left, const void *right)
{
    const struct draw_item *a = left, *b = right;
    if (a->group != b->group)
        return a->group < b->group ? -1 : 1;
    if (a->is_foreground != b->is_foreground)
        return a->is_foreground - b->is_foreground;
    if (a->order != b->order)
        return a->order < b->order ? -1 : 1;
    return a->z_index - b->z_index;
}

/* A z-index counts hidden layers too: those of its own group if groups are composed, and else all
 * layers and groups. */
static void list_items(struct flattener *flattener)
{
    const struct aseprite_file *file = flattener->file;
    for (size_t i = ROOT + 1; i < file->layers.count; i++) {
        const struct aseprite_layer *layer = &file->layers.items[i];
        size_t group = file->composes_groups ? layer->parent : ROOT;
        int64_t place = flattener->plans[group].member_count++;
        if (rect_is_empty(flattener->plans[i].area) || (layer->is_group && !file->composes_groups))
            continue;
        int z_index = layer->cel.z_index;
        flattener->items[flattener->item_count++] =
            (struct draw_item){group, !layer->is_background, place + z_index, z_index, i};
    }
    qsort(flattener->items, flattener->item_count, sizeof(struct draw_item), compare_items);
    for (size_t i = flattener->item_count; i--;) {
        struct layer_plan *group = &flattener->plans[flattener->items[i].group];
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
static bool check_limits(const struct flattener *flattener, size_t file_size)
{
    const struct aseprite_file *file = flattener->file;
    int64_t total = file->size.x * file->size.y;
    for (size_t i = 0; i < flattener->item_count; i++) {
        size_t index = flattener->items[i].layer;
        const struct aseprite_layer *layer = &file->layers.items[index];
        int64_t stored = layer->cel.size.x * layer->cel.size.y;
        int64_t drawn = rect_area(flattener->plans[index].area);
        if (!count_pixels((uint64_t)max64(stored, drawn), &total, flattener->err))
            return false;
    }
    for (size_t i = 0; i < file->tilesets.count; i++) {
        uint64_t count = tileset_pixel_count(&file->tilesets.items[i]);
        if (!count_pixels(count, &total, flattener->err))
            return false;
    }
    int64_t allowed = min64(FREE_ASEPRITE_PIXELS + ASEPRITE_PIXELS_PER_BYTE * (int64_t)file_size,
                            MAX_SOURCE_PIXELS);
    if (total > allowed)
        return FAIL(flattener->err,
                    "its canvas, tiles and visible layers have %" PRId64
                    " pixels, past the limit of %" PRId64
                    " for an Aseprite file of its size; export it as a PNG",
                    total, allowed);
    return true;
}

/* The caller frees the result, which is NULL after a failure. */
static unsigned char *unpack(struct flattener *flattener, struct aseprite_data data, size_t size)
{
    unsigned char *bytes = allocate_unset(size, 1);
    bool is_whole = data.size >= size;
    if (data.is_compressed)
        is_whole = libdeflate_zlib_decompress(flattener->inflater, data.bytes, data.size, bytes,
                                              size, NULL) == LIBDEFLATE_SUCCESS;
    else if (is_whole)
        memcpy(bytes, data.bytes, size);
    if (is_whole)
        return bytes;
    free(bytes);
    error_set(flattener->err, "the Aseprite file's pixels are damaged");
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
static uint32_t tilemap_color_at(const struct flattener *flattener,
                                 const struct aseprite_layer *layer, const unsigned char *cells,
                                 struct position place)
{
    const struct aseprite_cel *cel = &layer->cel;
    const struct aseprite_tileset *tileset = &flattener->file->tilesets.items[layer->tileset];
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
    return color_at(flattener->file, flattener->tile_pixels[layer->tileset],
                    (id * size.y + within.y) * size.x + within.x);
}

static bool unpack_tileset(struct flattener *flattener, size_t index)
{
    const struct aseprite_tileset *tileset = &flattener->file->tilesets.items[index];
    size_t size = (size_t)tileset_pixel_count(tileset) * flattener->file->depth;
    if (!flattener->tile_pixels[index])
        flattener->tile_pixels[index] = unpack(flattener, tileset->data, size);
    return flattener->tile_pixels[index];
}

static uint32_t *canvas_at(const struct canvas *canvas, int64_t x, int64_t y)
{
    return canvas->colors + (y - canvas->area.top) * rect_width(canvas->area) +
           (x - canvas->area.left);
}

static void blend_onto(const struct flattener *flattener, uint32_t *out, const uint32_t *colors,
                       size_t count, enum aseprite_mode mode, int opacity)
{
    if (!flattener->draws_stand_ins) {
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

static bool draw_cel(struct flattener *flattener, size_t index, const struct canvas *canvas)
{
    const struct aseprite_file *file = flattener->file;
    const struct aseprite_layer *layer = &file->layers.items[index];
    const struct aseprite_cel *cel = &layer->cel;
    if (cel->is_tilemap && !unpack_tileset(flattener, layer->tileset))
        return false;
    size_t item_size = cel->is_tilemap ? sizeof(uint32_t) : file->depth;
    unsigned char *stored =
        unpack(flattener, cel->data, (size_t)(cel->size.x * cel->size.y) * item_size);
    if (!stored)
        return false;
    struct rect area = flattener->plans[index].area;
    int opacity = aseprite_multiply(cel->opacity, layer->opacity);
    for (int64_t y = area.top; y < area.bottom; y++) {
        for (int64_t x = area.left; x < area.right; x++) {
            struct position place = {x - cel->corner.x, y - cel->corner.y};
            flattener->row[x] = cel->is_tilemap
                                    ? tilemap_color_at(flattener, layer, stored, place)
                                    : color_at(file, stored, place.y * cel->size.x + place.x);
        }
        blend_onto(flattener, canvas_at(canvas, area.left, y), flattener->row + area.left,
                   (size_t)rect_width(area), layer->mode, opacity);
    }
    free(stored);
    return true;
}

static bool draw_members(struct flattener *flattener, size_t group, const struct canvas *canvas);

static bool draw_group(struct flattener *flattener, size_t index, const struct canvas *canvas)
{
    const struct aseprite_layer *group = &flattener->file->layers.items[index];
    struct rect area = flattener->plans[index].area;
    struct canvas own = {area, allocate((size_t)rect_area(area), sizeof *own.colors)};
    bool drawn = draw_members(flattener, index, &own);
    for (int64_t y = area.top; drawn && y < area.bottom; y++)
        blend_onto(flattener, canvas_at(canvas, area.left, y), canvas_at(&own, area.left, y),
                   (size_t)rect_width(area), group->mode, group->opacity);
    free(own.colors);
    return drawn;
}

static bool draw_members(struct flattener *flattener, size_t group, const struct canvas *canvas)
{
    const struct layer_plan *plan = &flattener->plans[group];
    bool drawn = true;
    for (size_t i = 0; drawn && i < plan->item_count; i++) {
        size_t index = flattener->items[plan->first_item + i].layer;
        drawn = flattener->file->layers.items[index].is_group ? draw_group(flattener, index, canvas)
                                                              : draw_cel(flattener, index, canvas);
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

/* In a background layer, the transparent index shows as the colour that it has. */
static void fill_background(const struct aseprite_file *file, const struct canvas *canvas)
{
    if (!shows_background(file) || file->depth != ASEPRITE_INDEXED)
        return;
    for (int64_t i = 0; i < rect_area(canvas->area); i++)
        canvas->colors[i] = file->palette[file->transparent_index];
}

static bool draw_picture(struct flattener *flattener, struct bitmap *bitmap)
{
    const struct aseprite_file *file = flattener->file;
    flattener->inflater = libdeflate_alloc_decompressor();
    if (!flattener->inflater)
        memory_exhausted();
    flattener->tile_pixels = allocate(file->tilesets.count, sizeof *flattener->tile_pixels);
    flattener->row = allocate((size_t)bitmap->width, sizeof *flattener->row);
    bitmap->pixels = allocate((size_t)(bitmap->width * bitmap->height), sizeof *bitmap->pixels);
    struct canvas canvas = {rect_at(0, 0, bitmap->width, bitmap->height), bitmap->pixels};
    fill_background(file, &canvas);
    bool drawn = draw_members(flattener, ROOT, &canvas);
    for (size_t i = 0; i < file->tilesets.count; i++)
        free(flattener->tile_pixels[i]);
    free(flattener->tile_pixels);
    free(flattener->row);
    libdeflate_free_decompressor(flattener->inflater);
    return drawn;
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

static bool flatten(struct aseprite_file *file, struct encoded_image image, struct bitmap *bitmap,
                    struct error *err)
{
    struct flattener flattener = {.file = file, .err = err};
    flattener.draws_stand_ins = image.palette && file->depth == ASEPRITE_INDEXED;
    if (flattener.draws_stand_ins)
        swap_palette(file, image.palette);
    flattener.plans = allocate(file->layers.count, sizeof *flattener.plans);
    flattener.items = allocate(file->layers.count, sizeof *flattener.items);
    bool done = find_areas(&flattener);
    if (done) {
        list_items(&flattener);
        done = check_limits(&flattener, image.size);
    }
    if (done)
        done = draw_picture(&flattener, bitmap);
    if (done && flattener.draws_stand_ins)
        make_stand_ins_plain(file, bitmap);
    free(flattener.items);
    free(flattener.plans);
    return done;
}

bool decode_aseprite(struct encoded_image image, struct bitmap *bitmap, struct error *err)
{
    struct aseprite_file file;
    bool done = aseprite_file_read(image, &file, err);
    if (done)
        done = bitmap_set_size(bitmap, file.size.x, file.size.y, err);
    if (done && image_wants_pixels(image, bitmap))
        done = flatten(&file, image, bitmap, err);
    aseprite_file_free(&file);
    return done;
}
