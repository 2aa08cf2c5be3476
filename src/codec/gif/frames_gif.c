/* The frames of a GIF. */
#include "codec/frames.h"
#include "codec/gif/gif_reader.h"

static void *open_gif(struct encoded_image file, struct animation_header *header, struct error *err)
{
    struct gif_reader *reader = gif_reader_new(file, &header->size, err);
    if (!reader)
        return NULL;
    /* A GIF counts the repeats after the first run. */
    int repeats = gif_reader_loop_count(reader);
    header->plays = repeats ? 1 + max64(repeats, 0) : 0;
    return reader;
}

static bool next_frame(void *reader, uint32_t *canvas, struct image_frame *frame, struct error *err)
{
    struct gif_frame_result result;
    if (!gif_reader_next(reader, canvas, &result, err))
        return false;
    *frame = (struct image_frame){result.ended, (double)result.delay_ms, result.changed};
    return true;
}

static void free_gif(void *reader)
{
    gif_reader_free(reader);
}

const struct frame_format gif_frames = {open_gif, next_frame, free_gif};
