#include "animation/scene_window.h"

#include "codec/gif/gif.h"
#include "codec/palette/coverage.h"
#include "raster/kept_indexes.h"

#include <stdlib.h>
#include <string.h>

enum {
    MEMORY_FOR_SCENES = 48 * 1024 * 1024,
    MAX_LOADED = 256,
    PATCH_ROWS = 64,
};

struct scene_window_worker {
    /* It keeps a painter for the last even moment that it drew, and one for the last odd one. */
    struct moment_painter {
        size_t moment;
        struct painter *painter;
    } painters[2];
    uint32_t pixels[PATCH_PIXELS], colors[PATCH_PIXELS], earlier_colors[PATCH_PIXELS];
};

void scene_window_start(struct scene_window *window, struct position size)
{
    window->kernels = chosen_kernels();
    window->size = size;
    window->scenes = allocate(window->moments.count, sizeof(struct scene *));
    window->changes = allocate(window->moments.count, sizeof *window->changes);
}

/* Frees the loaded moments but for `kept`. */
static void unload(struct scene_window *window, size_t kept)
{
    for (int i = 0; i < MAX_WORKERS; i++) {
        for (int parity = 0; window->workers[i] && parity < 2; parity++)
            painter_free(window->workers[i]->painters[parity].painter);
        free(window->workers[i]);
        window->workers[i] = NULL;
    }
    for (size_t i = window->first_loaded; i < window->end_loaded; i++) {
        if (i == kept)
            continue;
        scene_free(window->scenes[i]);
        window->scenes[i] = NULL;
    }
}

void scene_window_free(struct scene_window *window)
{
    unload(window, SIZE_MAX);
    free(window->scenes);
    free(window->changes);
    animated_tiles_free(&window->animated_tiles);
    free(window->moments.items);
}

static bool check_palette(const struct scene_window *window, const struct scene *scene,
                          struct error *err)
{
    const char *path = window->request.world.path;
    if (scene->kept && !color_maps_equal(&scene->kept->map, &window->palette))
        return FAIL_AS(err, ERROR_PALETTES_DIFFER, "%s: the palettes of its frames differ", path);
    return scene_check_indexes(scene, &window->encoding, err) || FAIL_IN(err, "%s", path);
}

static bool load_moment(struct scene_window *window, size_t moment, struct error *err)
{
    int64_t time = window->moments.items[moment].end;
    struct scene_request request = window->request;
    request.options.time = time;
    window->scenes[moment] = scene_of_request(&request, err);
    if (moment)
        window->changes[moment] = animated_tiles_changes(&window->animated_tiles, time,
                                                         window->moments.items[moment - 1].end);
    if (!window->scenes[moment])
        return false;
    return check_palette(window, window->scenes[moment], err);
}

bool scene_window_load(struct scene_window *window, size_t first, struct error *err)
{
    size_t earlier = first ? first - 1 : 0;
    if (earlier >= window->first_loaded && first < window->end_loaded)
        return true;
    unload(window, earlier);
    window->first_loaded = earlier;
    window->end_loaded = earlier;
    size_t limit = (size_t)min64((int64_t)window->moments.count, (int64_t)first + MAX_LOADED);
    size_t size = 0;
    while (window->end_loaded <= first ||
           (window->end_loaded < limit && size < MEMORY_FOR_SCENES)) {
        size_t moment = window->end_loaded++;
        if (!window->scenes[moment] && !load_moment(window, moment, err))
            return false;
        size += window->scenes[moment]->arena.total_size;
    }
    return true;
}

static struct scene_window_worker *worker_of(struct scene_window *window, int worker)
{
    if (!window->workers[worker])
        window->workers[worker] = allocate(1, sizeof **window->workers);
    return window->workers[worker];
}

static void draw(const struct scene_window *window, struct scene_window_worker *worker,
                 size_t moment, struct rect area, uint32_t *colors)
{
    struct moment_painter *slot = &worker->painters[moment % 2];
    if (!slot->painter || slot->moment != moment) {
        painter_free(slot->painter);
        *slot =
            (struct moment_painter){moment, painter_new(window->scenes[moment], window->kernels)};
    }
    struct surface surface = surface_of(colors, area);
    size_t count = (size_t)rect_area(area);
    painter_draw(slot->painter, &surface);
    const struct kept_palette *kept = window->scenes[moment]->kept;
    if (kept && !window->gives_stand_ins) {
        stand_ins_to_colors(kept, colors, count, colors);
        return;
    }
    if (coverage_of(colors, count) != COVERS_SOME)
        return;
    memcpy(worker->pixels, colors, count * sizeof *colors);
    window->kernels->pack_rgba((unsigned char *)colors, worker->pixels, count);
    if (window->rounds_alpha)
        gif_round_alpha(colors, count);
}

const uint32_t *scene_window_draw_earlier(struct scene_window *window, const struct patch *patch)
{
    struct scene_window_worker *worker = worker_of(window, patch->worker);
    draw(window, worker, patch->moment - 1, patch->area, worker->earlier_colors);
    return worker->earlier_colors;
}

void scene_window_draw(struct scene_window *window, int worker, size_t moment, struct rect area,
                       struct patch_visitor visitor)
{
    struct scene_window_worker *state = worker_of(window, worker);
    struct position most = {PATCH_PIXELS / PATCH_ROWS, PATCH_ROWS};
    for (int64_t top = area.top; top < area.bottom; top += most.y) {
        for (int64_t left = area.left; left < area.right; left += most.x) {
            struct patch patch = {moment, worker,
                                  rect_intersection(rect_at(left, top, most.x, most.y), area),
                                  state->colors};
            draw(window, state, moment, patch.area, patch.colors);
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

void scene_window_draw_changes(struct scene_window *window, int worker, size_t moment,
                               struct rect area, struct patch_visitor visitor)
{
    if (!moment || !are_enlarged_alike(window->scenes[moment - 1], window->scenes[moment])) {
        scene_window_draw(window, worker, moment, area, visitor);
        return;
    }
    const struct animated_tiles *animated = &window->animated_tiles;
    timing_group_set changes = window->changes[moment];
    struct rect zones = rect_in_steps(area, animated->zone_size);
    for (int64_t y = zones.top; y < zones.bottom; y++) {
        const timing_group_set *row = animated->zones + y * animated->zone_count.x;
        for (int64_t x = zones.left; x < zones.right; x++) {
            int64_t first = x;
            while (x < zones.right && row[x] & changes)
                x++;
            struct rect run =
                rect_magnified((struct rect){first, y, x, y + 1}, animated->zone_size);
            if (x > first)
                scene_window_draw(window, worker, moment, rect_intersection(run, area), visitor);
        }
    }
}
