#include "animation/scene_window.h"

#include "codec/gif/gif.h"
#include "codec/palette/coverage.h"

#include <stdlib.h>
#include <string.h>

enum {
    MEMORY_FOR_SCENES = 48 * 1024 * 1024,
    MOST_LOADED = 256,
    PATCH_ROWS = 64,
};

struct reel_worker {
    /* For the last even and odd moments that it drew. */
    struct moment_painter {
        size_t moment;
        struct painter *painter;
    } painters[2];
    uint32_t pixels[PATCH_PIXELS], colors[PATCH_PIXELS], earlier_colors[PATCH_PIXELS];
};

void reel_start(struct reel *reel, struct position size)
{
    reel->kernels = chosen_kernels();
    reel->size = size;
    reel->scenes = allocate(reel->moments.count, sizeof(struct scene *));
    reel->changes = allocate(reel->moments.count, sizeof *reel->changes);
}

/* Frees the loaded moments but for `kept`. */
static void unload(struct reel *reel, size_t kept)
{
    for (int i = 0; i < MOST_WORKERS; i++) {
        for (int parity = 0; reel->workers[i] && parity < 2; parity++)
            painter_free(reel->workers[i]->painters[parity].painter);
        free(reel->workers[i]);
        reel->workers[i] = NULL;
    }
    for (size_t i = reel->first_loaded; i < reel->end_loaded; i++) {
        if (i == kept)
            continue;
        scene_free(reel->scenes[i]);
        reel->scenes[i] = NULL;
    }
}

void reel_free(struct reel *reel)
{
    unload(reel, SIZE_MAX);
    free(reel->scenes);
    free(reel->changes);
    cast_free(&reel->cast);
    free(reel->moments.items);
}

static bool load_moment(struct reel *reel, size_t moment, struct error *err)
{
    int64_t time = reel->moments.items[moment].end, own_time = reel->session->options.time;
    reel->session->options.time = time;
    reel->scenes[moment] = session_scene(reel->session, err);
    reel->session->options.time = own_time;
    if (moment)
        reel->changes[moment] =
            cast_changes(&reel->cast, time, reel->moments.items[moment - 1].end);
    return reel->scenes[moment];
}

bool reel_load(struct reel *reel, size_t first, struct error *err)
{
    size_t earlier = first ? first - 1 : 0;
    if (earlier >= reel->first_loaded && first < reel->end_loaded)
        return true;
    unload(reel, earlier);
    reel->first_loaded = reel->end_loaded = earlier;
    size_t limit = (size_t)min64((int64_t)reel->moments.count, (int64_t)first + MOST_LOADED);
    for (size_t size = 0;
         reel->end_loaded <= first || (reel->end_loaded < limit && size < MEMORY_FOR_SCENES);) {
        size_t moment = reel->end_loaded++;
        if (!reel->scenes[moment] && !load_moment(reel, moment, err))
            return false;
        size += reel->scenes[moment]->arena.total_size;
    }
    return true;
}

static struct reel_worker *reel_worker(struct reel *reel, int worker)
{
    if (!reel->workers[worker])
        reel->workers[worker] = allocate(1, sizeof **reel->workers);
    return reel->workers[worker];
}

static void draw(const struct reel *reel, struct reel_worker *worker, size_t moment,
                 struct rect area, uint32_t *colors)
{
    struct moment_painter *slot = &worker->painters[moment % 2];
    if (!slot->painter || slot->moment != moment) {
        painter_free(slot->painter);
        *slot = (struct moment_painter){moment, painter_new(reel->scenes[moment], reel->kernels)};
    }
    struct surface surface = surface_of(colors, area);
    size_t count = (size_t)rect_area(area);
    painter_draw(slot->painter, &surface);
    if (coverage_of(colors, count) != COVERS_SOME)
        return;
    memcpy(worker->pixels, colors, count * sizeof *colors);
    reel->kernels->pack_rgba((unsigned char *)colors, worker->pixels, count);
    if (reel->rounds_alpha)
        gif_round_alpha(colors, count);
}

const uint32_t *reel_draw_earlier(struct reel *reel, const struct patch *patch)
{
    struct reel_worker *worker = reel_worker(reel, patch->worker);
    draw(reel, worker, patch->moment - 1, patch->area, worker->earlier_colors);
    return worker->earlier_colors;
}

void reel_draw(struct reel *reel, int worker, size_t moment, struct rect area,
               struct patch_visitor visitor)
{
    struct reel_worker *state = reel_worker(reel, worker);
    struct position most = {PATCH_PIXELS / PATCH_ROWS, PATCH_ROWS};
    for (int64_t top = area.top; top < area.bottom; top += most.y) {
        for (int64_t left = area.left; left < area.right; left += most.x) {
            struct patch patch = {moment, worker,
                                  rect_intersection(rect_at(left, top, most.x, most.y), area),
                                  state->colors};
            draw(reel, state, moment, patch.area, patch.colors);
            visitor.visit(visitor.context, &patch);
        }
    }
}

/* A frame that is stretched to fit its tile can change how its whole layer is enlarged. */
static bool are_enlarged_alike(const struct scene *a, const struct scene *b)
{
    bool alike = a->pass_count == b->pass_count;
    for (size_t i = 0; alike && i < a->pass_count; i++)
        alike = a->passes[i].zoom.x == b->passes[i].zoom.x &&
                a->passes[i].zoom.y == b->passes[i].zoom.y;
    return alike;
}

void reel_draw_changes(struct reel *reel, int worker, size_t moment, struct rect area,
                       struct patch_visitor visitor)
{
    if (!moment || !are_enlarged_alike(reel->scenes[moment - 1], reel->scenes[moment])) {
        reel_draw(reel, worker, moment, area, visitor);
        return;
    }
    const struct cast *cast = &reel->cast;
    rhythm_set changes = reel->changes[moment];
    struct rect blocks = rect_in_steps(area, cast->block_size);
    for (int64_t y = blocks.top; y < blocks.bottom; y++) {
        const rhythm_set *row = cast->blocks + y * cast->block_count.x;
        for (int64_t x = blocks.left; x < blocks.right; x++) {
            int64_t first = x;
            while (x < blocks.right && row[x] & changes)
                x++;
            struct rect run = rect_magnified((struct rect){first, y, x, y + 1}, cast->block_size);
            if (x > first)
                reel_draw(reel, worker, moment, rect_intersection(run, area), visitor);
        }
    }
}
