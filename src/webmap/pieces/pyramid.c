/* The tree of pieces is cut at one level into parts. A worker makes a part depth first, halving
 * each piece into its parent, so it holds one piece a level. Finished parts are halved likewise, in
 * order, into the overview, which is the levels above the cut.
 *
 * Here "colors" have straight alpha. "Pixels" are premultiplied or, if the scene keeps its palette,
 * are the made-up colours that stand in for its indexes (see codec/palette/color_map.h). */
#include "webmap/pieces/pyramid.h"

#include "base/pipeline.h"
#include "codec/decode.h"
#include "files/output_file.h"
#include "files/shared_cache.h"
#include "raster/kernels.h"
#include "raster/picture.h"
#include "webmap/pieces/piece_encoder.h"
#include "webmap/pieces/piece_pixels.h"

#include <stdlib.h>
#include <string.h>

enum {
    LEVELS_IN_PART = 3, /* So many levels lie below a part's own, or fewer in a small pyramid. */
    MAX_PARTS = 1 << 18,
    MEMORY_FOR_WORKERS = 96 * 1024 * 1024,
    MEMORY_FOR_FILES = 1024 * 1024,
    THUMBNAIL_WIDTH = 320, /* It is at most this large. */
    THUMBNAIL_HEIGHT = 256,
};

struct map_thumbnail {
    struct position size;
    int64_t piece_side;
    int zoom;         /* It is that of the pieces that it is made from. */
    int64_t shrink;   /* It is above 1 only if even the one piece of zoom 0 is too large. */
    uint32_t *pixels; /* They are premultiplied. */
};

struct map_thumbnail *map_thumbnail_new(struct arena *arena, const struct pyramid_levels *levels)
{
    struct map_thumbnail *thumbnail = ARENA_NEW(arena, struct map_thumbnail);
    *thumbnail = (struct map_thumbnail){.size = levels->size,
                                        .piece_side = levels->piece_side,
                                        .zoom = levels->top_zoom,
                                        .shrink = 1};
    struct position *size = &thumbnail->size;
    while (size->x > THUMBNAIL_WIDTH || size->y > THUMBNAIL_HEIGHT) {
        *size = (struct position){ceil_divide(size->x, 2), ceil_divide(size->y, 2)};
        if (thumbnail->zoom)
            thumbnail->zoom--;
        else
            thumbnail->shrink *= 2;
    }
    thumbnail->pixels =
        arena_allocate(arena, (size_t)(size->x * size->y), sizeof *thumbnail->pixels);
    return thumbnail;
}

/* The mean of a piece's colours in `area`, as a pixel. */
static uint32_t mean_in(const uint32_t *colors, int64_t side, struct rect area)
{
    area = rect_intersection(area, rect_at(0, 0, side, side));
    uint64_t sums[4] = {0};
    for (int64_t y = area.top; y < area.bottom; y++)
        for (int64_t x = area.left; x < area.right; x++)
            for (int channel = 0; channel < 4; channel++)
                sums[channel] += channel_of(premultiply(colors[y * side + x]), channel);
    return mean_pixel(sums, (uint64_t)max64(rect_area(area), 1));
}

/* Draws the piece over what is there. Several threads may add different pieces at once. */
static void add_to_thumbnail(struct map_thumbnail *thumbnail, struct piece piece,
                             const uint32_t *colors)
{
    int64_t side = thumbnail->piece_side, shrink = thumbnail->shrink;
    struct rect area = rect_intersection(rect_at(piece.x * side, piece.y * side, side, side),
                                         rect_at(0, 0, thumbnail->size.x, thumbnail->size.y));
    int64_t width = rect_width(area);
    for (int64_t y = 0; y < rect_height(area); y++) {
        uint32_t row[THUMBNAIL_WIDTH];
        if (shrink == 1) {
            memcpy(row, colors + y * side, (size_t)width * sizeof *row);
            premultiply_all(row, width);
        } else {
            for (int64_t x = 0; x < width; x++)
                row[x] = mean_in(colors, side, rect_at(x * shrink, y * shrink, shrink, shrink));
        }
        chosen_kernels()->over(thumbnail->pixels + (area.top + y) * thumbnail->size.x + area.left,
                               row, (size_t)width);
    }
}

bool map_thumbnail_encode(const struct map_thumbnail *thumbnail,
                          const struct encode_options *encoding, struct bytes *file,
                          struct error *err)
{
    size_t count = (size_t)(thumbnail->size.x * thumbnail->size.y);
    uint32_t *colors = allocate_unset(count, sizeof *colors);
    chosen_kernels()->pack_rgba((unsigned char *)colors, thumbnail->pixels, count);
    struct piece_image image = {.colors = colors, .coverage = piece_coverage(colors, count)};
    struct piece_encoder *encoder = piece_encoder_new(thumbnail->size, encoding);
    const struct bytes *encoded = piece_encode(encoder, &image, piece_hash(encoder, &image), err);
    bool is_encoded = encoded != NULL;
    if (is_encoded)
        bytes_append(file, encoded->items, encoded->count);
    piece_encoder_free(encoder);
    free(colors);
    return is_encoded;
}

typedef LIST(uint64_t) piece_keys;

/* A piece whose quarters are arriving. */
struct parent_piece {
    uint32_t *pixels;
    int filled_quarters; /* It has a bit for each. */
    int opaque_count;
};

/* A piece's pixels last until its worker starts another piece of that level. */
struct finished_piece {
    const uint32_t *pixels;
    enum coverage coverage;
};

/* What it takes to finish pieces on one thread. */
struct worker_state {
    struct parent_piece parents[MAX_ZOOM + 1];
    uint32_t *drawn; /* It is the piece of the top zoom. */
    uint32_t *colors;
    unsigned char *indexes;
    struct piece_encoder *encoder;
};

/* The pieces that have been made so far, or the failure that stopped that. */
struct result {
    listed_pieces present;
    bool failed;
    struct error err;
};

struct builder {
    const struct pyramid_request *request;
    const struct pyramid_levels *levels;
    size_t side, pixel_count;
    const struct kept_palette *kept; /* It is NULL unless the scene keeps its palette. */
    struct picture *picture;
    struct shared_cache *files; /* It keeps encoded pieces, so that equal ones are encoded once. */
    piece_keys parts;           /* They are in depth-first order. */
    struct worker_state workers[MAX_WORKERS], overview;
    struct finished_part {
        struct result result;
        uint32_t *pixels;
        enum coverage coverage;
    } slots[MAX_SLOTS];
    struct result all;
};

static int part_zoom(const struct pyramid_levels *levels)
{
    return (int)min64(levels->top_zoom, max64(levels->top_zoom - LEVELS_IN_PART, LEVELS_IN_PART));
}

static bool takes_overview(const struct pyramid_request *request)
{
    return request->shard.number <= 1;
}

bool pyramid_shard_takes(const struct pyramid_levels *levels, struct shard shard,
                         struct piece piece)
{
    int zoom = part_zoom(levels);
    if (piece.zoom < zoom)
        return shard.number <= 1;
    return shard_takes(shard, piece_key(piece_ancestor(piece, zoom)));
}

struct piece_content {
    struct piece_encoder *encoder;
    const struct piece_image *image;
    struct digest hash;
    struct error *err;
};

/* The value is a `struct bytes`, in one block with its items. */
static struct cached encode_file(void *context)
{
    const struct piece_content *content = context;
    const struct bytes *encoded =
        piece_encode(content->encoder, content->image, content->hash, content->err);
    if (!encoded)
        return (struct cached){0};
    struct bytes *file = allocate_unset(sizeof *file + encoded->count, 1);
    *file = (struct bytes){.items = memcpy(file + 1, encoded->items, encoded->count),
                           .count = encoded->count};
    return (struct cached){file, file->count, free};
}

/* Writes the piece's file, unless that has the content already. */
static bool save_piece(struct builder *builder, struct piece piece, struct piece_content content)
{
    const struct pyramid_request *request = builder->request;
    struct arena scratch = {0};
    const char *path = piece_path(&scratch, request->folder, piece, request->encoding.format);
    bool saved = true;
    if (!request->is_new && piece_file_is_current(path, content.hash)) {
        tally_kept(request->tally, 1);
    } else {
        struct digest_text key = digest_to_text(content.hash);
        struct cache_entry *entry =
            shared_cache_hold(builder->files, key.digits, encode_file, &content);
        const struct bytes *file = entry ? cache_entry_value(entry) : NULL;
        saved = file ? output_file_save(path, file->items, file->count, content.err)
                     : FAIL(content.err, "%s: the encoder failed on this piece", path);
        if (saved)
            tally_written(request->tally, (int64_t)file->count);
        cache_entry_drop(entry);
    }
    arena_free(&scratch);
    return saved;
}

/* Unless the piece is empty or unwanted, it is listed as present, and saved if it is this run's. */
static void list_and_save(struct builder *builder, struct worker_state *state, struct piece piece,
                          const struct piece_image *image, struct result *result)
{
    if (image->coverage == COVERS_NOTHING)
        return;
    const struct pyramid_request *request = builder->request;
    if (request->thumbnail && piece.zoom == request->thumbnail->zoom)
        add_to_thumbnail(request->thumbnail, piece, image->colors);
    if (!piece_is_wanted(builder->levels, piece))
        return;
    struct piece_content content = {state->encoder, image, piece_hash(state->encoder, image),
                                    &result->err};
    LIST_APPEND(result->present,
                (struct listed_piece){piece_key(piece), (uint32_t)content.hash.low});
    if (!result->failed && pyramid_shard_takes(builder->levels, request->shard, piece))
        result->failed = !save_piece(builder, piece, content);
}

static struct piece_image image_of_colors(const struct builder *builder, const uint32_t *colors)
{
    return (struct piece_image){.colors = colors,
                                .coverage = piece_coverage(colors, builder->pixel_count)};
}

static struct piece_image image_of_stand_ins(const struct builder *builder,
                                             struct worker_state *state, const uint32_t *pixels)
{
    const struct kept_palette *kept = builder->kept;
    stand_ins_to_indexes(pixels, builder->pixel_count, kept->empty_index, state->indexes);
    for (size_t i = 0; i < builder->pixel_count; i++) {
        uint32_t color = kept->map.colors[state->indexes[i]];
        state->colors[i] = alpha_of(color) ? color : 0;
    }
    struct piece_image image = image_of_colors(builder, state->colors);
    image.palette = &kept->map;
    image.indexes = state->indexes;
    return image;
}

static struct piece_image image_of_parent(const struct builder *builder, struct worker_state *state,
                                          const struct parent_piece *parent)
{
    if (builder->kept)
        return image_of_stand_ins(builder, state, parent->pixels);
    /* Opaque pixels are their own colours. */
    if (parent->opaque_count == 4)
        return (struct piece_image){.colors = parent->pixels, .coverage = COVERS_ALL};
    chosen_kernels()->pack_rgba((unsigned char *)state->colors, parent->pixels,
                                builder->pixel_count);
    return image_of_colors(builder, state->colors);
}

static uint32_t *quarter_of(uint32_t *pixels, size_t side, int quarter)
{
    return pixels + ((size_t)(quarter / 2) * side + (size_t)(quarter % 2)) * side / 2;
}

static void halve_into_parent(const struct builder *builder, struct worker_state *state,
                              struct piece piece, struct finished_piece finished)
{
    if (finished.coverage == COVERS_NOTHING)
        return;
    struct parent_piece *parent = &state->parents[piece.zoom - 1];
    int quarter = (int)(piece.y % 2 * 2 + piece.x % 2);
    if (!parent->pixels)
        parent->pixels = allocate_unset(builder->pixel_count, sizeof *parent->pixels);
    parent->filled_quarters |= 1 << quarter;
    parent->opaque_count += finished.coverage == COVERS_ALL;
    uint32_t *half = quarter_of(parent->pixels, builder->side, quarter);
    if (builder->kept)
        piece_subsample(finished.pixels, builder->side, half);
    else
        piece_halve(finished.pixels, builder->side, half);
}

static void clear_unfilled_quarters(const struct parent_piece *parent, size_t side)
{
    for (int quarter = 0; quarter < 4; quarter++) {
        if (parent->filled_quarters >> quarter & 1)
            continue;
        uint32_t *pixels = quarter_of(parent->pixels, side, quarter);
        for (size_t y = 0; y < side / 2; y++)
            memset(pixels + y * side, 0, side / 2 * sizeof *pixels);
    }
}

/* All the piece's children must have been added. */
static struct finished_piece finish_parent(struct builder *builder, struct worker_state *state,
                                           struct piece piece, struct result *result)
{
    struct parent_piece *parent = &state->parents[piece.zoom];
    if (!parent->filled_quarters)
        return (struct finished_piece){.coverage = COVERS_NOTHING};
    clear_unfilled_quarters(parent, builder->side);
    struct piece_image image = image_of_parent(builder, state, parent);
    list_and_save(builder, state, piece, &image, result);
    *parent = (struct parent_piece){.pixels = parent->pixels};
    return (struct finished_piece){parent->pixels, image.coverage};
}

static void prepare_worker_state(const struct builder *builder, struct worker_state *state)
{
    if (state->encoder)
        return;
    state->drawn = allocate_unset(builder->pixel_count, sizeof *state->drawn);
    state->colors = allocate_unset(builder->pixel_count, sizeof *state->colors);
    if (builder->kept)
        state->indexes = allocate_unset(builder->pixel_count, sizeof *state->indexes);
    int64_t side = builder->levels->piece_side;
    state->encoder = piece_encoder_new((struct position){side, side}, &builder->request->encoding);
}

static void free_worker_state(struct worker_state *state)
{
    for (int zoom = 0; zoom <= MAX_ZOOM; zoom++)
        free(state->parents[zoom].pixels);
    free(state->drawn);
    free(state->colors);
    free(state->indexes);
    piece_encoder_free(state->encoder);
}

static struct finished_piece draw_top_piece(struct builder *builder, int worker, struct piece piece,
                                            struct result *result)
{
    struct worker_state *state = &builder->workers[worker];
    prepare_worker_state(builder, state);
    const struct pixel_source *source = picture_source(builder->picture);
    struct rect area = piece_area(builder->levels, piece);
    uint32_t *drawn = state->drawn;
    if ((size_t)rect_area(area) < builder->pixel_count)
        memset(drawn, 0, builder->pixel_count * sizeof *drawn);
    source->fill(source->context, worker, area, (unsigned char *)drawn,
                 builder->side * sizeof *drawn);
    struct piece_image image =
        builder->kept ? image_of_stand_ins(builder, state, drawn) : image_of_colors(builder, drawn);
    list_and_save(builder, state, piece, &image, result);
    if (!builder->kept && image.coverage == COVERS_SOME)
        premultiply_all(drawn, (int64_t)builder->pixel_count);
    return (struct finished_piece){drawn, image.coverage};
}

/* It is false only if the piece is empty. */
static bool may_show_something(struct builder *builder, int worker, struct piece piece)
{
    struct rect area = piece_area(builder->levels, piece);
    if (rect_is_empty(area))
        return false;
    const struct kept_palette *kept = builder->kept;
    if (kept && alpha_of(kept->map.colors[kept->empty_index]))
        return true; /* Empty pixels have a colour. */
    return !picture_is_clear(builder->picture, worker, area);
}

/* Makes a piece and all its descendants. */
static struct finished_piece make_piece(struct builder *builder, int worker, struct piece piece,
                                        struct result *result)
{
    struct worker_state *state = &builder->workers[worker];
    if (!may_show_something(builder, worker, piece))
        return (struct finished_piece){.coverage = COVERS_NOTHING};
    if (piece.zoom == builder->levels->top_zoom)
        return draw_top_piece(builder, worker, piece, result);
    for (int quarter = 0; quarter < 4; quarter++) {
        struct piece child = piece_child(piece, quarter);
        halve_into_parent(builder, state, child, make_piece(builder, worker, child, result));
    }
    return finish_parent(builder, state, piece, result);
}

static void make_part(void *context, struct job job)
{
    struct builder *builder = context;
    struct finished_part *part = &builder->slots[job.slot];
    part->result.present.count = 0;
    struct piece piece = piece_of_key(builder->parts.items[job.index]);
    struct finished_piece finished = make_piece(builder, job.worker, piece, &part->result);
    part->coverage = finished.coverage;
    if (finished.coverage == COVERS_NOTHING || !piece.zoom)
        return;
    part->pixels = allocate_unset(builder->pixel_count, sizeof *part->pixels);
    memcpy(part->pixels, finished.pixels, builder->pixel_count * sizeof *part->pixels);
}

/* Whether a part after the one at `index` descends from the piece. */
static bool awaits_later_part(const struct builder *builder, size_t index, struct piece piece)
{
    if (index + 1 == builder->parts.count)
        return false;
    struct piece next = piece_of_key(builder->parts.items[index + 1]);
    return piece_key(piece_ancestor(next, piece.zoom)) == piece_key(piece);
}

/* Finishes each piece of the overview that no later part belongs to. */
static void add_to_overview(struct builder *builder, size_t index, const struct finished_part *part)
{
    struct piece piece = piece_of_key(builder->parts.items[index]);
    struct finished_piece finished = {part->pixels, part->coverage};
    while (piece.zoom) {
        prepare_worker_state(builder, &builder->overview);
        halve_into_parent(builder, &builder->overview, piece, finished);
        piece = piece_ancestor(piece, piece.zoom - 1);
        if (awaits_later_part(builder, index, piece))
            return;
        finished = finish_parent(builder, &builder->overview, piece, &builder->all);
    }
}

static bool take_part(void *context, struct job job)
{
    struct builder *builder = context;
    struct finished_part *part = &builder->slots[job.slot];
    if (part->result.failed) {
        builder->all.err = part->result.err;
        return false;
    }
    for (size_t i = 0; i < part->result.present.count; i++)
        LIST_APPEND(builder->all.present, part->result.present.items[i]);
    if (takes_overview(builder->request))
        add_to_overview(builder, job.index, part);
    free(part->pixels);
    part->pixels = NULL;
    progress_note(builder->request->encoding.progress,
                  (double)(job.index + 1) / (double)builder->parts.count);
    return !builder->all.failed;
}

/* Fails past MAX_PARTS. `found` counts other shards' parts too, so that all fail alike. */
static bool list_parts(struct builder *builder, struct piece piece, size_t *found)
{
    if (!may_show_something(builder, 0, piece))
        return true;
    if (piece.zoom == part_zoom(builder->levels)) {
        if (takes_overview(builder->request) ||
            pyramid_shard_takes(builder->levels, builder->request->shard, piece))
            LIST_APPEND(builder->parts, piece_key(piece));
        *found += 1;
        return *found <= MAX_PARTS;
    }
    for (int quarter = 0; quarter < 4; quarter++)
        if (!list_parts(builder, piece_child(piece, quarter), found))
            return false;
    return true;
}

static bool make_parts(struct builder *builder)
{
    /* A worker has its levels, its colours and a slot, and about as much again in its encoder. */
    int64_t worker_size = (LEVELS_IN_PART + 5) * (int64_t)(builder->pixel_count * sizeof(uint32_t));
    int64_t threads =
        clamp64(MEMORY_FOR_WORKERS / worker_size, 1, builder->request->encoding.threads);
    size_t found = 0;
    if (!list_parts(builder, (struct piece){0}, &found))
        return FAIL_AS(&builder->all.err, ERROR_TOO_MANY_PIECES,
                       "%s: the top zoom would pass the limit of %d pieces",
                       builder->request->folder, MAX_PARTS << 2 * LEVELS_IN_PART);
    return pipeline_run(
        &(struct pipeline){builder->parts.count, (int)threads, builder, make_part, take_part});
}

bool pyramid_write(const struct scene *scene, const struct pyramid_request *request,
                   listed_pieces *present, struct error *err)
{
    struct builder *builder = allocate(1, sizeof *builder);
    builder->request = request;
    builder->levels = &request->levels;
    builder->side = (size_t)request->levels.piece_side;
    builder->pixel_count = builder->side * builder->side;
    builder->kept = scene->kept;
    builder->picture = picture_new(scene, PIXELS_RGBA, request->encoding.threads);
    builder->files = shared_cache_new(MEMORY_FOR_FILES);
    bool written = make_parts(builder);
    if (!written)
        *err = builder->all.err;
    *present = builder->all.present;
    listed_pieces_sort(present);

    for (int i = 0; i < MAX_WORKERS; i++)
        free_worker_state(&builder->workers[i]);
    free_worker_state(&builder->overview);
    for (int i = 0; i < MAX_SLOTS; i++) {
        free(builder->slots[i].pixels);
        free(builder->slots[i].result.present.items);
    }
    free(builder->parts.items);
    shared_cache_free(builder->files);
    picture_free(builder->picture);
    free(builder);
    return written;
}
