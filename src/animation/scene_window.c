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

static int64_t own_loop_length(const struct scene_window *window)
{
    const struct scene_request *request = &window->request;
    int64_t length = timeline_loop_length(&window->animated_tiles, request->options.time);
    if (length > MAX_OWN_LOOP)
        warn(request->options.warnings,
             "%s: the animations take over %d s to repeat, so the loop is cut there; %s "
             "sets its length",
             request->world.path, MAX_OWN_LOOP / 1000, setting_name(SETTING_DURATION));
    return min64(length, MAX_OWN_LOOP);
}

bool plan_animation(struct scene_window *window, const struct encode_options *options,
                    int64_t duration_ms, const char *path, struct error *err)
{
    window->rounds_alpha = options->format == FORMAT_GIF;
    window->encoding = *options;
    window->kernels = chosen_kernels();
    struct scene *scene = scene_of_request(&window->request, err);
    if (!scene)
        return false;
    if (scene->kept)
        window->palette = scene->kept->map;
    window->size = scene->view.size;
    bool fits = image_format_check_size(options, window->size.x, window->size.y, err);
    if (fits)
        animated_tiles_find(&window->animated_tiles, scene);
    else
        view_explain_size(&scene->view, err);
    scene_free(scene);
    if (!fits)
        return FAIL_IN(err, "%s", path);
    int64_t length = duration_ms ? duration_ms : own_loop_length(window);
    int64_t step = options->format == FORMAT_GIF ? GIF_TIME_STEP : 1;
    if (!timeline_cut(&window->animated_tiles, window->request.options.time, length, step,
                      &window->moments))
        return fail_with_too_many_frames(&window->request.world, err);
    window->scenes = allocate(window->moments.count, sizeof(struct scene *));
    window->changes = allocate(window->moments.count, sizeof *window->changes);
    return true;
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

static bool load_moment(struct scene_window *window, size_t moment, struct error *err)
{
    const struct moment *moments = window->moments.items;
    if (moment)
        window->changes[moment] = animated_tiles_changes(
            &window->animated_tiles, moments[moment].end, moments[moment - 1].end);
    struct scene_request request = window->request;
    request.options.time = moments[moment].end;
    struct scene *scene = scene_of_request(&request, err);
    window->scenes[moment] = scene;
    if (!scene)
        return false;
    const char *path = request.world.path;
    if (scene->kept && !color_maps_equal(&scene->kept->map, &window->palette))
        return FAIL_AS(err, ERROR_PALETTES_DIFFER, "%s: the palettes of its frames differ", path);
    return scene_check_indexes(scene, &window->encoding, err) || FAIL_IN(err, "%s", path);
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
    struct scene_window_worker *worker = window->workers[patch->worker];
    draw(window, worker, patch->moment - 1, patch->area, worker->earlier_colors);
    return worker->earlier_colors;
}

void scene_window_draw(struct scene_window *window, int worker, size_t moment, struct rect area,
                       struct patch_visitor visitor)
{
    if (!window->workers[worker])
        window->workers[worker] = allocate(1, sizeof **window->workers);
    struct scene_window_worker *state = window->workers[worker];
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
