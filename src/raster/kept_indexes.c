#include "raster/kept_indexes.h"

#include "base/pipeline.h"
#include "raster/painter.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

enum { PATCH_ROWS = 64, PATCH_COLUMNS = PATCH_PIXELS / PATCH_ROWS };

struct bad_pixel {
    uint32_t stand_in; /* This is 0 if no bad pixel was found. */
    struct position place;
};

struct index_scan {
    const struct scene *scene;
    enum image_format format;
    struct error *err;
    struct painter *painters[MAX_WORKERS];
    struct bad_pixel found[MAX_SLOTS];
};

static bool can_store(enum image_format format, uint32_t pixel)
{
    enum stand_in_kind kind = stand_in_kind(pixel);
    if (kind == STAND_IN_MIXED || kind == STAND_IN_UNLISTED)
        return false;
    return kind == STAND_IN_PLAIN || format != FORMAT_GIF;
}

static struct bad_pixel search_patch(enum image_format format, const struct surface *patch)
{
    for (int64_t y = patch->area.top; y < patch->area.bottom; y++)
        for (int64_t x = patch->area.left; x < patch->area.right; x++)
            if (!can_store(format, *surface_at(patch, x, y)))
                return (struct bad_pixel){*surface_at(patch, x, y), {x, y}};
    return (struct bad_pixel){0};
}

static void search_band(void *context, struct job job)
{
    struct index_scan *scan = context;
    struct rect all = rect_at(0, 0, scan->scene->view.size.x, scan->scene->view.size.y);
    if (!scan->painters[job.worker])
        scan->painters[job.worker] = painter_new(scan->scene, chosen_kernels());
    uint32_t *pixels = allocate_unset(PATCH_PIXELS, sizeof *pixels);
    struct bad_pixel found = {0};
    for (int64_t left = 0; left < all.right && !found.stand_in; left += PATCH_COLUMNS) {
        struct rect area =
            rect_at(left, (int64_t)job.index * PATCH_ROWS, PATCH_COLUMNS, PATCH_ROWS);
        struct surface patch = surface_of(pixels, rect_intersection(area, all));
        painter_draw(scan->painters[job.worker], &patch);
        found = search_patch(scan->format, &patch);
    }
    scan->found[job.slot] = found;
    free(pixels);
}

static bool judge_band(void *context, struct job job)
{
    const struct index_scan *scan = context;
    struct bad_pixel found = scan->found[job.slot];
    if (!found.stand_in)
        return true;
    int index = stand_in_index(found.stand_in);
    if (stand_in_kind(found.stand_in) == STAND_IN_MIXED)
        error_set(scan->err,
                  "index %d is translucent or blended there, and would mix with what lies below; "
                  "make it opaque, or draw the layers apart",
                  index);
    else if (stand_in_kind(found.stand_in) == STAND_IN_UNLISTED)
        error_set(scan->err,
                  "index %d lies past the end of the palette; save the image with all its colours",
                  index);
    else
        error_set(scan->err,
                  "index %d is see-through, and a GIF has just one transparent index; write a PNG",
                  index);
    return FAIL_IN(scan->err, "pixel %" PRId64 ",%" PRId64, found.place.x, found.place.y);
}

bool scene_check_indexes(const struct scene *scene, const struct encode_options *options,
                         struct error *err)
{
    enum image_format format = options->format;
    if (!scene->kept)
        return true;
    if (format != FORMAT_PNG && format != FORMAT_BMP && format != FORMAT_GIF)
        return FAIL(err, "a palette cannot be kept in %s; write a PNG, BMP or GIF",
                    image_format_get(format)->name);
    if (!scene->kept->has_special_stand_ins)
        return true;
    struct index_scan scan = {.scene = scene, .format = format, .err = err};
    size_t band_count = (size_t)ceil_divide(scene->view.size.y, PATCH_ROWS);
    bool is_sound = pipeline_run(
        &(struct pipeline){band_count, options->threads, &scan, search_band, judge_band});
    for (int i = 0; i < MAX_WORKERS; i++)
        painter_free(scan.painters[i]);
    return is_sound;
}

void stand_ins_to_colors(const struct kept_palette *kept, const uint32_t *pixels, size_t count,
                         void *out)
{
    unsigned char *bytes = out;
    for (size_t i = 0; i < count; i++) {
        uint32_t color = kept->shown[pixels[i] ? stand_in_index(pixels[i]) : kept->empty_index];
        memcpy(bytes + i * sizeof color, &color, sizeof color);
    }
}
