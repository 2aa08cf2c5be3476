/* A picture's hash is one of its rows' hashes, so that threads can share the work. */
#include "review/sums/sums.h"

#include "base/pipeline.h"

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
    struct drawn_strips drawn;
    struct progress progress;
    struct hasher *hasher;
    uint32_t *strips;        /* Each worker has one. */
    struct row_hash *hashes; /* Each slot has those of one strip's rows. */
};

static struct rect strip_area(struct drawn_strips drawn, struct job job)
{
    int64_t top = (int64_t)job.index * drawn.strip_rows;
    return (struct rect){0, top, drawn.source->width,
                         min64(top + drawn.strip_rows, drawn.source->height)};
}

static void hash_strip(void *context, struct job job)
{
    const struct scene_hashing *hashing = context;
    const struct pixel_source *source = hashing->drawn.source;
    int64_t rows = hashing->drawn.strip_rows;
    uint32_t *strip = hashing->strips + job.worker * rows * source->width;
    struct rect area = strip_area(hashing->drawn, job);
    source->fill(source->context, job.worker, area, (unsigned char *)strip,
                 (size_t)source->width * sizeof *strip);
    for (int64_t y = 0; y < rect_height(area); y++)
        hashing->hashes[job.slot * rows + y] = hash_row(strip + y * source->width, source->width);
}

static bool add_strip(void *context, struct job job)
{
    const struct scene_hashing *hashing = context;
    struct rect area = strip_area(hashing->drawn, job);
    hasher_add(hashing->hasher, hashing->hashes + job.slot * hashing->drawn.strip_rows,
               (size_t)rect_height(area) * sizeof(struct row_hash));
    progress_note(hashing->progress, (double)area.bottom / (double)hashing->drawn.source->height);
    return true;
}

static struct digest_text hash_scene(struct drawn_strips drawn, int threads,
                                     struct progress progress)
{
    struct position size = {drawn.source->width, drawn.source->height};
    int64_t count = ceil_divide(size.y, drawn.strip_rows), area = drawn.strip_rows * size.x;
    int64_t workers = clamp64(MAX_IN_ALL_STRIPS / area, 1, min64(threads, count));
    struct scene_hashing hashing = {
        drawn, progress, start_picture(size),
        allocate_unset((size_t)(workers * area), sizeof(uint32_t)),
        allocate_unset((size_t)(min64(count, MAX_SLOTS) * drawn.strip_rows),
                       sizeof(struct row_hash))};
    pipeline_run(&(struct pipeline){(size_t)count, (int)workers, &hashing, hash_strip, add_strip});
    free(hashing.strips);
    free(hashing.hashes);
    return digest_to_text(hasher_finish(hashing.hasher));
}

/* Hashes what shows now. `hashes` has those of the last frame's rows, and is brought up to date. */
static bool hash_frame(struct row_source *rows, struct rect changed, struct row_hash *hashes,
                       struct digest_text *hash, struct error *err)
{
    for (int64_t y = changed.top; y < changed.bottom; y++) {
        struct row row;
        if (!row_source_read_row(rows, y, &row, err))
            return false;
        hashes[y] = hash_row(row.colors, row.width);
    }
    struct hasher *hasher = start_picture(row_source_size(rows));
    hasher_add(hasher, hashes, (size_t)row_source_size(rows).y * sizeof *hashes);
    *hash = digest_to_text(hasher_finish(hasher));
    return true;
}

static bool hash_animation(struct playback *playback, struct picture_sum *sum, struct error *err)
{
    const struct playback_state *state = playback_state(playback);
    struct row_hash *hashes = allocate_unset((size_t)sum->size.y, sizeof *hashes);
    struct byte_sink lines = {0};
    /* Equal frames are joined. `sum` has the hash of those that began at `start`. */
    int64_t start = 0, end = state->until;
    bool played = hash_frame(state->row_source, state->changed, hashes, &sum->hash, err);
    while (played && end != FOR_EVER) {
        played = playback_advance(playback, err);
        if (!played || state->run_length)
            break;
        struct digest_text hash;
        played = hash_frame(state->row_source, state->changed, hashes, &hash, err);
        if (played && strcmp(hash.digits, sum->hash.digits) != 0) {
            sink_format(&lines, "%s %" PRId64 "\n", sum->hash.digits, end - start);
            sum->hash = hash;
            start = end;
        }
        end = state->until;
    }
    if (start) {
        sink_format(&lines, "%s %" PRId64 "\n", sum->hash.digits, end - start);
        sum->hash = digest_to_text(digest_of(lines.held.items, lines.held.count));
    }
    free(lines.held.items);
    free(hashes);
    return played;
}

bool picture_sum_find(struct playback *playback, int threads, struct progress progress,
                      struct picture_sum *sum, struct error *err)
{
    const struct row_source *rows = playback_state(playback)->row_source;
    sum->size = row_source_size(rows);
    if (!row_source_strips(rows).source)
        return hash_animation(playback, sum, err);
    sum->hash = hash_scene(row_source_strips(rows), threads, progress);
    return true;
}
