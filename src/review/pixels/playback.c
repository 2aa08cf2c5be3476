#include "review/pixels/playback.h"

#include "animation/animation.h"
#include "base/stated_limits.h"
#include "codec/frames.h"
#include "files/path.h"

#include <inttypes.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

/* Browsers show a frame that states no duration for this long. */
enum { DEFAULT_FRAME_MS = 100 };
/* What a frame costs besides its pixels, in the steps of FREE_STEPS. */
enum { STEPS_PER_FRAME = 16 * 1024 };

/* What a playback is opened from: a map, or else an image if there are `files`. */
struct playback_origin {
    const char *path;
    const struct file_source *files;
    struct scene_request request; /* For an image too, its options say whether to show indexes. */
    struct encode_options encoding;
    bool animates;
    int64_t duration_ms;
};

struct playback {
    struct playback_state state;
    struct position size;
    uint32_t *canvas; /* The row source owns it. */
    int64_t runs_done, run_start;
    double time_in_run; /* Exact durations are summed, so that rounding does not add up. */

    struct playback_origin origin;
    struct color_map palette; /* It is filled only if indexes are shown. */

    /* These serve an animated image. */
    struct bytes file;
    const struct frame_format *format;
    void *reader;

    /* These serve a map's animation. */
    struct scene_window window;
    size_t next_moment;
};

static void copy_patch(void *context, const struct patch *patch)
{
    struct playback *playback = context;
    struct rect area = patch->area;
    int64_t width = rect_width(area);
    for (int64_t y = area.top; y < area.bottom; y++)
        memcpy(playback->canvas + y * playback->size.x + area.left,
               patch->colors + (y - area.top) * width, (size_t)width * sizeof *patch->colors);
    playback->state.changed = rect_union(playback->state.changed, area);
}

static struct rect whole_canvas(const struct playback *playback)
{
    return rect_at(0, 0, playback->size.x, playback->size.y);
}

static bool draw_moment(struct playback *playback, struct image_frame *frame, struct error *err)
{
    struct scene_window *window = &playback->window;
    *frame = (struct image_frame){.ended = playback->next_moment == window->moments.count};
    if (frame->ended)
        return true;
    size_t moment = playback->next_moment++;
    if (!scene_window_load(window, moment, err))
        return false;
    scene_window_draw_changes(window, 0, moment, whole_canvas(playback),
                              (struct patch_visitor){copy_patch, playback});
    frame->duration_ms = (double)window->moments.items[moment].duration;
    frame->changed = playback->state.changed;
    return true;
}

static bool read_frame(struct playback *playback, struct image_frame *frame, struct error *err)
{
    if (!playback->format)
        return draw_moment(playback, frame, err);
    bool sound = playback->format->next(playback->reader, playback->canvas, frame, err);
    return sound || FAIL_IN(err, "%s", playback->origin.path);
}

static struct color_map *wanted_palette(struct playback *playback)
{
    return playback->origin.request.options.shows_indexes ? &playback->palette : NULL;
}

static bool open_reader(struct playback *playback, struct error *err)
{
    struct encoded_image file = {.data = playback->file.items,
                                 .size = playback->file.count,
                                 .palette = wanted_palette(playback)};
    struct animation_header header = {0};
    playback->reader = playback->format->open(file, &header, err);
    playback->size = header.size;
    playback->state.plays = header.plays;
    return playback->reader || FAIL_IN(err, "%s", playback->origin.path);
}

static void show(struct playback *playback, struct image_frame frame)
{
    /* A sum such as 1/3 + 1/6 must round as the exact half does, whatever its own error. */
    const double nudge = 1e-6;
    playback->time_in_run += frame.duration_ms > 0 ? frame.duration_ms : DEFAULT_FRAME_MS;
    int64_t end = playback->run_start + llround(playback->time_in_run + nudge);
    playback->state.until = max64(end, playback->state.until + 1);
    playback->state.changed = frame.changed;
}

static bool start_run(struct playback *playback, struct error *err)
{
    struct image_frame frame;
    playback->run_start = playback->state.until;
    playback->time_in_run = 0;
    if (!read_frame(playback, &frame, err))
        return false;
    frame.changed = whole_canvas(playback);
    show(playback, frame);
    return true;
}

static bool restart(struct playback *playback, struct error *err)
{
    playback->next_moment = 0;
    if (playback->format) {
        memset(playback->canvas, 0, (size_t)rect_area(whole_canvas(playback)) * sizeof(uint32_t));
        playback->format->free(playback->reader);
        if (!open_reader(playback, err))
            return false;
    }
    return start_run(playback, err);
}

bool playback_advance(struct playback *playback, struct error *err)
{
    struct playback_state *state = &playback->state;
    struct image_frame frame;
    state->changed = (struct rect){0};
    if (!read_frame(playback, &frame, err))
        return false;
    if (!frame.ended) {
        show(playback, frame);
        return true;
    }
    state->run_length = state->until - playback->run_start;
    playback->runs_done++;
    if (playback->runs_done == state->plays) {
        state->until = FOR_EVER;
        return true;
    }
    return restart(playback, err);
}

static void make_canvas(struct playback *playback)
{
    playback->canvas = allocate((size_t)rect_area(whole_canvas(playback)), sizeof(uint32_t));
    playback->state.row_source = row_source_of_colors(playback->canvas, playback->size);
}

/* A file of one frame is a still, whatever it says of time. */
static bool start_image(struct playback *playback, struct error *err)
{
    const struct playback_origin *origin = &playback->origin;
    struct byte_source *source = file_open(origin->files, origin->path, err);
    if (!source)
        return false;
    playback->format = frame_format_of(source);
    byte_source_close(source);
    if (!playback->format) {
        playback->state.row_source =
            row_source_of_image(origin->files, origin->path, wanted_palette(playback), err);
        return playback->state.row_source;
    }
    if (!file_read_whole(origin->files, origin->path, &playback->file, err))
        return false;
    if (!open_reader(playback, err))
        return false;
    make_canvas(playback);
    struct image_frame frame;
    for (int i = 0; i < 2; i++)
        if (!read_frame(playback, &frame, err))
            return false;
    playback->state.is_animated = !frame.ended;
    return frame.ended || restart(playback, err);
}

static bool start_map(struct playback *playback, struct error *err)
{
    const struct playback_origin *origin = &playback->origin;
    struct playback_state *state = &playback->state;
    struct scene_window *window = &playback->window;
    window->request = origin->request;
    if (!origin->animates)
        state->scene = scene_for_format(&origin->request, origin->encoding.format, err);
    else if (!plan_animation(window, &origin->encoding, origin->duration_ms, origin->path, err) ||
             !scene_window_load(window, 0, err))
        return false;
    const struct scene *scene = origin->animates ? window->scenes[0] : state->scene;
    if (!scene)
        return false;
    if (wanted_palette(playback))
        playback->palette = scene->kept->map;
    state->is_animated = window->moments.count > 1;
    if (!state->is_animated && !window->rounds_alpha) {
        state->row_source = row_source_of_scene(scene, &origin->encoding, err);
        return state->row_source || FAIL_IN(err, "%s", origin->path);
    }
    playback->size = window->size;
    if (!check_image_size(window->size.x, window->size.y, err))
        return FAIL_IN(err, "%s: an animation to compare", origin->path);
    make_canvas(playback);
    return start_run(playback, err);
}

static struct playback *open_playback(struct playback_origin origin, struct error *err)
{
    struct playback *playback = allocate(1, sizeof *playback);
    playback->origin = origin;
    bool is_open = origin.files ? start_image(playback, err) : start_map(playback, err);
    if (!playback->state.is_animated)
        playback->state.until = FOR_EVER;
    if (is_open)
        return playback;
    playback_free(playback);
    return NULL;
}

struct playback *playback_of_still(struct row_source *row_source)
{
    struct playback *playback = allocate(1, sizeof *playback);
    playback->state = (struct playback_state){.row_source = row_source, .until = FOR_EVER};
    return playback;
}

struct playback *playback_of_image(const struct file_source *files, const char *path,
                                   struct error *err)
{
    return open_playback((struct playback_origin){path, .files = files}, err);
}

struct playback *playback_of_map(const struct scene_request *request,
                                 const struct encode_options *options, bool animates,
                                 int64_t duration_ms, struct error *err)
{
    struct playback_origin origin = {request->world.path, NULL, *request, *options, animates,
                                     duration_ms};
    return open_playback(origin, err);
}

struct playback *playback_of_indexes(const struct playback *colors, struct error *err)
{
    struct playback_origin origin = colors->origin;
    origin.request.options.shows_indexes = true;
    origin.request.options.warnings = NULL;
    return open_playback(origin, err);
}

void playback_free(struct playback *playback)
{
    if (!playback)
        return;
    row_source_free(playback->state.row_source);
    if (playback->reader)
        playback->format->free(playback->reader);
    scene_free(playback->state.scene);
    scene_window_free(&playback->window);
    free(playback->file.items);
    free(playback);
}

const struct playback_state *playback_state(const struct playback *playback)
{
    return &playback->state;
}

/* Whether no later time can show a pair of pictures that has not been seen, but for those that come
 * of one loop stopping before the other. */
static bool has_seen_all(const struct playback_state *a, const struct playback_state *b,
                         int64_t time, int64_t rest_start)
{
    if (a->until == FOR_EVER && b->until == FOR_EVER)
        return true;
    if (a->until == FOR_EVER || b->until == FOR_EVER) {
        const struct playback_state *moving = a->until == FOR_EVER ? b : a;
        return moving->run_length && time >= rest_start + moving->run_length;
    }
    if (!a->run_length || !b->run_length)
        return false;
    /* Two loops that agree for the sum of their lengths agree for ever (Fine and Wilf). */
    return a->run_length == b->run_length || time >= a->run_length + b->run_length;
}

static bool area_has_changes(struct comparison comparison, struct rect area, bool *has_changes,
                             struct error *err)
{
    *has_changes = false;
    for (int64_t y = area.top; y < area.bottom && !*has_changes; y++) {
        struct row_pair rows;
        if (!comparison_read_rows(comparison, y, &rows, err))
            return false;
        struct changed_run run = {.right = area.left};
        *has_changes = row_pair_next_run(&rows, area.right, &run);
    }
    return true;
}

/* Steps two playbacks together from one change to the next, until they differ or can show nothing
 * new. */
static bool play_together(struct playback *sides[2], struct comparison comparison,
                          cluster_list *clusters, struct pixel_changes *changes, struct error *err)
{
    const struct playback_state *a = &sides[0]->state, *b = &sides[1]->state;
    struct position size = comparison_size(comparison);
    int64_t time = 0, steps = 0;
    int64_t rest_start = 0; /* If one of the two has stopped for good, it did so then. */
    while (!changes->differ && !has_seen_all(a, b, time, rest_start)) {
        bool one_rests = max64(a->until, b->until) == FOR_EVER;
        time = min64(a->until, b->until);
        if (!one_rests)
            rest_start = time;
        struct rect changed = {0};
        for (int i = 0; i < 2; i++) {
            if (sides[i]->state.until != time)
                continue;
            if (!playback_advance(sides[i], err))
                return false;
            changed = rect_union(changed, sides[i]->state.changed);
        }
        /* Where all agreed, only what has changed since has to be compared. */
        bool needs_count = changes->count > 0;
        if (!needs_count && !area_has_changes(comparison, changed, &needs_count, err))
            return false;
        /* A still may have had to be read again from its start. */
        steps +=
            STEPS_PER_FRAME + (needs_count || one_rests ? size.x * size.y : rect_area(changed));
        if ((double)steps > FREE_STEPS)
            return FAIL(err, "comparing the animations passes the limit on work at %" PRId64 " ms",
                        time);
        if (needs_count &&
            !pixel_changes_find(comparison, (struct comparison_extras){.clusters = clusters},
                                changes, err))
            return false;
    }
    changes->is_timed = changes->count > 0;
    changes->time = time;
    return true;
}

bool playback_changes_find(struct playback *before, struct playback *after,
                           const struct tolerance *tolerance, struct comparison_extras extras,
                           struct pixel_changes *changes, struct error *err)
{
    const struct playback_state *a = &before->state, *b = &after->state;
    struct comparison comparison = {a->row_source, b->row_source, tolerance};
    if (!pixel_changes_find(comparison, extras, changes, err))
        return false;
    if (!a->is_animated && !b->is_animated)
        return true;
    if (!play_together((struct playback *[]){before, after}, comparison, extras.clusters, changes,
                       err))
        return false;
    bool stop_together =
        (double)a->plays * (double)a->run_length == (double)b->plays * (double)b->run_length;
    changes->plays_differ =
        !changes->differ && a->until != FOR_EVER && b->until != FOR_EVER && !stop_together;
    changes->differ |= changes->plays_differ;
    return true;
}

/* A map holds a palette as fully as a PNG does. An image whose name does not give its format is in
 * that of the other side's encoding. */
static enum image_format format_of(const struct playback *own, const struct playback *other)
{
    enum image_format format = other->origin.encoding.format;
    image_format_find(path_extension(own->origin.path), &format);
    return own->origin.files ? format : FORMAT_PNG;
}

/* Each is taken as the other's format would store it. */
static bool have_one_palette(const struct playback *a, const struct playback *b)
{
    struct color_map a_stored = color_map_as_stored(&a->palette, format_of(b, a));
    struct color_map b_stored = color_map_as_stored(&b->palette, format_of(a, b));
    return color_maps_equal(&a_stored, &b_stored);
}

bool playback_index_changes_find(const struct playback *before, const struct playback *after,
                                 const struct tolerance *tolerance, struct pixel_changes *changes,
                                 cluster_list *clusters, struct error *err)
{
    struct playback *a = playback_of_indexes(before, err);
    struct playback *b = a ? playback_of_indexes(after, err) : NULL;
    /* Indexes are names and not amounts, so a near one is as wrong as any other. */
    struct tolerance exact = *tolerance;
    exact.levels = 0;
    struct pixel_changes found;
    cluster_list boxes = {0};
    bool done = b && playback_changes_find(
                         a, b, &exact, (struct comparison_extras){.clusters = &boxes}, &found, err);
    if (done && !have_one_palette(a, b)) {
        changes->differ = true;
        changes->subject = CHANGES_IN_PALETTE;
    } else if (done && found.differ) {
        *changes = found;
        changes->largest_step = 0;
        changes->subject = CHANGES_IN_INDEXES;
        if (clusters) {
            free(clusters->items);
            *clusters = boxes;
            boxes.items = NULL;
        }
    }
    free(boxes.items);
    playback_free(a);
    playback_free(b);
    return done;
}
