/* The tree of web tiles is cut at one level into parts. A worker makes a part depth first, halving
 * each tile into its parent, so it holds one tile a level. Finished parts are halved likewise, in
 * order, into the overview.
 *
 * Here "pixels" are premultiplied, or are stand-ins if the scene keeps its palette, and "colors"
 * are straight. */
#include "webmap/tiles/pyramid.h"

#include "base/pipeline.h"
#include "raster/kernels.h"
#include "raster/picture.h"
#include "webmap/tiles/tile_pixels.h"
#include "webmap/tiles/tile_saver.h"

#include <stdlib.h>
#include <string.h>

enum {
    LEVELS_IN_PART = 3, /* They lie below its own, and are fewer in a small pyramid. */
    MAX_PARTS = 1 << 18,
    MEMORY_FOR_WORKERS = 96 * 1024 * 1024,
};

typedef LIST(uint64_t) web_tile_keys;

/* A tile whose quarters are arriving. */
struct parent_tile {
    uint32_t *pixels;
    int filled_quarters; /* It has a bit for each. */
    int opaque_count;
};

/* A tile's pixels last until its worker starts another tile of that level. */
struct finished_tile {
    const uint32_t *pixels;
    enum coverage coverage;
};

/* What it takes to finish tiles on one thread. */
struct worker_state {
    struct parent_tile parents[MAX_ZOOM + 1];
    uint32_t *drawn; /* It is the tile of the top zoom. */
    uint32_t *colors;
    unsigned char *indexes;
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
    size_t side, tile_pixels;
    const struct kept_palette *kept; /* It is NULL unless the scene keeps its palette. */
    struct picture *picture;
    struct tile_saver *saver;
    web_tile_keys parts; /* They are in depth-first order. */
    struct worker_state workers[MAX_WORKERS], overview;
    struct finished_part {
        struct result result;
        uint32_t *halved_pixels;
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

bool pyramid_takes(const struct pyramid_request *request, struct web_tile tile)
{
    int zoom = part_zoom(&request->levels);
    if (tile.zoom < zoom)
        return takes_overview(request);
    return shard_takes(request->shard, web_tile_key(web_tile_ancestor(tile, zoom)));
}

/* Unless the tile is empty or unwanted, it is listed as present, and saved if it is this run's. */
static void publish(struct builder *builder, struct worker_state *state, struct web_tile tile,
                    const struct web_tile_image *image, struct result *result)
{
    if (image->coverage == COVERS_NOTHING)
        return;
    const struct pyramid_request *request = builder->request;
    if (request->thumbnail)
        map_thumbnail_add(request->thumbnail, tile, image->colors);
    if (!web_tile_is_wanted(builder->levels, tile))
        return;
    uint64_t fingerprint = web_tile_fingerprint(state->encoder, image);
    LIST_APPEND(result->present,
                (struct listed_tile){web_tile_key(tile), web_tile_hash(fingerprint)});
    struct tile_content content = {state->encoder, image, fingerprint};
    if (!result->failed && !request->is_dry_run && pyramid_takes(request, tile))
        result->failed = !tile_saver_save(builder->saver, tile, content, &result->err);
}

static struct web_tile_image image_of_colors(const struct builder *builder, const uint32_t *colors)
{
    return (struct web_tile_image){.colors = colors,
                                   .coverage = tile_coverage(colors, builder->tile_pixels)};
}

static struct web_tile_image image_of_stand_ins(const struct builder *builder,
                                                struct worker_state *state, const uint32_t *pixels)
{
    const struct kept_palette *kept = builder->kept;
    stand_ins_to_indexes(pixels, builder->tile_pixels, kept->empty_index, state->indexes);
    for (size_t i = 0; i < builder->tile_pixels; i++) {
        uint32_t color = kept->map.colors[state->indexes[i]];
        state->colors[i] = alpha_of(color) ? color : 0;
    }
    struct web_tile_image image = image_of_colors(builder, state->colors);
    image.palette = &kept->map;
    image.indexes = state->indexes;
    return image;
}

static struct web_tile_image image_of_parent(const struct builder *builder,
                                             struct worker_state *state,
                                             const struct parent_tile *parent)
{
    if (builder->kept)
        return image_of_stand_ins(builder, state, parent->pixels);
    /* Opaque pixels are their own colours. */
    if (parent->opaque_count == 4)
        return (struct web_tile_image){.colors = parent->pixels, .coverage = COVERS_ALL};
    chosen_kernels()->pack_rgba((unsigned char *)state->colors, parent->pixels,
                                builder->tile_pixels);
    return image_of_colors(builder, state->colors);
}

/* The rows of `half` are `stride` pixels apart. */
static void halve(const struct builder *builder, const uint32_t *pixels, uint32_t *half,
                  size_t stride)
{
    if (builder->kept)
        tile_subsample(pixels, builder->side, half, stride);
    else
        tile_halve(pixels, builder->side, half, stride);
}

static uint32_t *quarter_of(uint32_t *pixels, size_t side, int quarter)
{
    return pixels + ((size_t)(quarter / 2) * side + (size_t)(quarter % 2)) * side / 2;
}

/* Returns the quarter of the tile's parent, which the caller must fill. */
static uint32_t *add_to_parent(const struct builder *builder, struct worker_state *state,
                               struct web_tile tile, enum coverage coverage)
{
    struct parent_tile *parent = &state->parents[tile.zoom - 1];
    int quarter = (int)(tile.y % 2 * 2 + tile.x % 2);
    if (!parent->pixels)
        parent->pixels = allocate_unset(builder->tile_pixels, sizeof *parent->pixels);
    parent->filled_quarters |= 1 << quarter;
    parent->opaque_count += coverage == COVERS_ALL;
    return quarter_of(parent->pixels, builder->side, quarter);
}

static void halve_into_parent(const struct builder *builder, struct worker_state *state,
                              struct web_tile tile, struct finished_tile finished)
{
    if (finished.coverage == COVERS_NOTHING)
        return;
    uint32_t *quarter = add_to_parent(builder, state, tile, finished.coverage);
    halve(builder, finished.pixels, quarter, builder->side);
}

static void clear_unfilled_quarters(const struct parent_tile *parent, size_t side)
{
    for (int quarter = 0; quarter < 4; quarter++) {
        if (parent->filled_quarters >> quarter & 1)
            continue;
        uint32_t *pixels = quarter_of(parent->pixels, side, quarter);
        for (size_t y = 0; y < side / 2; y++)
            memset(pixels + y * side, 0, side / 2 * sizeof *pixels);
    }
}

/* All the tile's children must have been added. */
static struct finished_tile finish_parent(struct builder *builder, struct worker_state *state,
                                          struct web_tile tile, struct result *result)
{
    struct parent_tile *parent = &state->parents[tile.zoom];
    if (!parent->filled_quarters)
        return (struct finished_tile){.coverage = COVERS_NOTHING};
    clear_unfilled_quarters(parent, builder->side);
    struct web_tile_image image = image_of_parent(builder, state, parent);
    publish(builder, state, tile, &image, result);
    *parent = (struct parent_tile){.pixels = parent->pixels};
    return (struct finished_tile){parent->pixels, image.coverage};
}

static void prepare_worker_state(const struct builder *builder, struct worker_state *state)
{
    if (state->encoder)
        return;
    state->drawn = allocate_unset(builder->tile_pixels, sizeof *state->drawn);
    state->colors = allocate_unset(builder->tile_pixels, sizeof *state->colors);
    if (builder->kept)
        state->indexes = allocate_unset(builder->tile_pixels, sizeof *state->indexes);
    int64_t side = builder->levels->web_tile_side;
    state->encoder =
        web_tile_encoder_new((struct position){side, side}, &builder->request->encoding);
}

static void free_worker_state(struct worker_state *state)
{
    for (int zoom = 0; zoom <= MAX_ZOOM; zoom++)
        free(state->parents[zoom].pixels);
    free(state->drawn);
    free(state->colors);
    free(state->indexes);
    web_tile_encoder_free(state->encoder);
}

static struct finished_tile draw_top_tile(struct builder *builder, int worker, struct web_tile tile,
                                          struct result *result)
{
    struct worker_state *state = &builder->workers[worker];
    prepare_worker_state(builder, state);
    const struct pixel_source *source = picture_source(builder->picture);
    struct rect area = web_tile_area(builder->levels, tile);
    uint32_t *drawn = state->drawn;
    if ((size_t)rect_area(area) < builder->tile_pixels)
        memset(drawn, 0, builder->tile_pixels * sizeof *drawn);
    source->fill(source->context, worker, area, (unsigned char *)drawn,
                 builder->side * sizeof *drawn);
    struct web_tile_image image =
        builder->kept ? image_of_stand_ins(builder, state, drawn) : image_of_colors(builder, drawn);
    publish(builder, state, tile, &image, result);
    if (!builder->kept && image.coverage == COVERS_SOME)
        tile_premultiply(drawn, builder->tile_pixels);
    return (struct finished_tile){drawn, image.coverage};
}

static bool shows_empty_as_clear(const struct kept_palette *kept)
{
    return !alpha_of(kept->map.colors[kept->empty_index]);
}

/* It is false only if the tile is empty. */
static bool may_show_something(struct builder *builder, int worker, struct web_tile tile)
{
    struct rect area = web_tile_area(builder->levels, tile);
    if (rect_is_empty(area))
        return false;
    if (builder->kept && !shows_empty_as_clear(builder->kept))
        return true;
    return !picture_is_clear(builder->picture, worker, area);
}

/* Makes a tile and all its descendants. */
static struct finished_tile make_web_tile(struct builder *builder, int worker, struct web_tile tile,
                                          struct result *result)
{
    struct worker_state *state = &builder->workers[worker];
    if (!may_show_something(builder, worker, tile))
        return (struct finished_tile){.coverage = COVERS_NOTHING};
    if (tile.zoom == builder->levels->top_zoom)
        return draw_top_tile(builder, worker, tile, result);
    for (int quarter = 0; quarter < 4; quarter++) {
        struct web_tile child = web_tile_child(tile, quarter);
        halve_into_parent(builder, state, child, make_web_tile(builder, worker, child, result));
    }
    return finish_parent(builder, state, tile, result);
}

static void make_part(void *context, struct job job)
{
    struct builder *builder = context;
    struct finished_part *part = &builder->slots[job.slot];
    part->result.present.count = 0;
    struct web_tile tile = web_tile_of_key(builder->parts.items[job.index]);
    struct finished_tile finished = make_web_tile(builder, job.worker, tile, &part->result);
    part->coverage = finished.coverage;
    if (finished.coverage == COVERS_NOTHING || !tile.zoom)
        return;
    if (!part->halved_pixels)
        part->halved_pixels = allocate_unset(builder->tile_pixels / 4, sizeof *part->halved_pixels);
    halve(builder, finished.pixels, part->halved_pixels, builder->side / 2);
}

static void copy_into_parent(struct builder *builder, struct web_tile tile,
                             const struct finished_part *part)
{
    if (part->coverage == COVERS_NOTHING)
        return;
    uint32_t *quarter = add_to_parent(builder, &builder->overview, tile, part->coverage);
    size_t half_side = builder->side / 2;
    for (size_t y = 0; y < half_side; y++)
        memcpy(quarter + y * builder->side, part->halved_pixels + y * half_side,
               half_side * sizeof *quarter);
}

/* Whether a part after the one at `index` descends from the tile. */
static bool awaits_later_part(const struct builder *builder, size_t index, struct web_tile tile)
{
    if (index + 1 == builder->parts.count)
        return false;
    struct web_tile next = web_tile_of_key(builder->parts.items[index + 1]);
    return web_tile_key(web_tile_ancestor(next, tile.zoom)) == web_tile_key(tile);
}

/* Finishes each tile of the overview that no later part belongs to. */
static void add_to_overview(struct builder *builder, size_t index, const struct finished_part *part)
{
    struct web_tile tile = web_tile_of_key(builder->parts.items[index]);
    if (!tile.zoom)
        return;
    prepare_worker_state(builder, &builder->overview);
    copy_into_parent(builder, tile, part);
    while (tile.zoom) {
        tile = web_tile_ancestor(tile, tile.zoom - 1);
        if (awaits_later_part(builder, index, tile))
            return;
        struct finished_tile finished =
            finish_parent(builder, &builder->overview, tile, &builder->all);
        if (tile.zoom)
            halve_into_parent(builder, &builder->overview, tile, finished);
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
        add_to_overview(builder, job.index, part);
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
    /* A worker has its levels and colours, and about as much again in its encoder. */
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
    builder->side = (size_t)request->levels.web_tile_side;
    builder->tile_pixels = builder->side * builder->side;
    builder->kept = scene->kept;
    builder->picture = picture_new(scene, PIXELS_RGBA, request->encoding.threads);
    builder->saver = tile_saver_new(request);
    bool written = make_parts(builder);
    if (!written)
        *err = builder->all.err;
    *present = builder->all.present;
    listed_tiles_sort(present);

    for (int i = 0; i < MAX_WORKERS; i++)
        free_worker_state(&builder->workers[i]);
    free_worker_state(&builder->overview);
    for (int i = 0; i < MAX_SLOTS; i++) {
        free(builder->slots[i].halved_pixels);
        free(builder->slots[i].result.present.items);
    }
    free(builder->parts.items);
    tile_saver_free(builder->saver);
    picture_free(builder->picture);
    free(builder);
    return written;
}
