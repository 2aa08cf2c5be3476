/* The tree of web tiles is cut at one level into parts. A worker makes a part depth first, halving
 * each tile into its parent, so it holds one tile a level. Finished parts are halved likewise, in
 * order, into the overview. */
#include "webmap/tiles/pyramid.h"

#include "base/pipeline.h"
#include "files/output_file.h"
#include "files/shared_cache.h"
#include "raster/kernels.h"
#include "raster/picture.h"
#include "webmap/tiles/tile_pixels.h"
#include "webmap/tiles/web_tile_file.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum {
    LEVELS_IN_PART = 3, /* below its own, unless the pyramid is small */
    MAX_PARTS = 1 << 18,
    MEMORY_FOR_WORKERS = 96 * 1024 * 1024,
    MEMORY_FOR_FILES = 8 * 1024 * 1024, /* kept in case their tiles come again */
};

typedef LIST(uint64_t) web_tile_keys;

/* One tile of each level, premultiplied, as its quarters arrive. */
struct level_stack {
    uint32_t *pixels[MAX_ZOOM + 1];
    int quarters_filled[MAX_ZOOM + 1]; /* a bit for each */
};

/* What it takes to finish tiles on one thread. */
struct worker_state {
    struct level_stack levels;
    uint32_t *colors;
    struct web_tile_encoder *encoder;
};

/* What came of some tiles. */
struct result {
    listed_tiles present;
    bool failed;
    struct error err;
};

struct builder {
    const struct pyramid_request *request;
    const struct pyramid_levels *levels;
    size_t tile_pixels;
    struct picture *picture;
    struct shared_cache *files;
    web_tile_keys parts; /* depth first */
    struct worker_state workers[MAX_WORKERS], overview;
    struct finished_part {
        struct result result;
        uint32_t *pixels; /* premultiplied */
        bool is_empty;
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

bool pyramid_takes(const struct pyramid_request *request, struct web_tile tile)
{
    int zoom = part_zoom(&request->levels);
    if (tile.zoom < zoom)
        return takes_overview(request);
    return shard_takes(request->shard, web_tile_key(web_tile_ancestor(tile, zoom)));
}

struct encoding {
    struct worker_state *state;
    bool opaque;
    uint64_t fingerprint;
};

struct encoded_file {
    size_t size; /* It is 0 after a failure. */
    unsigned char data[];
};

static struct cached encode(void *context)
{
    const struct encoding *encoding = context;
    struct error ignored;
    const struct bytes *bytes = web_tile_encode(encoding->state->encoder, encoding->state->colors,
                                                encoding->opaque, encoding->fingerprint, &ignored);
    if (!bytes)
        return (struct cached){allocate(1, sizeof(struct encoded_file)), 0, free};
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
    bool saved = file->size ? output_file_save(path, file->data, file->size, err)
                            : FAIL(err, "%s: the encoder failed on this piece", path);
    if (saved)
        tally_written(builder->request->tally, (int64_t)file->size);
    cache_entry_drop(entry);
    return saved;
}

/* Writes the worker's colours to the tile's file, unless that shows them already. */
static bool save(struct builder *builder, struct encoding encoding, struct web_tile tile,
                 struct error *err)
{
    const struct pyramid_request *request = builder->request;
    struct arena scratch = {0};
    const char *path = web_tile_path(&scratch, request->folder, tile, request->encoding.format);
    bool saved = !request->is_new && web_tile_file_is_current(path, encoding.fingerprint);
    if (saved)
        tally_kept(request->tally, 1);
    else if (request->is_new || overwrite_allows_name(request->overwrite_rule, path, err))
        saved = save_encoded(builder, &encoding, path, err);
    arena_free(&scratch);
    return saved;
}

/* Takes the worker's colours as the tile. Unless it is empty or unwanted, it is listed as present,
 * and saved if it is this run's. */
static enum coverage publish(struct builder *builder, struct worker_state *state,
                             struct web_tile tile, struct result *result)
{
    enum coverage coverage = tile_coverage(state->colors, builder->tile_pixels);
    if (coverage == COVERS_NOTHING)
        return coverage;
    const struct pyramid_request *request = builder->request;
    if (request->thumbnail)
        map_thumbnail_add(request->thumbnail, tile, state->colors);
    if (!web_tile_is_wanted(builder->levels, tile))
        return coverage;
    uint64_t fingerprint = web_tile_fingerprint(state->encoder, state->colors);
    LIST_APPEND(result->present,
                (struct listed_tile){web_tile_key(tile), web_tile_hash(fingerprint)});
    struct encoding encoding = {state, coverage == COVERS_ALL, fingerprint};
    if (!result->failed && !request->is_dry_run && pyramid_takes(request, tile))
        result->failed = !save(builder, encoding, tile, &result->err);
    return coverage;
}

static uint32_t *quarter_of(uint32_t *pixels, size_t side, int quarter)
{
    return pixels + ((size_t)(quarter / 2) * side + (size_t)(quarter % 2)) * side / 2;
}

static void add_to_parent(const struct builder *builder, struct level_stack *levels,
                          struct web_tile tile, const uint32_t *pixels)
{
    size_t side = (size_t)builder->levels->web_tile_side;
    int zoom = tile.zoom - 1, quarter = (int)(tile.y % 2 * 2 + tile.x % 2);
    if (!levels->pixels[zoom])
        levels->pixels[zoom] = allocate_unset(builder->tile_pixels, sizeof *pixels);
    tile_halve(pixels, side, quarter_of(levels->pixels[zoom], side, quarter));
    levels->quarters_filled[zoom] |= 1 << quarter;
}

/* For a tile whose children have all been added. Returns its pixels, or NULL if it is empty. */
static const uint32_t *finish_parent(struct builder *builder, struct worker_state *state,
                                     struct web_tile tile, struct result *result)
{
    size_t side = (size_t)builder->levels->web_tile_side;
    uint32_t *pixels = state->levels.pixels[tile.zoom];
    int filled = state->levels.quarters_filled[tile.zoom];
    if (!filled)
        return NULL;
    state->levels.quarters_filled[tile.zoom] = 0;
    for (int quarter = 0; quarter < 4; quarter++)
        for (size_t y = 0; !(filled >> quarter & 1) && y < side / 2; y++)
            memset(quarter_of(pixels, side, quarter) + y * side, 0, side / 2 * sizeof *pixels);
    chosen_kernels()->pack_rgba((unsigned char *)state->colors, pixels, builder->tile_pixels);
    return publish(builder, state, tile, result) == COVERS_NOTHING ? NULL : pixels;
}

static void prepare_worker_state(const struct builder *builder, struct worker_state *state)
{
    if (state->colors)
        return;
    state->colors = allocate_unset(builder->tile_pixels, sizeof *state->colors);
    int64_t side = builder->levels->web_tile_side;
    state->encoder =
        web_tile_encoder_new((struct position){side, side}, &builder->request->encoding);
}

/* For a tile of the top zoom. Returns its pixels, or NULL if it is empty. */
static const uint32_t *draw_web_tile(struct builder *builder, int worker, struct web_tile tile,
                                     struct result *result)
{
    struct worker_state *state = &builder->workers[worker];
    prepare_worker_state(builder, state);
    const struct pixel_source *source = picture_source(builder->picture);
    struct rect area = web_tile_area(builder->levels, tile);
    size_t count = builder->tile_pixels;
    uint32_t *colors = state->colors;
    if ((size_t)rect_area(area) < count)
        memset(colors, 0, count * sizeof *colors);
    source->fill(source->context, worker, area, (unsigned char *)colors,
                 (size_t)builder->levels->web_tile_side * sizeof *colors);
    enum coverage coverage = publish(builder, state, tile, result);
    if (coverage == COVERS_SOME)
        tile_premultiply(colors, count);
    return coverage == COVERS_NOTHING ? NULL : colors;
}

/* False only if the tile is empty. */
static bool may_show_something(struct builder *builder, int worker, struct web_tile tile)
{
    struct rect area = web_tile_area(builder->levels, tile);
    return !rect_is_empty(area) && !picture_is_clear(builder->picture, worker, area);
}

/* Makes a tile and all above it. Returns its pixels, or NULL if it is empty. */
static const uint32_t *make_web_tile(struct builder *builder, int worker, struct web_tile tile,
                                     struct result *result)
{
    struct worker_state *state = &builder->workers[worker];
    if (!may_show_something(builder, worker, tile))
        return NULL;
    if (tile.zoom == builder->levels->top_zoom)
        return draw_web_tile(builder, worker, tile, result);
    for (int quarter = 0; quarter < 4; quarter++) {
        struct web_tile child = web_tile_child(tile, quarter);
        const uint32_t *pixels = make_web_tile(builder, worker, child, result);
        if (pixels)
            add_to_parent(builder, &state->levels, child, pixels);
    }
    return finish_parent(builder, state, tile, result);
}

static void free_worker_state(struct worker_state *state)
{
    for (int zoom = 0; zoom <= MAX_ZOOM; zoom++)
        free(state->levels.pixels[zoom]);
    free(state->colors);
    web_tile_encoder_free(state->encoder);
}

static void make_part(void *context, struct job job)
{
    struct builder *builder = context;
    struct finished_part *part = &builder->slots[job.slot];
    part->result.present.count = 0;
    const uint32_t *pixels = make_web_tile(
        builder, job.worker, web_tile_of_key(builder->parts.items[job.index]), &part->result);
    part->is_empty = !pixels;
    if (!pixels)
        return;
    if (!part->pixels)
        part->pixels = allocate_unset(builder->tile_pixels, sizeof *pixels);
    memcpy(part->pixels, pixels, builder->tile_pixels * sizeof *pixels);
}

/* Finishes each tile of the overview that no later part belongs to. */
static void add_to_overview(struct builder *builder, size_t index, const uint32_t *pixels)
{
    const web_tile_keys *parts = &builder->parts;
    prepare_worker_state(builder, &builder->overview);
    struct web_tile tile = web_tile_of_key(parts->items[index]);
    while (tile.zoom) {
        if (pixels)
            add_to_parent(builder, &builder->overview.levels, tile, pixels);
        tile = web_tile_ancestor(tile, tile.zoom - 1);
        if (index + 1 < parts->count) {
            struct web_tile next = web_tile_of_key(parts->items[index + 1]);
            if (web_tile_key(web_tile_ancestor(next, tile.zoom)) == web_tile_key(tile))
                return;
        }
        pixels = finish_parent(builder, &builder->overview, tile, &builder->all);
    }
}

static bool take_part(void *context, struct job job)
{
    struct builder *builder = context;
    const struct finished_part *part = &builder->slots[job.slot];
    if (part->result.failed) {
        builder->all.err = part->result.err;
        return false;
    }
    for (size_t i = 0; i < part->result.present.count; i++)
        LIST_APPEND(builder->all.present, part->result.present.items[i]);
    if (takes_overview(builder->request))
        add_to_overview(builder, job.index, part->is_empty ? NULL : part->pixels);
    progress_note(builder->request->encoding.progress,
                  (double)(job.index + 1) / (double)builder->parts.count);
    return !builder->all.failed;
}

/* `found` counts other runs' parts too, so that all reach the same verdict. */
static bool list_parts(struct builder *builder, struct web_tile tile, size_t *found)
{
    if (!may_show_something(builder, 0, tile))
        return true;
    if (tile.zoom == part_zoom(builder->levels)) {
        if (takes_overview(builder->request) || pyramid_takes(builder->request, tile))
            LIST_APPEND(builder->parts, web_tile_key(tile));
        *found += 1;
        return *found <= MAX_PARTS;
    }
    for (int quarter = 0; quarter < 4; quarter++)
        if (!list_parts(builder, web_tile_child(tile, quarter), found))
            return false;
    return true;
}

static bool make_parts(struct builder *builder)
{
    /* A worker has its levels and colours, a slot, and about as much again in its encoder. */
    int64_t worker_size = (LEVELS_IN_PART + 4) * (int64_t)(builder->tile_pixels * sizeof(uint32_t));
    int64_t threads =
        clamp64(MEMORY_FOR_WORKERS / worker_size, 1, builder->request->encoding.threads);
    size_t found = 0;
    if (!list_parts(builder, (struct web_tile){0}, &found))
        return FAIL_AS(&builder->all.err, ERROR_TOO_MANY_WEB_TILES,
                       "%s: the top zoom would pass the limit of %d pieces",
                       builder->request->folder, MAX_PARTS << 2 * LEVELS_IN_PART);
    return pipeline_run(
        &(struct pipeline){builder->parts.count, (int)threads, builder, make_part, take_part});
}

bool pyramid_write(const struct scene *scene, const struct pyramid_request *request,
                   listed_tiles *present, struct error *err)
{
    struct builder *builder = allocate(1, sizeof *builder);
    builder->request = request;
    builder->levels = &request->levels;
    builder->tile_pixels = (size_t)(request->levels.web_tile_side * request->levels.web_tile_side);
    builder->picture = picture_new(scene, PIXELS_RGBA, request->encoding.threads);
    builder->files = shared_cache_new(MEMORY_FOR_FILES);
    bool written = make_parts(builder);
    if (!written)
        *err = builder->all.err;
    *present = builder->all.present;
    listed_tiles_sort(present);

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
