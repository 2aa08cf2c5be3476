/* The frames of a GIF, through giflib. A file may end without its trailer. */
#include "base/color.h"
#include "base/memory.h"
#include "codec/frames.h"

#include <gif_lib.h>
#include <stdlib.h>
#include <string.h>

enum { MAX_COLORS = 256, DELAY_UNIT_MS = 10, LOOP_BLOCK_SIZE = 3 };

struct gif_reader {
    const unsigned char *data;
    size_t size, offset;
    int last_read_size;
    bool truncated;

    struct color_map *kept_palette; /* If it is not NULL, the canvas holds stand-ins. */
    uint32_t blank;                 /* The canvas has this where it is transparent. */

    GifFileType *gif;
    int open_fault; /* It tells why `gif` is NULL. */
    struct rect canvas;
    int64_t plays;
    bool has_read_frame;
    GraphicsControlBlock control; /* It belongs to the frame whose header was read last. */

    /* These say what is to become of the frame that the canvas shows. */
    int disposal;
    struct rect disposed_area;
    uint32_t *saved_colors; /* DISPOSE_PREVIOUS puts them back. */
};

static int read_bytes(GifFileType *gif, GifByteType *out, int wanted)
{
    struct gif_reader *reader = gif->UserData;
    size_t left = reader->size - reader->offset;
    bool follows_block = reader->last_read_size > 1;
    reader->last_read_size = wanted;
    if ((size_t)wanted <= left) {
        memcpy(out, reader->data + reader->offset, (size_t)wanted);
        reader->offset += (size_t)wanted;
        return wanted;
    }
    reader->truncated = true;
    /* giflib wants the empty block that ends a frame, even when it has all the pixels. */
    if (wanted == 1 && follows_block) {
        *out = 0;
        return 1;
    }
    return 0;
}

static bool fail(const struct gif_reader *reader, struct error *err)
{
    int code = reader->gif ? reader->gif->Error : reader->open_fault;
    if (reader->truncated)
        return FAIL(err, "the GIF is truncated");
    if (code == D_GIF_ERR_NOT_ENOUGH_MEM)
        memory_exhausted();
    if (code == D_GIF_ERR_EOF_TOO_SOON || code == D_GIF_ERR_IMAGE_DEFECT)
        return FAIL(err, "the GIF is damaged: it lacks some of its pixels");
    return FAIL(err, "the GIF is damaged near byte %zu", reader->offset);
}

/* Each block starts with its size. */
static bool read_extension(struct gif_reader *reader)
{
    static const char loop_name[] = "\x0bNETSCAPE2.0";
    int kind;
    GifByteType *block;
    if (!DGifGetExtension(reader->gif, &kind, &block))
        return false;
    if (block && kind == GRAPHICS_EXT_FUNC_CODE)
        DGifExtensionToGCB(block[0], block + 1, &reader->control);
    bool is_loop = block && kind == APPLICATION_EXT_FUNC_CODE &&
                   !memcmp(block, loop_name, sizeof loop_name - 1);
    while (block) {
        if (!DGifGetExtensionNext(reader->gif, &block))
            return false;
        if (is_loop && block && block[0] == LOOP_BLOCK_SIZE && block[1] == 1) {
            /* A GIF counts the repeats after the first run, but 0 is for ever. */
            int64_t repeats = little_endian_at(block + 2, 2);
            reader->plays = repeats ? 1 + repeats : 0;
        }
    }
    return true;
}

/* Reads up to the next frame's pixels. */
static bool read_frame_header(struct gif_reader *reader, bool *ended, struct error *err)
{
    reader->control = (GraphicsControlBlock){.TransparentColor = NO_TRANSPARENT_COLOR};
    GifRecordType type = TERMINATE_RECORD_TYPE;
    if (reader->offset < reader->size && !DGifGetRecordType(reader->gif, &type))
        return fail(reader, err);
    while (type == EXTENSION_RECORD_TYPE)
        if (!read_extension(reader) || !DGifGetRecordType(reader->gif, &type))
            return fail(reader, err);
    *ended = type != IMAGE_DESC_RECORD_TYPE;
    if (!*ended && !DGifGetImageHeader(reader->gif))
        return fail(reader, err);
    return true;
}

static struct rect frame_area(const struct gif_reader *reader)
{
    const GifImageDesc *frame = &reader->gif->Image;
    return rect_at(frame->Left, frame->Top, frame->Width, frame->Height);
}

static bool start(struct gif_reader *reader, struct error *err)
{
    reader->gif = DGifOpen(reader, read_bytes, &reader->open_fault);
    if (!reader->gif)
        return fail(reader, err);
    bool ended;
    if (!read_frame_header(reader, &ended, err))
        return false;
    if (ended)
        return FAIL(err, "the GIF is truncated before its first frame");
    /* Some programs leave the size to the first frame. */
    struct rect first = frame_area(reader);
    reader->canvas.right = reader->gif->SWidth ? reader->gif->SWidth : first.right;
    reader->canvas.bottom = reader->gif->SHeight ? reader->gif->SHeight : first.bottom;
    return check_image_size(reader->canvas.right, reader->canvas.bottom, err);
}

static void free_gif(void *context)
{
    struct gif_reader *reader = context;
    if (reader->gif)
        DGifCloseFile(reader->gif, NULL);
    free(reader->saved_colors);
    free(reader);
}

static void *open_gif(struct encoded_image file, struct animation_header *header, struct error *err)
{
    struct gif_reader *reader = allocate(1, sizeof *reader);
    *reader = (struct gif_reader){
        .data = file.data, .size = file.size, .kept_palette = file.palette, .plays = 1};
    if (!start(reader, err)) {
        free_gif(reader);
        return NULL;
    }
    *header =
        (struct animation_header){{reader->canvas.right, reader->canvas.bottom}, reader->plays};
    return reader;
}

/* An index past the end of the table is black. */
static uint32_t color_in(const ColorMapObject *table, int index)
{
    if (!table || index >= table->ColorCount)
        return COLOR_OPAQUE;
    GifColorType color = table->Colors[index];
    return rgba(color.Red, color.Green, color.Blue, 255);
}

static void fill_colors(uint32_t *colors, int64_t count, uint32_t color)
{
    for (int64_t i = 0; i < count; i++)
        colors[i] = color;
}

/* As in Tiled, the background colour shows round the first frame unless that has transparency. */
static void fill_background(struct gif_reader *reader, uint32_t *canvas)
{
    int transparent = reader->control.TransparentColor, background = reader->gif->SBackGroundColor;
    bool is_opaque = transparent == NO_TRANSPARENT_COLOR;
    int64_t count = rect_area(reader->canvas);
    if (reader->kept_palette) {
        reader->blank = stand_in((size_t)(is_opaque ? background : transparent), STAND_IN_PLAIN);
        fill_colors(canvas, count, reader->blank);
    } else if (is_opaque) {
        fill_colors(canvas, count, color_in(reader->gif->SColorMap, background));
    }
}

static void dispose_of_frame(const struct gif_reader *reader, uint32_t *canvas)
{
    struct rect area = reader->disposed_area;
    int64_t width = rect_width(area);
    for (int64_t y = area.top; y < area.bottom; y++) {
        uint32_t *row = canvas + y * reader->canvas.right + area.left;
        if (reader->disposal == DISPOSE_BACKGROUND)
            fill_colors(row, width, reader->blank);
        else if (reader->disposal == DISPOSE_PREVIOUS)
            memcpy(row, reader->saved_colors + (y - area.top) * width, (size_t)width * sizeof *row);
    }
}

static void prepare_disposal(struct gif_reader *reader, const uint32_t *canvas)
{
    struct rect area = rect_intersection(frame_area(reader), reader->canvas);
    if (rect_is_empty(area))
        area = (struct rect){0};
    reader->disposed_area = area;
    reader->disposal = reader->control.DisposalMode;
    if (reader->disposal != DISPOSE_PREVIOUS)
        return;
    int64_t width = rect_width(area);
    free(reader->saved_colors);
    reader->saved_colors = allocate((size_t)rect_area(area), sizeof *canvas);
    for (int64_t y = area.top; y < area.bottom; y++)
        memcpy(reader->saved_colors + (y - area.top) * width,
               canvas + y * reader->canvas.right + area.left, (size_t)width * sizeof *canvas);
}

/* Reads every `step`th row of the frame from its row `first`. Clear colours leave the canvas. */
static bool draw_rows(const struct gif_reader *reader, int first, int step, const uint32_t *palette,
                      uint32_t *canvas)
{
    GifPixelType indexes[UINT16_MAX];
    struct rect frame = frame_area(reader);
    int64_t right = min64(frame.right, reader->canvas.right);
    for (int64_t y = frame.top + first; y < frame.bottom; y += step) {
        if (!DGifGetLine(reader->gif, indexes, reader->gif->Image.Width))
            return false;
        if (y >= reader->canvas.bottom)
            continue;
        uint32_t *row = canvas + y * reader->canvas.right;
        for (int64_t x = frame.left; x < right; x++) {
            uint32_t color = palette[indexes[x - frame.left]];
            row[x] = color ? color : row[x];
        }
    }
    return true;
}

static bool draw_frame(const struct gif_reader *reader, uint32_t *canvas, struct error *err)
{
    static const struct {
        int first, step;
    } interlacing[] = {{0, 8}, {4, 8}, {2, 4}, {1, 2}};
    const GifImageDesc *frame = &reader->gif->Image;
    const ColorMapObject *table = frame->ColorMap ? frame->ColorMap : reader->gif->SColorMap;
    if (!table)
        return FAIL(err, "the GIF is damaged: a frame has no colours");
    if (!check_image_size(frame->Width, frame->Height, err))
        return FAIL_IN(err, "a frame of the GIF");
    uint32_t palette[MAX_COLORS];
    for (int i = 0; i < MAX_COLORS; i++)
        palette[i] = color_in(table, i);
    int transparent = reader->control.TransparentColor;
    /* Some programs give transparency an index past the end of the table. */
    int count = (int)max64(table->ColorCount, transparent + 1);
    if (transparent != NO_TRANSPARENT_COLOR)
        palette[transparent] = with_alpha(palette[transparent], 0);
    color_map_take(reader->kept_palette, palette, (size_t)count);
    if (transparent != NO_TRANSPARENT_COLOR)
        palette[transparent] = 0;
    if (!frame->Interlace)
        return draw_rows(reader, 0, 1, palette, canvas) || fail(reader, err);
    for (size_t i = 0; i < COUNT_OF(interlacing); i++)
        if (!draw_rows(reader, interlacing[i].first, interlacing[i].step, palette, canvas))
            return fail(reader, err);
    return true;
}

static bool next_frame(void *context, uint32_t *canvas, struct image_frame *frame,
                       struct error *err)
{
    struct gif_reader *reader = context;
    *frame = (struct image_frame){0};
    if (!reader->has_read_frame)
        fill_background(reader, canvas);
    else if (!read_frame_header(reader, &frame->ended, err))
        return false;
    if (frame->ended)
        return true;
    reader->has_read_frame = true;
    frame->duration_ms = reader->control.DelayTime * DELAY_UNIT_MS;
    dispose_of_frame(reader, canvas);
    if (reader->disposal == DISPOSE_BACKGROUND || reader->disposal == DISPOSE_PREVIOUS)
        frame->changed = reader->disposed_area;
    prepare_disposal(reader, canvas);
    frame->changed = rect_union(frame->changed, reader->disposed_area);
    return draw_frame(reader, canvas, err);
}

const struct frame_format gif_frames = {open_gif, next_frame, free_gif};

bool decode_gif(struct encoded_image image, struct bitmap *bitmap, struct error *err)
{
    return decode_first_frame(&gif_frames, image, bitmap, err);
}
