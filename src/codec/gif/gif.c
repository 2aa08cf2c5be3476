/* Each frame goes to giflib as a file of its own, so that frames can be compressed side by side.
 * Only the first keeps its header, and only the last its trailer. */
#include "codec/gif/gif.h"

#include "base/color.h"
#include "base/memory.h"
#include "codec/encode.h"

#include <gif_lib.h>
#include <stdlib.h>
#include <string.h>

enum { BITS_A_CHANNEL = 8, CONTROL_SIZE = 4, TRAILER_SIZE = 1 };

void gif_round_alpha(uint32_t *colors, size_t count)
{
    for (size_t i = 0; i < count; i++)
        colors[i] = alpha_of(colors[i]) >= 128 ? colors[i] | COLOR_OPAQUE : 0;
}

static int append(GifFileType *gif, const GifByteType *data, int size)
{
    bytes_append(gif->UserData, data, (size_t)size);
    return size;
}

/* Our calls are valid and the writes cannot fail, so giflib can only run out of memory. */
static void require(int status)
{
    if (status != GIF_OK)
        memory_exhausted();
}

static void put_screen(GifFileType *gif, const struct color_table *palette, struct rect canvas)
{
    GifColorType colors[PALETTE_CAPACITY] = {0};
    for (size_t i = 0; i < palette->set.count; i++) {
        uint32_t color = palette->set.colors[i];
        colors[i] =
            (GifColorType){(GifByteType)channel_of(color, 0), (GifByteType)channel_of(color, 1),
                           (GifByteType)channel_of(color, 2)};
    }
    int bits = GifBitSize((int)palette->set.count);
    ColorMapObject map = {.ColorCount = 1 << bits, .BitsPerPixel = bits, .Colors = colors};
    EGifSetGifVersion(gif, true); /* 89a, which has extensions */
    require(EGifPutScreenDesc(gif, (int)rect_width(canvas), (int)rect_height(canvas),
                              BITS_A_CHANNEL, palette->clear_index, &map));
}

static void put_endless_loop(GifFileType *gif)
{
    static const char application[] = "NETSCAPE2.0";
    static const GifByteType for_ever[] = {1, 0, 0};
    require(EGifPutExtensionLeader(gif, APPLICATION_EXT_FUNC_CODE));
    require(EGifPutExtensionBlock(gif, sizeof application - 1, application));
    require(EGifPutExtensionBlock(gif, sizeof for_ever, for_ever));
    require(EGifPutExtensionTrailer(gif));
}

static void put_control(GifFileType *gif, const struct color_table *palette, struct gif_frame frame)
{
    /* Later frames are transparent where nothing has changed, even if the picture is opaque. */
    bool transparent = frame.is_first ? palette->shows_clear : color_table_has_clear(palette);
    GraphicsControlBlock control = {
        .DisposalMode = frame.is_erased ? DISPOSE_BACKGROUND : DISPOSE_DO_NOT,
        .DelayTime = (int)(frame.duration / GIF_TIME_STEP),
        .TransparentColor = transparent ? palette->clear_index : NO_TRANSPARENT_COLOR,
    };
    GifByteType block[CONTROL_SIZE];
    EGifGCBToExtension(&control, block);
    require(EGifPutExtension(gif, GRAPHICS_EXT_FUNC_CODE, sizeof block, block));
}

static void put_pixels(GifFileType *gif, struct gif_frame frame)
{
    int width = (int)rect_width(frame.area), height = (int)rect_height(frame.area);
    require(EGifPutImageDesc(gif, (int)frame.area.left, (int)frame.area.top, width, height, false,
                             NULL));
    for (int y = 0; y < height; y++)
        require(EGifPutLine(gif, frame.indexes + (size_t)y * (size_t)width, width));
}

void gif_encode_frame(const struct gif_header *header, struct gif_frame frame, struct bytes *out)
{
    out->count = 0;
    GifFileType *gif = EGifOpen(out, append, NULL);
    if (!gif)
        memory_exhausted();
    put_screen(gif, header->palette, frame.area);
    if (frame.is_first) {
        if (header->loops)
            put_endless_loop(gif);
        require(EGifPutComment(gif, header->mark.text));
    } else {
        out->count = 0;
    }
    put_control(gif, header->palette, frame);
    put_pixels(gif, frame);
    require(EGifCloseFile(gif, NULL));
    if (!frame.is_last)
        out->count -= TRAILER_SIZE;
}

/* Gives the colours of one row, each of them opaque or transparent. */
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
    struct color_tally *tally = color_tally_new(true);
    for (int64_t y = 0; y < picture->source->height; y++) {
        read_gif_row(picture, y, colors);
        color_tally_add(tally, colors, width);
    }
    struct color_table *palette = color_table_new(tally);
    for (int64_t y = 0; y < picture->source->height; y++) {
        read_gif_row(picture, y, colors);
        color_table_index(palette, colors, width, picture->pixels + (size_t)y * width);
    }
    color_tally_free(tally);
    free(colors);
    return palette;
}

bool encode_gif(const struct pixel_source *source, const struct encode_options *options,
                struct byte_sink *sink, struct error *err)
{
    struct whole_picture picture = whole_picture_draw(source, options);
    struct color_map own = {.count = source->palette_size};
    memcpy(own.colors, source->palette, own.count * sizeof *own.colors);
    struct color_table *palette = source->pixel_format == PIXELS_INDEXED
                                      ? color_table_of_map(&own)
                                      : convert_to_indexes(&picture);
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
