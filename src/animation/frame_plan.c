#include "animation/frame_plan.h"

#include "base/color.h"
#include "codec/gif/gif.h"
#include "codec/palette/coverage.h"
#include "codec/png/png_writer.h"
#include "raster/kernels.h"

#include <stdlib.h>
#include <string.h>

enum { BAND_ROWS = 256, LAST_ROWS = 16 };

/* How a moment differs from the one before. */
struct change {
    struct rect area;
    struct rect uncovered; /* It holds the changed pixels that are not opaque now. */
    int64_t redrawn;       /* This many pixels were drawn again. They include all that changed. */
};

struct drafter {
    struct scene_window *window;
    const struct encode_options *options;
    size_t first_moment, band_count;
    struct change *changes;
    struct tally *tallies[MAX_WORKERS];
    struct band {
        struct drafter *drafter;
        struct change change;
    } slots[MAX_SLOTS];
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
    struct drafter *drafter = band->drafter;
    size_t count = (size_t)rect_area(patch->area);
    tally_add(drafter->tallies[patch->worker], patch->colors, count);
    if (!patch->moment)
        return;
    struct change *change = &band->change;
    change->redrawn += (int64_t)count;
    bool may_grow = !rect_contains(change->area, patch->area);
    bool may_uncover = !rect_contains(change->uncovered, patch->area) &&
                       coverage_of(patch->colors, count) != COVERS_ALL;
    if (!may_grow && !may_uncover)
        return;
    const uint32_t *earlier = scene_window_draw_earlier(drafter->window, patch);
    if (may_grow)
        change->area = rect_union(change->area, box_of_differences(patch, earlier, false));
    if (may_uncover)
        change->uncovered = rect_union(change->uncovered, box_of_differences(patch, earlier, true));
}

static void examine_band(void *context, struct job job)
{
    struct drafter *drafter = context;
    struct scene_window *window = drafter->window;
    if (!drafter->tallies[job.worker])
        drafter->tallies[job.worker] = tally_new(drafter->options->format == FORMAT_GIF);
    int64_t top = (int64_t)(job.index % drafter->band_count) * BAND_ROWS;
    struct band *band = &drafter->slots[job.slot];
    *band = (struct band){.drafter = drafter};
    size_t moment = drafter->first_moment + job.index / drafter->band_count;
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
    struct drafter *drafter = context;
    size_t done = drafter->first_moment * drafter->band_count + job.index;
    struct change *all = &drafter->changes[done / drafter->band_count];
    struct change part = drafter->slots[job.slot].change;
    all->area = rect_union(all->area, part.area);
    all->uncovered = rect_union(all->uncovered, part.uncovered);
    all->redrawn += part.redrawn;
    size_t total = drafter->window->moments.count * drafter->band_count;
    progress_note(drafter->options->progress,
                  FRAME_PLAN_SHARE * (double)(done + 1) / (double)total);
    return true;
}

static bool examine_moments(struct drafter *drafter, struct error *err)
{
    struct scene_window *window = drafter->window;
    while (drafter->first_moment < window->moments.count) {
        if (!scene_window_load(window, drafter->first_moment, err))
            return false;
        size_t job_count = (window->end_loaded - drafter->first_moment) * drafter->band_count;
        pipeline_run(&(struct pipeline){job_count, drafter->options->threads, drafter, examine_band,
                                        merge_band});
        drafter->first_moment = window->end_loaded;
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
static void uncover(struct frame_plan *plan, enum image_format format, struct rect uncovered,
                    struct planned_frame *frame)
{
    frame->is_whole = true;
    if (format != FORMAT_GIF)
        return;
    struct planned_frame *before = &plan->frames.items[plan->frames.count - 1];
    before->is_erased = true;
    before->area = rect_union(before->area, uncovered);
    frame->area = rect_union(frame->area, before->area);
}

static bool list_frames(struct frame_plan *plan, const struct drafter *drafter)
{
    const moment_list *moments = &drafter->window->moments;
    enum image_format format = drafter->options->format;
    bool can_mask = format == FORMAT_GIF ? color_table_has_clear(plan->palette)
                                         : plan->pixel_format == PIXELS_RGBA;
    for (size_t i = 0; i < moments->count;) {
        struct change change = drafter->changes[i];
        struct planned_frame frame = {
            .moment = i, .area = change.area, .is_whole = !i || !can_mask};
        if (!rect_is_empty(change.uncovered))
            uncover(plan, format, change.uncovered, &frame);
        int64_t left = moments->items[i].duration;
        for (i++; i < moments->count && rect_is_empty(drafter->changes[i].area); i++)
            left += moments->items[i].duration;
        /* A frame that is too long goes on in others, which draw one pixel again. */
        while (left) {
            frame.duration = longest_part(format, left);
            left -= frame.duration;
            LIST_APPEND(plan->frames, frame);
            if (plan->frames.count > MAX_ANIMATION_FRAMES)
                return false;
            frame.area = rect_at(0, 0, 1, 1);
        }
    }
    return true;
}

/* Pillow misreads an indexed APNG whose frames blend. So the choice is between whole indexed
 * frames and RGBA ones that leave out what is unchanged. Deflated, RGBA is about twice the size. */
static bool is_smaller_indexed(const struct drafter *drafter)
{
    int64_t indexed = rect_area(drafter->changes[0].area), rgba = indexed;
    for (size_t i = 1; i < drafter->window->moments.count; i++) {
        struct change change = drafter->changes[i];
        indexed += rect_area(change.area);
        rgba += rect_is_empty(change.uncovered) ? min64(change.redrawn, rect_area(change.area))
                                                : rect_area(change.area);
    }
    return indexed <= 2 * rgba;
}

bool frame_plan_draft(struct frame_plan *plan, struct scene_window *window,
                      const struct encode_options *options, struct error *err)
{
    struct drafter drafter = {
        .window = window,
        .options = options,
        .band_count = (size_t)ceil_divide(window->size.y, BAND_ROWS),
        .changes = allocate(window->moments.count, sizeof *drafter.changes),
        .tallies = {tally_new(options->format == FORMAT_GIF)},
    };
    drafter.changes[0].area = rect_at(0, 0, window->size.x, window->size.y);
    bool drafted = examine_moments(&drafter, err);
    for (int i = 1; i < MAX_WORKERS; i++)
        tally_absorb(drafter.tallies[0], drafter.tallies[i]);
    if (drafted) {
        if (window->palette.count)
            plan->palette = color_table_of_map(&window->palette);
        else if (options->format == FORMAT_GIF ||
                 (!options->channels && is_smaller_indexed(&drafter)))
            plan->palette = color_table_new(drafter.tallies[0]);
        enum pixel_format direct = options->channels ? options->channels : PIXELS_RGBA;
        plan->pixel_format = plan->palette ? PIXELS_INDEXED : direct;
        if (!list_frames(plan, &drafter))
            drafted = fail_with_too_many_frames(&window->request.world, err);
    }
    tally_free(drafter.tallies[0]);
    free(drafter.changes);
    return drafted;
}

void frame_plan_free(struct frame_plan *plan)
{
    free(plan->frames.items);
    color_table_free(plan->palette);
}

struct filling {
    struct scene_window *window;
    const struct frame_plan *plan;
    struct rect area;
    unsigned char *out;
    size_t stride;
};

static void store_patch(void *context, const struct patch *patch)
{
    const struct filling *filling = context;
    const struct frame_plan *plan = filling->plan;
    size_t width = (size_t)rect_width(patch->area);
    const uint32_t *colors = patch->colors;
    for (int64_t y = patch->area.top; y < patch->area.bottom; y++, colors += width) {
        unsigned char *out = filling->out + (size_t)(y - filling->area.top) * filling->stride +
                             (size_t)(patch->area.left - filling->area.left) * plan->pixel_format;
        if (plan->palette)
            color_table_index(plan->palette, colors, width, out);
        else if (plan->pixel_format == PIXELS_RGB)
            chosen_kernels()->pack_rgb(out, colors, width);
        else
            memcpy(out, colors, width * sizeof *colors);
    }
}

static void store_differences(void *context, const struct patch *patch)
{
    const struct filling *filling = context;
    const uint32_t *restrict earlier = scene_window_draw_earlier(filling->window, patch);
    uint32_t *restrict now = patch->colors;
    for (int64_t i = 0, count = rect_area(patch->area); i < count; i++)
        now[i] = now[i] == earlier[i] ? 0 : now[i];
    store_patch(context, patch);
}

void frame_plan_fill(const struct frame_plan *plan, struct scene_window *window, int worker,
                     const struct planned_frame *frame, struct rect area, unsigned char *out,
                     size_t stride)
{
    struct filling filling = {window, plan, area, out, stride};
    if (frame->is_whole) {
        scene_window_draw(window, worker, frame->moment, area,
                          (struct patch_visitor){store_patch, &filling});
        return;
    }
    int clear = plan->palette ? plan->palette->clear_index : 0;
    for (int64_t y = 0; y < rect_height(area); y++)
        memset(out + (size_t)y * stride, clear, (size_t)rect_width(area) * plan->pixel_format);
    scene_window_draw_changes(window, worker, frame->moment, area,
                              (struct patch_visitor){store_differences, &filling});
}
