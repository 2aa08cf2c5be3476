#include "review/sums/picture_sum.h"

#include "base/pipeline.h"
#include "raster/picture.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* This bounds the pixels that the threads hold between them. */
enum { MAX_IN_ALL_STRIPS = 8 * 1024 * 1024 };

/* The bytes are in the order of the hexadecimal digits. */
struct row_hash {
    unsigned char bytes[16];
};

bool picture_sums_equal(const struct picture_sum *a, const struct picture_sum *b)
{
    return !strcmp(a->hash.digits, b->hash.digits) && a->size.x == b->size.x &&
           a->size.y == b->size.y;
}

/* Drawing works in premultiplied alpha, so a clear pixel is always four zeros. */
static struct row_hash hash_row(const uint32_t *colors, int64_t width)
{
    struct digest digest = digest_of(colors, (size_t)width * sizeof *colors);
    uint64_t halves[] = {__builtin_bswap64(digest.high), __builtin_bswap64(digest.low)};
    struct row_hash hash;
    memcpy(hash.bytes, halves, sizeof hash.bytes);
    return hash;
}

static struct hasher *start_picture(struct position size)
{
    char heading[48];
    int length = snprintf(heading, sizeof heading, "%" PRId64 "x%" PRId64 "\n", size.x, size.y);
    struct hasher *hasher = hasher_new();
    hasher_add(hasher, heading, (size_t)length);
    return hasher;
}

struct scene_hashing {
    const struct pixel_source *source;
    struct progress progress;
    int64_t strip_rows;
    struct hasher *hasher;
    uint32_t *strips[MAX_WORKERS];
    struct row_hash *hashes[MAX_SLOTS]; /* Each list has those of one strip's rows. */
};

static struct rect strip_area(const struct scene_hashing *hashing, struct job job)
{
    int64_t top = (int64_t)job.index * hashing->strip_rows;
    return (struct rect){0, top, hashing->source->width,
                         min64(top + hashing->strip_rows, hashing->source->height)};
}

static void hash_strip(void *context, struct job job)
{
    struct scene_hashing *hashing = context;
    const struct pixel_source *source = hashing->source;
    size_t stride = (size_t)source->width * sizeof(uint32_t);
    if (!hashing->strips[job.worker])
        hashing->strips[job.worker] = allocate_unset((size_t)hashing->strip_rows, stride);
    if (!hashing->hashes[job.slot])
        hashing->hashes[job.slot] =
            allocate_unset((size_t)hashing->strip_rows, sizeof(struct row_hash));
    uint32_t *strip = hashing->strips[job.worker];
    struct rect area = strip_area(hashing, job);
    source->fill(source->context, job.worker, area, (unsigned char *)strip, stride);
    for (int64_t y = 0; y < rect_height(area); y++)
        hashing->hashes[job.slot][y] = hash_row(strip + y * source->width, source->width);
}

static bool add_strip(void *context, struct job job)
{
    const struct scene_hashing *hashing = context;
    struct rect area = strip_area(hashing, job);
    hasher_add(hashing->hasher, hashing->hashes[job.slot],
               (size_t)rect_height(area) * sizeof(struct row_hash));
    progress_note(hashing->progress, (double)area.bottom / (double)hashing->source->height);
    return true;
}

bool picture_sum_of_scene(const struct scene *scene, const struct encode_options *options,
                          struct picture_sum *sum, struct error *err)
{
    if (!scene_can_be_compared(scene, options, err))
        return false;
    struct position size = scene->view.size;
    struct picture *picture = picture_new(scene, PIXELS_RGBA, options->threads);
    struct scene_hashing hashing = {.source = picture_source(picture),
                                    .progress = options->progress,
                                    .strip_rows = strip_rows_for(picture_source(picture)),
                                    .hasher = start_picture(size)};
    int64_t affordable = MAX_IN_ALL_STRIPS / (hashing.strip_rows * size.x);
    pipeline_run(&(struct pipeline){(size_t)ceil_divide(size.y, hashing.strip_rows),
                                    (int)clamp64(affordable, 1, options->threads), &hashing,
                                    hash_strip, add_strip});
    *sum = (struct picture_sum){digest_to_text(hasher_finish(hashing.hasher)), size};
    for (int i = 0; i < MAX_WORKERS; i++)
        free(hashing.strips[i]);
    for (int i = 0; i < MAX_SLOTS; i++)
        free(hashing.hashes[i]);
    picture_free(picture);
    return true;
}

struct timed_frame {
    struct digest_text hash;
    int64_t duration;
};

struct playback_hashing {
    const struct playback_state *state;
    struct position size;
    struct row_hash *rows; /* They are the hashes of what shows now. */
    LIST(struct timed_frame) frames;
};

/* Only the rows from `top` to `bottom` have changed since the last frame. */
static bool add_frame(struct playback_hashing *hashing, int64_t top, int64_t bottom,
                      int64_t duration, struct error *err)
{
    for (int64_t y = top; y < bottom; y++) {
        struct row row;
        if (!row_source_read_row(hashing->state->row_source, y, &row, err))
            return false;
        hashing->rows[y] = hash_row(row.colors, row.width);
    }
    struct hasher *hasher = start_picture(hashing->size);
    hasher_add(hasher, hashing->rows, (size_t)hashing->size.y * sizeof *hashing->rows);
    struct timed_frame frame = {digest_to_text(hasher_finish(hasher)), duration};
    size_t count = hashing->frames.count;
    if (count && !strcmp(hashing->frames.items[count - 1].hash.digits, frame.hash.digits))
        hashing->frames.items[count - 1].duration += duration;
    else
        LIST_APPEND(hashing->frames, frame);
    return true;
}

static bool add_frames(struct playback_hashing *hashing, struct playback *playback,
                       struct error *err)
{
    const struct playback_state *state = hashing->state;
    if (!add_frame(hashing, 0, hashing->size.y, state->until, err))
        return false;
    while (state->until != FOR_EVER) {
        int64_t start = state->until;
        if (!playback_advance(playback, err))
            return false;
        if (state->run_length)
            break;
        if (!add_frame(hashing, state->changed.top, state->changed.bottom, state->until - start,
                       err))
            return false;
    }
    return true;
}

static struct digest_text hash_frames(const struct timed_frame *frames, size_t count)
{
    if (count == 1)
        return frames[0].hash;
    struct hasher *hasher = hasher_new();
    for (size_t i = 0; i < count; i++) {
        char line[64];
        int length = snprintf(line, sizeof line, "%s %" PRId64 "\n", frames[i].hash.digits,
                              frames[i].duration);
        hasher_add(hasher, line, (size_t)length);
    }
    return digest_to_text(hasher_finish(hasher));
}

bool picture_sum_of_playback(struct playback *playback, struct picture_sum *sum, struct error *err)
{
    struct playback_hashing hashing = {.state = playback_state(playback)};
    hashing.size = row_source_size(hashing.state->row_source);
    hashing.rows = allocate_unset((size_t)hashing.size.y, sizeof *hashing.rows);
    bool played = add_frames(&hashing, playback, err);
    if (played)
        *sum = (struct picture_sum){hash_frames(hashing.frames.items, hashing.frames.count),
                                    hashing.size};
    free(hashing.frames.items);
    free(hashing.rows);
    return played;
}
