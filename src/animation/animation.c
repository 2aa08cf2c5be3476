/* Writes an animation in two passes. The first settles what the file's header must say: the frames,
 * the part of the canvas that each replaces, and the palette. The second draws the frames. */
#include "animation/animation.h"

#include "base/color.h"
#include "codec/gif/gif.h"
#include "codec/palette/coverage.h"
#include "codec/png/png_writer.h"
#include "files/output_file.h"
#include "raster/kernels.h"

#include <stdlib.h>
#include <string.h>

enum { BAND_ROWS = 256, LAST_ROWS = 16 };
enum {
    MEMORY_FOR_GIF_FRAMES = 192 * 1024 * 1024,
    GIF_BYTES_A_PIXEL = 4, /* A worker holds an index, and two results of up to 12 bits each. */
};
#define FIRST_PASS_SHARE 0.3 /* of the progress */

struct planned_frame {
    size_t moment;
    int64_t duration; /* It is in ms. */
    struct rect area;
    bool is_whole;  /* Otherwise it is transparent where nothing has changed. */
    bool is_erased; /* In a GIF, its area turns transparent when its time is up. */
};

/* How a moment differs from the one before. */
struct change {
    struct rect area;
    struct rect uncovered; /* It holds the changed pixels that are not opaque now. */
    int64_t redrawn;       /* This many pixels were drawn again. They include all that changed. */
};

struct animation_writer {
    const struct encode_options *options;
    struct scene_window window;
    struct error *err;

    /* The first pass uses these. */
    size_t first_moment, band_count;
    struct change *changes; /* There is one for each moment. */
    struct color_tally *tallies[MAX_WORKERS];
    struct band {
        struct animation_writer *writer;
        struct change change;
    } slots[MAX_SLOTS];

    /* It settles these. Moments that look the same become one frame. */
    LIST(struct planned_frame) frames;
    enum pixel_format pixel_format;
    struct color_table *palette; /* It is NULL unless the frames are indexed. */

    /* The second pass uses these. */
    struct byte_sink *sink;
    size_t first_frame; /* It is the first of those being written. */
    struct png_writer *png;
    struct bytes gif_indexes[MAX_WORKERS], gif_frames[MAX_SLOTS];
};

static bool differs(uint32_t now, uint32_t earlier, bool only_uncovered)
{
    return now != earlier && !(only_uncovered && alpha_of(now) == 255);
}

static struct rect box_of_differences(const struct patch *patch, const uint32_t *earlier_colors,
                                      bool only_uncovered)
{
    struct rect box = {0};
    int64_t width = rect_width(patch->area);
    for (int64_t y = patch->area.top; y < patch->area.bottom; y++) {
        const uint32_t *now = patch->colors + (y - patch->area.top) * width;
        const uint32_t *earlier = earlier_colors + (y - patch->area.top) * width;
        int64_t left = 0, right = memcmp(now, earlier, (size_t)width * sizeof *now) ? width : 0;
        while (left < right && !differs(now[left], earlier[left], only_uncovered))
            left++;
        while (left < right && !differs(now[right - 1], earlier[right - 1], only_uncovered))
            right--;
        box = rect_union(box, rect_at(patch->area.left + left, y, right - left, 1));
    }
    return box;
}

static void examine_patch(void *context, const struct patch *patch)
{
    struct band *band = context;
    struct animation_writer *writer = band->writer;
    size_t count = (size_t)rect_area(patch->area);
    color_tally_add(writer->tallies[patch->worker], patch->colors, count);
    if (!patch->moment)
        return;
    struct change *change = &band->change;
    change->redrawn += (int64_t)count;
    bool may_grow = !rect_contains(change->area, patch->area);
    bool may_uncover = !rect_contains(change->uncovered, patch->area) &&
                       coverage_of(patch->colors, count) != COVERS_ALL;
    if (!may_grow && !may_uncover)
        return;
    const uint32_t *earlier = scene_window_draw_earlier(&writer->window, patch);
    if (may_grow)
        change->area = rect_union(change->area, box_of_differences(patch, earlier, false));
    if (may_uncover)
        change->uncovered = rect_union(change->uncovered, box_of_differences(patch, earlier, true));
}

static void examine_band(void *context, struct job job)
{
    struct animation_writer *writer = context;
    struct scene_window *window = &writer->window;
    if (!writer->tallies[job.worker])
        writer->tallies[job.worker] = color_tally_new(writer->options->format == FORMAT_GIF);
    int64_t top = (int64_t)(job.index % writer->band_count) * BAND_ROWS;
    struct band *band = &writer->slots[job.slot];
    *band = (struct band){.writer = writer};
    size_t moment = writer->first_moment + job.index / writer->band_count;
    int64_t bottom = min64(top + BAND_ROWS, window->size.y);
    int64_t cut = (bottom - 1) / LAST_ROWS * LAST_ROWS;
    struct rect rest = {0, top, window->size.x, cut};
    struct rect last = {0, cut, window->size.x, bottom};
    struct patch_visitor visitor = {examine_patch, band};
    /* With the last rows first, the box of changes soon holds the rest, which need no comparing. */
    scene_window_draw_changes(window, job.worker, moment, last, visitor);
    scene_window_draw_changes(window, job.worker, moment, rest, visitor);
}

static bool merge_band(void *context, struct job job)
{
    struct animation_writer *writer = context;
    size_t done = writer->first_moment * writer->band_count + job.index;
    struct change *all = &writer->changes[done / writer->band_count];
    struct change part = writer->slots[job.slot].change;
    all->area = rect_union(all->area, part.area);
    all->uncovered = rect_union(all->uncovered, part.uncovered);
    all->redrawn += part.redrawn;
    size_t total = writer->window.moments.count * writer->band_count;
    progress_note(writer->options->progress, FIRST_PASS_SHARE * (double)(done + 1) / (double)total);
    return true;
}

static bool examine_moments(struct animation_writer *writer)
{
    struct scene_window *window = &writer->window;
    while (writer->first_moment < window->moments.count) {
        if (!scene_window_load(window, writer->first_moment, writer->err))
            return false;
        size_t job_count = (window->end_loaded - writer->first_moment) * writer->band_count;
        pipeline_run(&(struct pipeline){job_count, writer->options->threads, writer, examine_band,
                                        merge_band});
        writer->first_moment = window->end_loaded;
    }
    return true;
}

/* Returns how much of `duration` one frame can hold. */
static int64_t longest_part(enum image_format format, int64_t duration)
{
    if (format == FORMAT_GIF)
        return min64(duration, GIF_MAX_DURATION);
    if (png_writer_holds_duration(duration))
        return duration;
    return min64(duration / 1000, UINT16_MAX) * 1000;
}

/* In an APNG a whole frame replaces its area. In a GIF nothing can make a pixel transparent but
 * the erasing of the frame before, all of whose area must then be drawn again. */
static void uncover(struct animation_writer *writer, struct rect uncovered,
                    struct planned_frame *frame)
{
    frame->is_whole = true;
    if (writer->options->format != FORMAT_GIF)
        return;
    struct planned_frame *before = &writer->frames.items[writer->frames.count - 1];
    before->is_erased = true;
    before->area = rect_union(before->area, uncovered);
    frame->area = rect_union(frame->area, before->area);
}

static bool list_frames(struct animation_writer *writer)
{
    const moment_list *moments = &writer->window.moments;
    enum image_format format = writer->options->format;
    bool can_mask = format == FORMAT_GIF ? color_table_has_clear(writer->palette)
                                         : writer->pixel_format == PIXELS_RGBA;
    for (size_t i = 0; i < moments->count;) {
        struct change change = writer->changes[i];
        struct planned_frame frame = {
            .moment = i, .area = change.area, .is_whole = !i || !can_mask};
        if (!rect_is_empty(change.uncovered))
            uncover(writer, change.uncovered, &frame);
        int64_t left = moments->items[i].duration;
        for (i++; i < moments->count && rect_is_empty(writer->changes[i].area); i++)
            left += moments->items[i].duration;
        /* A frame that is too long goes on in others, which draw one pixel again. */
        while (left) {
            frame.duration = longest_part(format, left);
            left -= frame.duration;
            LIST_APPEND(writer->frames, frame);
            if (writer->frames.count > MAX_ANIMATION_FRAMES)
                return false;
            frame.area = rect_at(0, 0, 1, 1);
        }
    }
    return true;
}

/* Pillow misreads an indexed APNG whose frames blend. So the choice is between whole indexed
 * frames and RGBA ones that leave out what is unchanged. Deflated, RGBA is about twice the size. */
static bool is_smaller_indexed(const struct animation_writer *writer)
{
    int64_t indexed = rect_area(writer->changes[0].area), rgba = indexed;
    for (size_t i = 1; i < writer->window.moments.count; i++) {
        struct change change = writer->changes[i];
        indexed += rect_area(change.area);
        rgba += rect_is_empty(change.uncovered) ? min64(change.redrawn, rect_area(change.area))
                                                : rect_area(change.area);
    }
    return indexed <= 2 * rgba;
}

static bool plan_frames(struct animation_writer *writer)
{
    const struct scene_window *window = &writer->window;
    const struct encode_options *options = writer->options;
    writer->band_count = (size_t)ceil_divide(window->size.y, BAND_ROWS);
    writer->changes = allocate(window->moments.count, sizeof *writer->changes);
    writer->changes[0].area = rect_at(0, 0, window->size.x, window->size.y);
    writer->tallies[0] = color_tally_new(options->format == FORMAT_GIF);
    bool is_examined = examine_moments(writer);
    for (int i = 1; i < MAX_WORKERS; i++)
        color_tally_absorb(writer->tallies[0], writer->tallies[i]);
    if (!is_examined)
        return false;
    if (window->palette.count)
        writer->palette = color_table_of_map(&window->palette);
    else if (options->format == FORMAT_GIF || (!options->channels && is_smaller_indexed(writer)))
        writer->palette = color_table_new(writer->tallies[0]);
    enum pixel_format direct = options->channels ? options->channels : PIXELS_RGBA;
    writer->pixel_format = writer->palette ? PIXELS_INDEXED : direct;
    return list_frames(writer) || fail_with_too_many_frames(&window->request.world, writer->err);
}

struct filling {
    struct animation_writer *writer;
    struct rect area;
    unsigned char *out;
    size_t stride;
};

static void store_patch(void *context, const struct patch *patch)
{
    const struct filling *filling = context;
    const struct animation_writer *writer = filling->writer;
    size_t width = (size_t)rect_width(patch->area);
    const uint32_t *colors = patch->colors;
    for (int64_t y = patch->area.top; y < patch->area.bottom; y++, colors += width) {
        unsigned char *out = filling->out + (size_t)(y - filling->area.top) * filling->stride +
                             (size_t)(patch->area.left - filling->area.left) * writer->pixel_format;
        if (writer->palette)
            color_table_index(writer->palette, colors, width, out);
        else if (writer->pixel_format == PIXELS_RGB)
            chosen_kernels()->pack_rgb(out, colors, width);
        else
            memcpy(out, colors, width * sizeof *colors);
    }
}

static void store_differences(void *context, const struct patch *patch)
{
    const struct filling *filling = context;
    const uint32_t *restrict earlier = scene_window_draw_earlier(&filling->writer->window, patch);
    uint32_t *restrict now = patch->colors;
    for (int64_t i = 0, count = rect_area(patch->area); i < count; i++)
        now[i] = now[i] == earlier[i] ? 0 : now[i];
    store_patch(context, patch);
}

/* Fills `area` of a loaded frame in its pixel format. Several workers may call it at once. */
static void fill_frame(struct animation_writer *writer, int worker,
                       const struct planned_frame *frame, struct rect area, unsigned char *out,
                       size_t stride)
{
    struct scene_window *window = &writer->window;
    struct filling filling = {writer, area, out, stride};
    if (frame->is_whole) {
        scene_window_draw(window, worker, frame->moment, area,
                          (struct patch_visitor){store_patch, &filling});
        return;
    }
    int clear = writer->palette ? writer->palette->clear_index : 0;
    for (int64_t y = 0; y < rect_height(area); y++)
        memset(out + (size_t)y * stride, clear, (size_t)rect_width(area) * writer->pixel_format);
    scene_window_draw_changes(window, worker, frame->moment, area,
                              (struct patch_visitor){store_differences, &filling});
}

static void note_written(const struct animation_writer *writer, size_t number)
{
    double share = (double)(number + 1) / (double)writer->frames.count;
    progress_note(writer->options->progress, FIRST_PASS_SHARE + (1 - FIRST_PASS_SHARE) * share);
}

static void fill_png_frame(void *context, int worker, struct rect area, unsigned char *out,
                           size_t stride)
{
    struct animation_writer *writer = context;
    const struct planned_frame *frame = &writer->frames.items[writer->first_frame];
    fill_frame(writer, worker, frame, rect_moved(area, frame->area.left, frame->area.top), out,
               stride);
}

/* Writes one frame at a time, each on all the threads and in bounded memory. */
static bool write_png_frames(struct animation_writer *writer, size_t end)
{
    const struct color_table *palette = writer->palette;
    struct pixel_source source = {
        .pixel_format = writer->pixel_format, .context = writer, .fill = fill_png_frame};
    if (palette) {
        source.palette_size = palette->set.count;
        source.packs_frames = palette->is_kept;
        memcpy(source.palette, palette->set.colors, sizeof source.palette);
    }
    for (; writer->first_frame < end; writer->first_frame++) {
        const struct planned_frame *frame = &writer->frames.items[writer->first_frame];
        source.width = rect_width(frame->area);
        source.height = rect_height(frame->area);
        if (!writer->first_frame)
            png_writer_put_header(writer->png, &source, writer->frames.count);
        struct png_frame control = {.corner = {frame->area.left, frame->area.top},
                                    .duration = frame->duration,
                                    .blends = !frame->is_whole};
        if (!png_writer_put_frame(writer->png, &source, control))
            return false;
        note_written(writer, writer->first_frame);
    }
    return true;
}

static void encode_gif_frame(void *context, struct job job)
{
    struct animation_writer *writer = context;
    size_t number = writer->first_frame + job.index;
    const struct planned_frame *frame = &writer->frames.items[number];
    LIST_RESERVE(writer->gif_indexes[job.worker], (size_t)rect_area(frame->area));
    struct gif_frame gif_frame = {
        .area = frame->area,
        .indexes = writer->gif_indexes[job.worker].items,
        .duration = frame->duration,
        .is_first = number == 0,
        .is_last = number + 1 == writer->frames.count,
        .is_erased = frame->is_erased,
    };
    fill_frame(writer, job.worker, frame, frame->area, gif_frame.indexes,
               (size_t)rect_width(frame->area));
    struct gif_header header = {.palette = writer->palette,
                                .mark = image_mark_make(writer->options->fingerprint),
                                .loops = true};
    gif_encode_frame(&header, gif_frame, &writer->gif_frames[job.slot]);
}

static bool write_gif_frame(void *context, struct job job)
{
    struct animation_writer *writer = context;
    const struct bytes *bytes = &writer->gif_frames[job.slot];
    note_written(writer, writer->first_frame + job.index);
    return sink_write(writer->sink, bytes->items, bytes->count, writer->err);
}

/* A frame's compression cannot be shared out, so each thread takes a frame. */
static bool write_gif_frames(struct animation_writer *writer, size_t end)
{
    struct position size = writer->window.size;
    int64_t affordable = MEMORY_FOR_GIF_FRAMES / (GIF_BYTES_A_PIXEL * size.x * size.y);
    int threads = (int)min64(max64(affordable, 2), writer->options->threads);
    return pipeline_run(&(struct pipeline){end - writer->first_frame, threads, writer,
                                           encode_gif_frame, write_gif_frame});
}

static bool write_frames(struct animation_writer *writer)
{
    const struct planned_frame *frames = writer->frames.items;
    for (size_t end = 0; end < writer->frames.count; writer->first_frame = end) {
        if (!scene_window_load(&writer->window, frames[end].moment, writer->err))
            return false;
        while (end < writer->frames.count && frames[end].moment < writer->window.end_loaded)
            end++;
        if (!(writer->png ? write_png_frames(writer, end) : write_gif_frames(writer, end)))
            return false;
    }
    return writer->png ? png_writer_put_end(writer->png) : true;
}

static bool write_all_moments(struct animation_writer *writer, const char *path)
{
    struct output_file *file = output_file_open(path, writer->err);
    if (!file)
        return false;
    writer->sink = output_file_sink(file);
    struct encode_options quiet = *writer->options;
    quiet.progress = (struct progress){0};
    if (quiet.format == FORMAT_PNG)
        writer->png = png_writer_new(&quiet, writer->sink, writer->err);
    bool written = plan_frames(writer);
    color_tally_free(writer->tallies[0]);
    free(writer->changes);
    if (written)
        written = write_frames(writer);
    png_writer_free(writer->png);
    for (int i = 0; i < MAX_WORKERS; i++)
        free(writer->gif_indexes[i].items);
    for (int i = 0; i < MAX_SLOTS; i++)
        free(writer->gif_frames[i].items);
    free(writer->frames.items);
    color_table_free(writer->palette);
    return output_file_finish(file, written, writer->err);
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
        written = scene_window_load(&writer.window, 0, err) &&
                  write_scene(writer.window.scenes[0], options, path, err);
    else if (written)
        written = write_all_moments(&writer, path);
    scene_window_free(&writer.window);
    return written;
}
