/* Writes a still GIF. */
#include "base/color.h"
#include "base/memory.h"
#include "codec/gif/gif.h"
#include "codec/whole_picture.h"

#include <stdlib.h>
#include <string.h>

/* The row as GIF can show it. */
static void read_gif_row(const struct whole_picture *picture, int64_t y, uint32_t *colors)
{
    const unsigned char *row = picture->pixels + (size_t)y * picture->stride;
    size_t width = (size_t)picture->source->width, size = picture->source->pixel_format;
    for (size_t x = 0; x < width; x++, row += size)
        colors[x] = rgba(row[0], row[1], row[2], size == PIXELS_RGBA ? row[3] : 255);
    gif_round_alpha(colors, width);
}

/* Chooses a palette, and overwrites the start of the pixels with their indexes. */
static struct color_table *convert_to_indexes(const struct whole_picture *picture)
{
    size_t width = (size_t)picture->source->width;
    uint32_t *colors = allocate(width, sizeof *colors);
    struct tally *tally = tally_new(true);
    for (int64_t y = 0; y < picture->source->height; y++) {
        read_gif_row(picture, y, colors);
        tally_add(tally, colors, width);
    }
    struct color_table *palette = color_table_new(tally);
    for (int64_t y = 0; y < picture->source->height; y++) {
        read_gif_row(picture, y, colors);
        color_table_index(palette, colors, width, picture->pixels + (size_t)y * width);
    }
    tally_free(tally);
    free(colors);
    return palette;
}

static struct color_table *own_palette(const struct pixel_source *source)
{
    struct color_map map = {.count = source->palette_size};
    memcpy(map.colors, source->palette, map.count * sizeof *map.colors);
    return color_table_of_map(&map);
}

bool encode_gif(const struct pixel_source *source, const struct encode_options *options,
                struct byte_sink *sink, struct error *err)
{
    struct whole_picture picture = whole_picture_draw(source, options);
    struct color_table *palette =
        source->pixel_format == PIXELS_INDEXED ? own_palette(source) : convert_to_indexes(&picture);
    struct gif_frame only_frame = {.area = rect_at(0, 0, source->width, source->height),
                                   .indexes = picture.pixels,
                                   .is_first = true,
                                   .is_last = true};
    struct bytes gif = {0};
    struct gif_header header = {.palette = palette, .mark = image_mark_make(options->fingerprint)};
    gif_encode_frame(&header, only_frame, &gif);
    bool written = sink_write(sink, gif.items, gif.count, err);
    free(gif.items);
    color_table_free(palette);
    free(picture.pixels);
    return written;
}
