/* The tree of pieces is cut at one level into parts. A worker makes a part depth first, halving
 * each piece into its parent, so it holds one piece a level. Finished parts are halved likewise,
 * in order, into the overview. */
#include "webmap/pyramid.h"

#include "base/color.h"
#include "base/pipeline.h"
#include "codec/palette/coverage.h"
#include "files/shared_cache.h"
#include "raster/kernels.h"
#include "raster/picture.h"
#include "webmap/web_tile_file.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum {
    LEVELS_IN_PART = 3, /* below its own, unless the pyramid is small */
    MOST_PARTS = 1 << 18,
    MEMORY_FOR_WORKERS = 96 * 1024 * 1024,
    MEMORY_FOR_FILES = 8 * 1024 * 1024, /* kept in case their pieces come again */
};

/* One piece of each level, premultiplied, as its quarters arrive. */
struct level_stack {
    uint32_t *pixels[HIGHEST_ZOOM + 1];
    int quarters_filled[HIGHEST_ZOOM + 1]; /* a bit for each */
};

/* What it takes to finish pieces on one thread. */
struct bench {
    struct level_stack levels;
    uint32_t *colors;
    struct piece_encoder *encoder;
};

/* What came of some pieces. */
struct harvest {
    piece_keys present;
    bool failed;
    struct error err;
};

struct builder {
    const struct pyramid_request *request;
    const struct pyramid_layout *layout;
    size_t piece_pixels;
    struct picture *picture;
    struct shared_cache *files;
    piece_keys parts; /* depth first */
    struct bench workers[MOST_WORKERS], overview;
    struct finished_part {
        struct harvest harvest;
        uint32_t *pixels; /* premultiplied */
        bool is_empty;
    } slots[MOST_SLOTS];
    struct harvest all;
};

static int part_zoom(const struct pyramid_layout *layout)
{
    return (int)min64(layout->top_zoom, max64(layout->top_zoom - LEVELS_IN_PART, LEVELS_IN_PART));
}

bool pyramid_takes(const struct pyramid_request *request, struct piece piece)
{
    int zoom = part_zoom(&request->layout);
    return piece.zoom < zoom
               ? request->takes_overview
               : !request->takes_part ||
                     request->takes_part(request->context, piece_key(piece_ancestor(piece, zoom)));
}

struct encoding {
    struct bench *bench;
    bool opaque;
    uint64_t fingerprint;
};

struct encoded_file {
    size_t size;
    unsigned char data[];
};

static struct cached encode(void *context)
{
    const struct encoding *encoding = context;
    const struct bytes *bytes = piece_encode(encoding->bench->encoder, encoding->bench->colors,
                                             encoding->opaque, encoding->fingerprint);
    struct encoded_file *file = allocate_unset(sizeof *file + bytes->count, 1);
    file->size = bytes->count;
    memcpy(file->data, bytes->items, bytes->count);
    return (struct cached){file, bytes->count, free};
}

static bool save_encoded(struct builder *builder, struct encoding *encoding, const char *path,
                         struct error *err)
{
    char key[2 * sizeof encoding->fingerprint + 1];
    snprintf(key, sizeof key, "%" PRIx64, encoding->fingerprint);
    struct cache_entry *entry = shared_cache_hold(builder->files, key, encode, encoding);
    const struct encoded_file *file = cache_entry_value(entry);
    bool saved = output_file_save(path, file->data, file->size, err);
    cache_entry_drop(entry);
    return saved;
}

/* Makes the piece's file show the bench's colours. */
static bool save(struct builder *builder, struct bench *bench, struct piece piece, bool opaque,
                 struct error *err)
{
    const struct pyramid_request *request = builder->request;
    struct arena scratch = {0};
    const char *path = piece_path(&scratch, request->folder, piece);
    struct encoding encoding = {bench, opaque, piece_fingerprint(bench->encoder, bench->colors)};
    uint64_t old;
    bool saved = (piece_file_read_mark(path, &old) && old == encoding.fingerprint) ||
                 (request->may_change(request->context, path, err) &&
                  save_encoded(builder, &encoding, path, err));
    arena_free(&scratch);
    return saved;
}

/* The bench's colours are the piece. */
static enum coverage publish(struct builder *builder, struct bench *bench, struct piece piece,
                             struct harvest *harvest)
{
    enum coverage coverage = coverage_of(bench->colors, builder->piece_pixels);
    if (coverage == COVERS_NOTHING || !piece_is_wanted(builder->layout, piece))
        return coverage;
    LIST_APPEND(harvest->present, piece_key(piece));
    if (!harvest->failed && pyramid_takes(builder->request, piece))
        harvest->failed = !save(builder, bench, piece, coverage == COVERS_ALL, &harvest->err);
    return coverage;
}

/* Each of `out` is the mean of two pixels of each row, rounded to nearest. */
static void halve_rows(const uint32_t *upper, const uint32_t *lower, size_t count,
                       uint32_t *restrict out)
{
    const uint32_t lanes = 0x00ff00ff, half = 0x00020002;
    for (size_t i = 0; i < count; i++) {
        uint32_t a = upper[2 * i], b = upper[2 * i + 1], c = lower[2 * i], d = lower[2 * i + 1];
        uint32_t even = half + (a & lanes) + (b & lanes) + (c & lanes) + (d & lanes);
        uint32_t odd =
            half + (a >> 8 & lanes) + (b >> 8 & lanes) + (c >> 8 & lanes) + (d >> 8 & lanes);
        out[i] = (even >> 2 & lanes) | (odd >> 2 & lanes) << 8;
    }
}

static uint32_t *quarter_of(uint32_t *pixels, size_t side, int quarter)
{
    return pixels + ((size_t)(quarter / 2) * side + (size_t)(quarter % 2)) * side / 2;
}

static void add_to_parent(const struct builder *builder, struct level_stack *levels,
                          struct piece piece, const uint32_t *pixels)
{
    size_t side = (size_t)builder->layout->piece_side;
    int zoom = piece.zoom - 1, quarter = (int)(piece.y % 2 * 2 + piece.x % 2);
    if (!levels->pixels[zoom])
        levels->pixels[zoom] = allocate(builder->piece_pixels, sizeof *pixels);
    uint32_t *out = quarter_of(levels->pixels[zoom], side, quarter);
    for (size_t y = 0; y < side; y += 2, out += side)
        halve_rows(pixels + y * side, pixels + (y + 1) * side, side / 2, out);
    levels->quarters_filled[zoom] |= 1 << quarter;
}

/* For a piece whose children have all been added. Returns its pixels, or NULL if it is empty. */
static const uint32_t *finish_parent(struct builder *builder, struct bench *bench,
                                     struct piece piece, struct harvest *harvest)
{
    size_t side = (size_t)builder->layout->piece_side;
    uint32_t *pixels = bench->levels.pixels[piece.zoom];
    int filled = bench->levels.quarters_filled[piece.zoom];
    if (!filled)
        return NULL;
    bench->levels.quarters_filled[piece.zoom] = 0;
    for (int quarter = 0; quarter < 4; quarter++)
        for (size_t y = 0; !(filled >> quarter & 1) && y < side / 2; y++)
            memset(quarter_of(pixels, side, quarter) + y * side, 0, side / 2 * sizeof *pixels);
    chosen_kernels()->pack_rgba((unsigned char *)bench->colors, pixels, builder->piece_pixels);
    return publish(builder, bench, piece, harvest) == COVERS_NOTHING ? NULL : pixels;
}

/* For a piece of the top zoom. Returns its pixels, or NULL if it is empty. */
static const uint32_t *draw_piece(struct builder *builder, int worker, struct piece piece,
                                  struct harvest *harvest)
{
    struct bench *bench = &builder->workers[worker];
    const struct pixel_source *source = picture_source(builder->picture);
    struct rect area = piece_area(builder->layout, piece);
    size_t count = builder->piece_pixels;
    uint32_t *colors = bench->colors;
    if ((size_t)rect_area(area) < count)
        memset(colors, 0, count * sizeof *colors);
    source->fill(source->context, worker, area, (unsigned char *)colors,
                 (size_t)builder->layout->piece_side * sizeof *colors);
    enum coverage coverage = publish(builder, bench, piece, harvest);
    if (coverage == COVERS_SOME)
        for (size_t i = 0; i < count; i++)
            colors[i] = premultiply(colors[i]);
    return coverage == COVERS_NOTHING ? NULL : colors;
}

/* False only if the piece is empty. */
static bool may_show_something(struct builder *builder, int worker, struct piece piece)
{
    struct rect area = piece_area(builder->layout, piece);
    return !rect_is_empty(area) && !picture_is_clear(builder->picture, worker, area);
}

/* Makes a piece and all above it. Returns its pixels, or NULL if it is empty. */
static const uint32_t *make_piece(struct builder *builder, int worker, struct piece piece,
                                  struct harvest *harvest)
{
    struct bench *bench = &builder->workers[worker];
    if (!may_show_something(builder, worker, piece))
        return NULL;
    if (piece.zoom == builder->layout->top_zoom)
        return draw_piece(builder, worker, piece, harvest);
    for (int quarter = 0; quarter < 4; quarter++) {
        struct piece child = piece_child(piece, quarter);
        const uint32_t *pixels = make_piece(builder, worker, child, harvest);
        if (pixels)
            add_to_parent(builder, &bench->levels, child, pixels);
    }
    return finish_parent(builder, bench, piece, harvest);
}

static void prepare_bench(const struct builder *builder, struct bench *bench)
{
    if (bench->encoder)
        return;
    bench->colors = allocate(builder->piece_pixels, sizeof *bench->colors);
    bench->encoder =
        piece_encoder_new(builder->layout->piece_side, builder->request->encoding.small);
}

static void free_bench(struct bench *bench)
{
    for (int zoom = 0; zoom <= HIGHEST_ZOOM; zoom++)
        free(bench->levels.pixels[zoom]);
    free(bench->colors);
    piece_encoder_free(bench->encoder);
}

static void make_part(void *context, struct job job)
{
    struct builder *builder = context;
    struct finished_part *part = &builder->slots[job.slot];
    prepare_bench(builder, &builder->workers[job.worker]);
    part->harvest.present.count = 0;
    const uint32_t *pixels = make_piece(
        builder, job.worker, piece_of_key(builder->parts.items[job.index]), &part->harvest);
    part->is_empty = !pixels;
    if (pixels && !part->pixels)
        part->pixels = allocate(builder->piece_pixels, sizeof *pixels);
    if (pixels)
        memcpy(part->pixels, pixels, builder->piece_pixels * sizeof *pixels);
}

/* Finishes each piece of the overview that no later part belongs to. */
static void add_to_overview(struct builder *builder, size_t index, const uint32_t *pixels)
{
    const piece_keys *parts = &builder->parts;
    prepare_bench(builder, &builder->overview);
    for (struct piece piece = piece_of_key(parts->items[index]); piece.zoom;) {
        if (pixels)
            add_to_parent(builder, &builder->overview.levels, piece, pixels);
        piece = piece_ancestor(piece, piece.zoom - 1);
        if (index + 1 < parts->count &&
            piece_key(piece_ancestor(piece_of_key(parts->items[index + 1]), piece.zoom)) ==
                piece_key(piece))
            return;
        pixels = finish_parent(builder, &builder->overview, piece, &builder->all);
    }
}

static bool take_part(void *context, struct job job)
{
    struct builder *builder = context;
    const struct finished_part *part = &builder->slots[job.slot];
    if (part->harvest.failed) {
        builder->all.err = part->harvest.err;
        return false;
    }
    for (size_t i = 0; i < part->harvest.present.count; i++)
        LIST_APPEND(builder->all.present, part->harvest.present.items[i]);
    if (builder->request->takes_overview)
        add_to_overview(builder, job.index, part->is_empty ? NULL : part->pixels);
    progress_note(builder->request->encoding.progress,
                  (double)(job.index + 1) / (double)builder->parts.count);
    return !builder->all.failed;
}

/* `found` counts other runs' parts too, so that all reach the same verdict. */
static bool list_parts(struct builder *builder, struct piece piece, size_t *found)
{
    if (!may_show_something(builder, 0, piece))
        return true;
    if (piece.zoom == part_zoom(builder->layout)) {
        if (builder->request->takes_overview || pyramid_takes(builder->request, piece))
            LIST_APPEND(builder->parts, piece_key(piece));
        return ++*found <= MOST_PARTS;
    }
    for (int quarter = 0; quarter < 4; quarter++)
        if (!list_parts(builder, piece_child(piece, quarter), found))
            return false;
    return true;
}

static bool make_parts(struct builder *builder)
{
    /* A worker has its levels and colours, a slot, and about as much again in its encoder. */
    int64_t worker_size =
        (LEVELS_IN_PART + 4) * (int64_t)(builder->piece_pixels * sizeof(uint32_t));
    int64_t threads =
        clamp64(MEMORY_FOR_WORKERS / worker_size, 1, builder->request->encoding.threads);
    size_t found = 0;
    if (!list_parts(builder, (struct piece){0}, &found))
        return FAIL(&builder->all.err,
                    "%s: the top zoom would pass the limit of %d pieces; shrink it with --scale, "
                    "or raise --piece-size",
                    builder->request->folder, MOST_PARTS << 2 * LEVELS_IN_PART);
    return pipeline_run(
        &(struct pipeline){builder->parts.count, (int)threads, builder, make_part, take_part});
}

bool pyramid_write(const struct scene *scene, const struct pyramid_request *request,
                   piece_keys *present, struct error *err)
{
    struct builder *builder = allocate(1, sizeof *builder);
    builder->request = request;
    builder->layout = &request->layout;
    builder->piece_pixels = (size_t)(request->layout.piece_side * request->layout.piece_side);
    builder->picture = picture_new(scene, LAYOUT_RGBA, request->encoding.threads);
    builder->files = shared_cache_new(MEMORY_FOR_FILES);
    bool written = make_parts(builder);
    if (!written)
        *err = builder->all.err;
    *present = builder->all.present;
    piece_keys_sort(present);

    for (int i = 0; i < MOST_WORKERS; i++)
        free_bench(&builder->workers[i]);
    free_bench(&builder->overview);
    for (int i = 0; i < MOST_SLOTS; i++) {
        free(builder->slots[i].pixels);
        free(builder->slots[i].harvest.present.items);
    }
    free(builder->parts.items);
    shared_cache_free(builder->files);
    picture_free(builder->picture);
    free(builder);
    return written;
}
