#include "animation/animation.h"

#include "animation/frame_plan.h"
#include "codec/gif/gif.h"
#include "codec/png/png_writer.h"
#include "files/file_source.h"
#include "files/output_file.h"

#include <stdlib.h>
#include <string.h>

enum {
    MEMORY_FOR_GIF_FRAMES = 192 * 1024 * 1024,
    GIF_BYTES_A_PIXEL = 4, /* an index, and at worst 12 bits of code in each of two slots */
};

struct film {
    const struct encode_options *options;
    struct scene_window scene_window;
    struct frame_plan board;
    struct output_file *file;
    struct error *err;
    const struct story_frame *frames; /* the first of those being written */
    struct png_writer *png;
    struct bytes gif_indexes[MAX_WORKERS], gif_frames[MAX_SLOTS];
};

static void note_written(const struct film *film, const struct story_frame *frame)
{
    double share =
        (double)(frame + 1 - film->board.frames.items) / (double)film->board.frames.count;
    progress_note(film->options->progress, FRAME_PLAN_SHARE + (1 - FRAME_PLAN_SHARE) * share);
}

static void fill_png_frame(void *context, int worker, struct rect area, unsigned char *out,
                           size_t stride)
{
    struct film *film = context;
    const struct story_frame *frame = film->frames;
    frame_plan_fill(&film->board, &film->scene_window, worker, frame,
                    rect_moved(area, frame->area.left, frame->area.top), out, stride);
}

/* One frame at a time, each on all the threads and in bounded memory. */
static bool write_png_frames(struct film *film, size_t count)
{
    const struct color_table *palette = film->board.palette;
    struct pixel_source source = {.pixel_format = palette ? PIXELS_INDEXED : PIXELS_RGBA,
                                  .context = film,
                                  .fill = fill_png_frame};
    if (palette) {
        source.palette_size = palette->set.count;
        memcpy(source.palette, palette->set.colors, sizeof source.palette);
    }
    for (; count--; film->frames++) {
        const struct story_frame *frame = film->frames;
        source.width = rect_width(frame->area);
        source.height = rect_height(frame->area);
        if (frame == film->board.frames.items)
            png_writer_put_header(film->png, &source, film->board.frames.count);
        if (!png_writer_put_frame(film->png, &source,
                                  (struct png_frame){{frame->area.left, frame->area.top},
                                                     frame->duration,
                                                     !frame->is_whole}))
            return false;
        note_written(film, frame);
    }
    return true;
}

static void encode_gif_frame(void *context, struct job job)
{
    struct film *film = context;
    const struct story_frame *frame = &film->frames[job.index];
    size_t number = (size_t)(frame - film->board.frames.items);
    LIST_RESERVE(film->gif_indexes[job.worker], (size_t)rect_area(frame->area));
    struct gif_frame gif_frame = {
        .area = frame->area,
        .indexes = film->gif_indexes[job.worker].items,
        .duration = frame->duration,
        .is_first = number == 0,
        .is_last = number + 1 == film->board.frames.count,
        .is_erased = frame->is_erased,
    };
    frame_plan_fill(&film->board, &film->scene_window, job.worker, frame, frame->area,
                    gif_frame.indexes, (size_t)rect_width(frame->area));
    struct gif_header header = {film->board.palette, image_mark_make(film->options->fingerprint),
                                .loops = true};
    gif_encode_frame(&header, gif_frame, &film->gif_frames[job.slot]);
}

static bool write_gif_frame(void *context, struct job job)
{
    struct film *film = context;
    const struct bytes *bytes = &film->gif_frames[job.slot];
    note_written(film, &film->frames[job.index]);
    return sink_write(output_file_sink(film->file), bytes->items, bytes->count, film->err);
}

/* A frame's compression cannot be shared out, so each thread takes a frame. */
static bool write_gif_frames(struct film *film, size_t count)
{
    int64_t affordable = MEMORY_FOR_GIF_FRAMES / (GIF_BYTES_A_PIXEL * film->scene_window.size.x *
                                                  film->scene_window.size.y);
    int threads = (int)min64(max64(affordable, 2), film->options->threads);
    return pipeline_run(
        &(struct pipeline){count, threads, film, encode_gif_frame, write_gif_frame});
}

static bool write_frames(struct film *film)
{
    const struct story_frame *next = film->board.frames.items,
                             *end = next + film->board.frames.count;
    while (next < end) {
        if (!scene_window_load(&film->scene_window, next->moment, film->err))
            return false;
        film->frames = next;
        while (next < end && next->moment < film->scene_window.end_loaded)
            next++;
        if (!(film->png ? write_png_frames : write_gif_frames)(film, (size_t)(next - film->frames)))
            return false;
    }
    return !film->png || png_writer_put_end(film->png);
}

static bool write_film(struct film *film, const char *path)
{
    film->file = output_file_open(path, film->err);
    if (!film->file)
        return false;
    struct encode_options quiet = *film->options;
    quiet.progress = (struct progress){0};
    if (quiet.format == FORMAT_PNG)
        film->png = png_writer_new(&quiet, output_file_sink(film->file), film->err);
    bool written = frame_plan_draft(&film->board, &film->scene_window, film->options, film->err) &&
                   write_frames(film);
    png_writer_free(film->png);
    for (int i = 0; i < MAX_WORKERS; i++)
        free(film->gif_indexes[i].items);
    for (int i = 0; i < MAX_SLOTS; i++)
        free(film->gif_frames[i].items);
    frame_plan_free(&film->board);
    return output_file_finish(film->file, written, film->err);
}

static int64_t own_loop_length(const struct scene_request *request,
                               const struct animated_tiles *animated_tiles)
{
    int64_t length = timeline_loop_length(animated_tiles, request->options.time);
    if (length > MAX_OWN_LOOP)
        warn(request->options.warnings,
             "%s: the animations take over %d s to repeat, so the loop is cut there; %s "
             "sets its length",
             request->world.path, MAX_OWN_LOOP / 1000, setting_name(SETTING_DURATION));
    return min64(length, MAX_OWN_LOOP);
}

static bool cut_into_moments(struct scene_window *scene_window, enum image_format format,
                             int64_t duration, struct error *err)
{
    const struct scene_request *request = &scene_window->request;
    return timeline_cut(&scene_window->animated_tiles, request->options.time,
                        duration ? duration
                                 : own_loop_length(request, &scene_window->animated_tiles),
                        format == FORMAT_GIF ? GIF_TIME_STEP : 1, &scene_window->moments) ||
           fail_with_too_many_frames(&request->world, err);
}

bool plan_animation(struct scene_window *scene_window, const struct encode_options *options,
                    int64_t duration_ms, const char *path, struct error *err)
{
    scene_window->rounds_alpha = options->format == FORMAT_GIF;
    struct scene *scene = scene_of_request(&scene_window->request, err);
    bool fits =
        scene && image_format_check_size(options, scene->view.size.x, scene->view.size.y, err);
    if (scene && !fits) {
        view_explain_size(&scene->view, err);
        error_prefix(err, "%s", path);
    }
    if (fits)
        animated_tiles_find(&scene_window->animated_tiles, scene);
    bool planned = fits && cut_into_moments(scene_window, options->format, duration_ms, err);
    if (planned)
        scene_window_start(scene_window, scene->view.size);
    scene_free(scene);
    return planned;
}

bool write_animation(const struct scene_request *request, const struct encode_options *options,
                     int64_t duration_ms, const char *path, struct error *err)
{
    if (options->format != FORMAT_PNG && options->format != FORMAT_GIF)
        return FAIL_AS(err, ERROR_STILL_FORMAT, "%s: %s writes APNG or GIF", path,
                       setting_name(SETTING_ANIMATE));
    struct film film = {.options = options, .scene_window = {.request = *request}, .err = err};
    bool written = plan_animation(&film.scene_window, options, duration_ms, path, err);
    if (written && film.scene_window.moments.count == 1)
        written = scene_window_load(&film.scene_window, 0, err) &&
                  write_scene(film.scene_window.scenes[0], options, path, err);
    else if (written)
        written = write_film(&film, path);
    scene_window_free(&film.scene_window);
    return written;
}
