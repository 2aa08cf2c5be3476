#include "review/pixels/playback.h"

#include "animation/animation.h"
#include "codec/frames.h"
#include "files/file_source.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

/* Browsers show a frame that states no duration for this long. */
enum { DEFAULT_FRAME_MS = 100 };

struct playback {
    struct playback_state state;
    struct position size;
    uint32_t *canvas; /* The row source owns it. */
    int64_t runs_done, run_start;
    double time_in_run; /* Exact durations are summed, so that rounding does not add up. */

    /* These serve an image. */
    const char *path;
    struct bytes file;
    const struct frame_format *format;
    void *reader;
    struct color_map *palette; /* It is NULL unless indexes are wanted. */

    /* These serve a map. */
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
    return sound || FAIL_IN(err, "%s", playback->path);
}

static bool open_reader(struct playback *playback, struct error *err)
{
    struct encoded_image file = {
        .data = playback->file.items, .size = playback->file.count, .palette = playback->palette};
    struct animation_header header = {0};
    playback->reader = playback->format->open(file, &header, err);
    playback->size = header.size;
    playback->state.plays = header.plays;
    return playback->reader || FAIL_IN(err, "%s", playback->path);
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
static bool start_file(const struct file_source *files, struct playback *playback,
                       struct error *err)
{
    if (!file_read_whole(files, playback->path, &playback->file, err))
        return false;
    if (!open_reader(playback, err))
        return false;
    make_canvas(playback);
    struct image_frame frame;
    for (int i = 0; i < 2; i++)
        if (!read_frame(playback, &frame, err))
            return false;
    playback->state.is_animated = !frame.ended;
    if (frame.ended) {
        playback->state.until = FOR_EVER;
        return true;
    }
    return restart(playback, err);
}

static bool start_map(struct playback *playback, const struct encode_options *options,
                      int64_t duration_ms, struct error *err)
{
    struct scene_window *window = &playback->window;
    const char *path = window->request.world.path;
    if (!plan_animation(window, options, duration_ms, path, err))
        return false;
    if (!scene_window_load(window, 0, err))
        return false;
    playback->size = window->size;
    playback->state.is_animated = window->moments.count > 1;
    if (!playback->state.is_animated && !window->rounds_alpha) {
        playback->state.row_source = row_source_of_scene(window->scenes[0], options, err);
        playback->state.until = FOR_EVER;
        return playback->state.row_source || FAIL_IN(err, "%s", path);
    }
    if (!check_image_size(window->size.x, window->size.y, err))
        return FAIL_IN(err, "%s: an animation to compare", path);
    make_canvas(playback);
    if (!start_run(playback, err))
        return false;
    if (!playback->state.is_animated)
        playback->state.until = FOR_EVER;
    return true;
}

struct playback *playback_of_still(struct row_source *row_source)
{
    if (!row_source)
        return NULL;
    struct playback *playback = allocate(1, sizeof *playback);
    playback->state = (struct playback_state){.row_source = row_source, .until = FOR_EVER};
    return playback;
}

struct playback *playback_of_image(const struct file_source *files, const char *path,
                                   struct error *err)
{
    return playback_of_indexes(files, path, NULL, err);
}

struct playback *playback_of_indexes(const struct file_source *files, const char *path,
                                     struct color_map *palette, struct error *err)
{
    struct byte_source *source = file_open(files, path, err);
    if (!source)
        return NULL;
    const struct frame_format *format = frame_format_of(source);
    byte_source_close(source);
    if (!format)
        return playback_of_still(row_source_of_indexes(files, path, palette, err));
    struct playback *playback = allocate(1, sizeof *playback);
    playback->path = path;
    playback->format = format;
    playback->palette = palette;
    if (start_file(files, playback, err))
        return playback;
    playback_free(playback);
    return NULL;
}

struct playback *playback_of_map(const struct scene_request *request,
                                 const struct encode_options *options, int64_t duration_ms,
                                 struct error *err)
{
    struct playback *playback = allocate(1, sizeof *playback);
    playback->window.request = *request;
    if (start_map(playback, options, duration_ms, err))
        return playback;
    playback_free(playback);
    return NULL;
}

void playback_free(struct playback *playback)
{
    if (!playback)
        return;
    row_source_free(playback->state.row_source);
    if (playback->reader)
        playback->format->free(playback->reader);
    scene_window_free(&playback->window);
    free(playback->file.items);
    free(playback);
}

const struct playback_state *playback_state(const struct playback *playback)
{
    return &playback->state;
}
