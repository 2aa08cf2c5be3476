#include "animation/animation.h"

#include "animation/frame_plan.h"
#include "codec/gif/gif.h"
#include "codec/png/png_writer.h"
#include "files/output_file.h"

#include <stdlib.h>
#include <string.h>

enum {
    MEMORY_FOR_GIF_FRAMES = 192 * 1024 * 1024,
    GIF_BYTES_A_PIXEL = 4, /* A worker holds an index, and two results of up to 12 bits each. */
};

struct animation_writer {
    const struct encode_options *options;
    struct scene_window window;
    struct frame_plan plan;
    struct output_file *file;
    struct error *err;
    const struct planned_frame *frames; /* It is the first of those being written. */
    struct png_writer *png;
    struct bytes gif_indexes[MAX_WORKERS], gif_frames[MAX_SLOTS];
};

static void note_written(const struct animation_writer *writer, const struct planned_frame *frame)
{
    size_t done = (size_t)(frame + 1 - writer->plan.frames.items);
    double share = (double)done / (double)writer->plan.frames.count;
    progress_note(writer->options->progress, FRAME_PLAN_SHARE + (1 - FRAME_PLAN_SHARE) * share);
}

static void fill_png_frame(void *context, int worker, struct rect area, unsigned char *out,
                           size_t stride)
{
    struct animation_writer *writer = context;
    const struct planned_frame *frame = writer->frames;
    frame_plan_fill(&writer->plan, &writer->window, worker, frame,
                    rect_moved(area, frame->area.left, frame->area.top), out, stride);
}

/* Writes one frame at a time, each on all the threads and in bounded memory. */
static bool write_png_frames(struct animation_writer *writer, size_t count)
{
    const struct color_table *palette = writer->plan.palette;
    struct pixel_source source = {
        .pixel_format = writer->plan.pixel_format, .context = writer, .fill = fill_png_frame};
    if (palette) {
        source.palette_size = palette->set.count;
        source.packs_frames = palette->is_kept;
        memcpy(source.palette, palette->set.colors, sizeof source.palette);
    }
    for (size_t i = 0; i < count; i++) {
        const struct planned_frame *frame = writer->frames;
        source.width = rect_width(frame->area);
        source.height = rect_height(frame->area);
        if (frame == writer->plan.frames.items)
            png_writer_put_header(writer->png, &source, writer->plan.frames.count);
        struct png_frame control = {.corner = {frame->area.left, frame->area.top},
                                    .duration = frame->duration,
                                    .blends = !frame->is_whole};
        if (!png_writer_put_frame(writer->png, &source, control))
            return false;
        note_written(writer, frame);
        writer->frames++;
    }
    return true;
}

static void encode_gif_frame(void *context, struct job job)
{
    struct animation_writer *writer = context;
    const struct planned_frame *frame = &writer->frames[job.index];
    size_t number = (size_t)(frame - writer->plan.frames.items);
    LIST_RESERVE(writer->gif_indexes[job.worker], (size_t)rect_area(frame->area));
    struct gif_frame gif_frame = {
        .area = frame->area,
        .indexes = writer->gif_indexes[job.worker].items,
        .duration = frame->duration,
        .is_first = number == 0,
        .is_last = number + 1 == writer->plan.frames.count,
        .is_erased = frame->is_erased,
    };
    frame_plan_fill(&writer->plan, &writer->window, job.worker, frame, frame->area,
                    gif_frame.indexes, (size_t)rect_width(frame->area));
    struct gif_header header = {.palette = writer->plan.palette,
                                .mark = image_mark_make(writer->options->fingerprint),
                                .loops = true};
    gif_encode_frame(&header, gif_frame, &writer->gif_frames[job.slot]);
}

static bool write_gif_frame(void *context, struct job job)
{
    struct animation_writer *writer = context;
    const struct bytes *bytes = &writer->gif_frames[job.slot];
    note_written(writer, &writer->frames[job.index]);
    return sink_write(output_file_sink(writer->file), bytes->items, bytes->count, writer->err);
}

/* A frame's compression cannot be shared out, so each thread takes a frame. */
static bool write_gif_frames(struct animation_writer *writer, size_t count)
{
    struct position size = writer->window.size;
    int64_t affordable = MEMORY_FOR_GIF_FRAMES / (GIF_BYTES_A_PIXEL * size.x * size.y);
    int threads = (int)min64(max64(affordable, 2), writer->options->threads);
    return pipeline_run(
        &(struct pipeline){count, threads, writer, encode_gif_frame, write_gif_frame});
}

static bool write_frames(struct animation_writer *writer)
{
    const struct planned_frame *next = writer->plan.frames.items;
    const struct planned_frame *end = next + writer->plan.frames.count;
    while (next < end) {
        if (!scene_window_load(&writer->window, next->moment, writer->err))
            return false;
        writer->frames = next;
        while (next < end && next->moment < writer->window.end_loaded)
            next++;
        size_t count = (size_t)(next - writer->frames);
        bool written =
            writer->png ? write_png_frames(writer, count) : write_gif_frames(writer, count);
        if (!written)
            return false;
    }
    return writer->png ? png_writer_put_end(writer->png) : true;
}

static bool write_all_moments(struct animation_writer *writer, const char *path)
{
    writer->file = output_file_open(path, writer->err);
    if (!writer->file)
        return false;
    struct encode_options quiet = *writer->options;
    quiet.progress = (struct progress){0};
    if (quiet.format == FORMAT_PNG)
        writer->png = png_writer_new(&quiet, output_file_sink(writer->file), writer->err);
    bool written = frame_plan_draft(&writer->plan, &writer->window, writer->options, writer->err);
    if (written)
        written = write_frames(writer);
    png_writer_free(writer->png);
    for (int i = 0; i < MAX_WORKERS; i++)
        free(writer->gif_indexes[i].items);
    for (int i = 0; i < MAX_SLOTS; i++)
        free(writer->gif_frames[i].items);
    frame_plan_free(&writer->plan);
    return output_file_finish(writer->file, written, writer->err);
}

static int64_t own_loop_length(const struct scene_request *request,
                               const struct animated_tiles *animated)
{
    int64_t length = timeline_loop_length(animated, request->options.time);
    if (length > MAX_OWN_LOOP)
        warn(request->options.warnings,
             "%s: the animations take over %d s to repeat, so the loop is cut there; %s "
             "sets its length",
             request->world.path, MAX_OWN_LOOP / 1000, setting_name(SETTING_DURATION));
    return min64(length, MAX_OWN_LOOP);
}

static bool cut_into_moments(struct scene_window *window, enum image_format format,
                             int64_t duration, struct error *err)
{
    const struct scene_request *request = &window->request;
    const struct animated_tiles *animated = &window->animated_tiles;
    int64_t length = duration ? duration : own_loop_length(request, animated);
    int64_t step = format == FORMAT_GIF ? GIF_TIME_STEP : 1;
    if (!timeline_cut(animated, request->options.time, length, step, &window->moments))
        return fail_with_too_many_frames(&request->world, err);
    return true;
}

bool plan_animation(struct scene_window *window, const struct encode_options *options,
                    int64_t duration_ms, const char *path, struct error *err)
{
    window->rounds_alpha = options->format == FORMAT_GIF;
    struct scene *scene = scene_of_request(&window->request, err);
    if (!scene)
        return false;
    window->encoding = *options;
    if (scene->kept)
        window->palette = scene->kept->map;
    struct position size = scene->view.size;
    bool planned = image_format_check_size(options, size.x, size.y, err);
    if (planned) {
        animated_tiles_find(&window->animated_tiles, scene);
        planned = cut_into_moments(window, options->format, duration_ms, err);
    } else {
        view_explain_size(&scene->view, err);
        error_prefix(err, "%s", path);
    }
    if (planned)
        scene_window_start(window, size);
    scene_free(scene);
    return planned;
}

static bool write_only_moment(struct scene_window *window, const struct encode_options *options,
                              const char *path, struct error *err)
{
    if (!scene_window_load(window, 0, err))
        return false;
    return write_scene(window->scenes[0], options, path, err);
}

bool write_animation(const struct scene_request *request, const struct encode_options *options,
                     int64_t duration_ms, const char *path, struct error *err)
{
    if (options->format != FORMAT_PNG && options->format != FORMAT_GIF)
        return FAIL_AS(err, ERROR_STILL_FORMAT, "%s: %s writes APNG or GIF", path,
                       setting_name(SETTING_ANIMATE));
    struct animation_writer writer = {
        .options = options, .window = {.request = *request, .gives_stand_ins = true}, .err = err};
    bool written = plan_animation(&writer.window, options, duration_ms, path, err);
    if (written && writer.window.moments.count == 1)
        written = write_only_moment(&writer.window, options, path, err);
    else if (written)
        written = write_all_moments(&writer, path);
    scene_window_free(&writer.window);
    return written;
}
