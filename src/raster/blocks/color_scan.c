/* A PNG's header must say how its pixels are stored before any is written. Drawing one block of
 * each stack shows every colour that the picture has. */
#include "base/color.h"
#include "raster/picture_private.h"

#include <stdatomic.h>
#include <stdlib.h>

struct color_scan {
    struct picture *picture;
    atomic_bool too_many_colors, translucent;
    struct color_set *seen[MAX_WORKERS]; /* Each is made when its worker first needs it. */
};

static void count_pixels(struct color_scan *scan, int worker, const uint32_t *pixels, int64_t count)
{
    uint32_t common = COLOR_OPAQUE;
    for (int64_t i = 0; i < count; i++)
        common &= pixels[i];
    if (common != COLOR_OPAQUE)
        scan->translucent = true;
    if (scan->too_many_colors)
        return;
    if (!scan->seen[worker])
        scan->seen[worker] = allocate(1, sizeof(struct color_set));
    if (!color_set_add_all(scan->seen[worker], pixels, (size_t)count))
        scan->too_many_colors = true;
}

/* Where blocks do not scale to whole pixels, their working pixels are looked at instead. */
static void examine_block(struct color_scan *scan, int worker, struct stack stack)
{
    struct picture *picture = scan->picture;
    const struct scene *scene = picture->scene;
    struct picture_worker *state = picture_worker(picture, worker, stack.passes);
    struct position block = stack.block;
    struct rect area = picture_block_area(picture, block);
    if (!picture->block_size.x) {
        area = block_index_pixels(&picture->index, rect_at(block.x, block.y, 1, 1));
        area = rect_magnified(rect_intersection(area, picture->index.area), scene->zoom);
    }
    if (rect_is_empty(area))
        return;
    int64_t rows = PATCH_PIXELS / rect_width(area);
    for (int64_t top = area.top; top < area.bottom; top += rows) {
        struct surface part =
            surface_of(state->patch,
                       (struct rect){area.left, top, area.right, min64(top + rows, area.bottom)});
        if (picture->block_size.x)
            painter_draw(state->painter, &part);
        else
            painter_composite(state->painter, &part);
        count_pixels(scan, worker, part.pixels, rect_area(part.area));
    }
}

static void examine_stack(void *context, int worker, size_t number)
{
    struct color_scan *scan = context;
    struct stack stack = scan->picture->index.stacks.items[number];
    bool tells_nothing = scan->too_many_colors && (scan->translucent || stack.surely_opaque);
    if (!tells_nothing)
        examine_block(scan, worker, stack);
}

static void set_palette(struct picture *picture, const struct color_scan *scan)
{
    struct color_set *palette = allocate(1, sizeof *palette);
    bool fits = true;
    for (int worker = 0; fits && worker < MAX_WORKERS; worker++)
        if (scan->seen[worker])
            fits = color_set_merge(palette, scan->seen[worker]);
    if (!fits || !palette->count) {
        free(palette);
        return;
    }
    color_set_sort(palette);
    for (size_t i = 0; i < palette->count; i++)
        picture->source.palette[i] = unpremultiply(palette->colors[i]);
    picture->source.palette_size = palette->count;
    picture->source.pixel_format = PIXELS_INDEXED;
    picture->palette = palette;
}

static void examine_stacks(struct color_scan *scan)
{
    const struct picture *picture = scan->picture;
    struct stack unlisted = picture->index.stacks.items[0];
    bool sees_every_color =
        !unlisted.uses && (picture->block_size.x || scene_keeps_colors(picture->scene));
    if (!sees_every_color)
        scan->too_many_colors = true;
    scan->translucent = !unlisted.surely_opaque;
    block_index_visit_stacks(&picture->index, picture->threads, examine_stack, scan);
}

void choose_pixel_format(struct picture *picture, bool may_index)
{
    struct color_scan scan = {.picture = picture, .too_many_colors = !may_index};
    if (picture->whole.pixels)
        count_pixels(&scan, 0, picture->whole.pixels, rect_area(picture->whole.area));
    else
        examine_stacks(&scan);
    picture->source.pixel_format = scan.translucent ? PIXELS_RGBA : PIXELS_RGB;
    if (!scan.too_many_colors)
        set_palette(picture, &scan);
    for (int worker = 0; worker < MAX_WORKERS; worker++)
        free(scan.seen[worker]);
}
