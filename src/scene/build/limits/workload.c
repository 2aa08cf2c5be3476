/* Estimates the work of drawing a scene, and refuses what is out of all proportion to its cells and
 * its output: such as a vast shape that is shrunk, or a huge tile in every cell.
 *
 * A rough estimate errs on the high side and takes no time. Only if that is too high are the cells
 * and segments looked at. Both use doubles, since the products pass 64 bits. */
#include "scene/build/steps.h"

#include "base/stated_limits.h"

#include <math.h>
#include <stdlib.h>

/* A patch, which is what is drawn at once, has about this side, and rows of at most this length. */
enum { PATCH_SIDE = 180, PATCH_ROW = 2048 };
enum { SPAN_PIXELS_IN_STEP = 8 };
/* Each of these takes that many steps. A step is the copying of one pixel. */
enum {
    WARPED_PIXEL = 4,
    BLENDED_PIXEL = 8,
    PASSED_OVER = 8, /* a pass, cell or segment that a patch looks at */
    STAMP_START = 16,
    EDGE_PIXEL = 32,
    FILLED_EDGE_ROW = 256,
};

struct estimate {
    bool is_detailed;   /* Cells and segments are looked at one by one. */
    struct rect window; /* This shows, in the pixels of the pass that is being counted. */
    double share;       /* The filter needs this fraction of the pixels. */
    double steps;
    double sorted_cells; /* At most this many cells are sorted for one patch. */
    double touched;      /* This many working pixels cannot be skipped as blank. */
    /* These describe the costliest pass so far. */
    double max_steps;
    const struct stamp_source *culprit;
};

static struct point size_of(struct rect r)
{
    return rect_is_empty(r) ? (struct point){0, 0} : point_of(rect_size(r));
}

static double area_of(struct point size)
{
    return size.x * size.y;
}

static struct point at_most(struct point size, struct point limit)
{
    return (struct point){size.x < limit.x ? size.x : limit.x, size.y < limit.y ? size.y : limit.y};
}

/* Returns the area of the patches that something of `size` touches, on average. */
static double padded_area(struct point size)
{
    return (size.x + PATCH_SIDE) * (size.y + PATCH_SIDE);
}

static double patches_in(double area)
{
    return area / (PATCH_SIDE * PATCH_SIDE);
}

/* Returns how far the segments run along each axis, if each counts for at most `size`. */
static struct point outline_travel(const struct estimate *estimate, const struct stamp *stamp,
                                   struct point size)
{
    const struct outline *outline = stamp->outline;
    if (!estimate->is_detailed)
        return (struct point){size.x * (double)outline->count, size.y * (double)outline->count};
    struct point travel = {0, 0};
    for (size_t i = 0; i < outline->count; i++) {
        struct segment segment = stamp_segment(stamp, i);
        travel.x += fmin(fabs(segment.to.x - segment.from.x), size.x);
        travel.y += fmin(fabs(segment.to.y - segment.from.y), size.y);
    }
    return travel;
}

/* Pixels are worked out only along the edges. Each segment of a stroke also marks a span that is as
 * wide as the pen. */
static double outline_steps(const struct estimate *estimate, const struct stamp *stamp,
                            struct point size)
{
    struct point travel = outline_travel(estimate, stamp, size);
    if (stamp->kind != STAMP_STROKE)
        return travel.y * FILLED_EDGE_ROW + area_of(size);
    struct point pen = at_most((struct point){2 * stamp->radius.x, 2 * stamp->radius.y}, size);
    double length = travel.x + travel.y + (double)stamp->outline->count * pen.y;
    return length * (EDGE_PIXEL + fmax(pen.x, pen.y) / SPAN_PIXELS_IN_STEP);
}

static int steps_per_sprite_pixel(const struct stamp *stamp)
{
    if (stamp->mode != BLEND_NORMAL)
        return BLENDED_PIXEL;
    return stamp->kind == STAMP_WARP ? WARPED_PIXEL : 1;
}

/* Returns the steps for one use of the stamp, of which no more than `room` shows. */
static double stamp_steps(const struct estimate *estimate, const struct stamp *stamp,
                          struct point room)
{
    struct point size = at_most(size_of(stamp->box), room);
    if (area_of(size) == 0)
        return 0;
    double steps = STAMP_START * patches_in(padded_area(size));
    if (stamp->kind == STAMP_GROUP) {
        steps *= (double)stamp->part_count;
        for (size_t i = 0; i < stamp->part_count; i++)
            steps += stamp_steps(estimate, &stamp->parts[i], room);
    } else if (stamp->sprite) {
        steps += area_of(size) * steps_per_sprite_pixel(stamp);
    } else {
        steps += patches_in(padded_area(size)) * (double)stamp->outline->count * PASSED_OVER;
        steps += outline_steps(estimate, stamp, size);
    }
    return steps;
}

static void count_item(struct estimate *estimate, const struct stamp *stamp)
{
    struct point shown = size_of(rect_intersection(stamp->reach, estimate->window));
    estimate->steps += estimate->share * stamp_steps(estimate, stamp, shown);
    estimate->touched += area_of(shown) > 0 ? padded_area(shown) : 0;
}

/* The index pays only if a small part of the pass shows. */
static void count_items(struct estimate *estimate, const struct pass *pass, struct point shown)
{
    if (4 * area_of(shown) > area_of(size_of(pass->bounds))) {
        for (size_t i = 0; i < pass->stamp_count; i++)
            count_item(estimate, &pass->stamps[i]);
        return;
    }
    uint32_t *found = allocate_unset(pass->stamp_count, sizeof *found);
    size_t count = rect_index_search(pass->index, estimate->window, found);
    for (size_t i = 0; i < count; i++)
        count_item(estimate, &pass->stamps[found[i]]);
    free(found);
}

static void count_image(struct estimate *estimate, const struct pass *pass, struct point shown)
{
    const struct stamp *stamp = pass->stamps;
    double copies = 1;
    if (pass->repeat_x)
        copies *= shown.x / (double)(stamp->sprite->width * pass->zoom.x) + 1;
    if (pass->repeat_y)
        copies *= shown.y / (double)(stamp->sprite->height * pass->zoom.y) + 1;
    estimate->steps += estimate->share * copies * stamp_steps(estimate, stamp, shown);
    estimate->touched += area_of(shown);
}

/* Returns how many of `cells` are looked at to draw an area of `size`, wherever that is. */
static double cells_looked_at(const struct pass *pass, struct rect cells, struct point size)
{
    struct point reach = size_of(pass->reach);
    const double longest = 0x1p40;
    struct rect anchors = {0, 0, ceil64(fmin((size.x + reach.x) / (double)pass->zoom.x, longest)),
                           ceil64(fmin((size.y + reach.y) / (double)pass->zoom.y, longest))};
    struct rect found = rect_grown(grid_cells_anchored_in(&pass->grid, anchors), 1, 1);
    return area_of(at_most(size_of(found), size_of(cells)));
}

static double steps_for_all_cells(const struct estimate *estimate, const struct pass *pass,
                                  struct point shown)
{
    size_t *uses = cells_count_uses(pass->cells);
    double steps = 0;
    for (size_t code = 1; code < pass->stamp_count; code++)
        steps += (double)uses[code] * stamp_steps(estimate, &pass->stamps[code], shown);
    free(uses);
    return steps;
}

/* Far-apart blocks of cells leave most of their bounds blank. */
static double area_of_blocks(const struct pass *pass)
{
    struct rect block =
        grid_pixel_rect(&pass->grid, rect_at(0, 0, CELL_BLOCK_SIDE, CELL_BLOCK_SIDE));
    struct point size = size_of(rect_magnified(block, pass->zoom));
    struct point reach = size_of(pass->reach);
    return (double)pass->cells->blocks.count *
           padded_area((struct point){size.x + reach.x, size.y + reach.y});
}

/* Counts a pass of cells or a lattice. Returns how many cells may reach one patch. */
static double count_cells(struct estimate *estimate, const struct pass *pass, struct point shown)
{
    const struct cells *cells = pass->cells;
    struct rect bounds = cells ? cells->bounds : pass->lattice.cells;
    double stored = cells ? (double)cells->codes.count : area_of(size_of(bounds));
    double touched = padded_area(shown);
    if (cells && cells->sparse)
        touched = fmin(touched, area_of_blocks(pass));
    double each_patch = cells_looked_at(pass, bounds, (struct point){PATCH_SIDE, PATCH_SIDE});
    estimate->touched += touched;
    double patches = fmin(patches_in(touched), estimate->share * touched / PATCH_ROW);
    estimate->steps += patches * each_patch * PASSED_OVER;

    double costliest = 0;
    for (size_t i = 0; i < pass->stamp_count; i++)
        costliest = fmax(costliest, stamp_steps(estimate, &pass->stamps[i], shown));
    double steps = costliest * fmin(stored, cells_looked_at(pass, bounds, shown));
    if (!cells)
        steps /= (double)pass->lattice.stride.x * (double)pass->lattice.stride.y;
    else if (estimate->is_detailed)
        steps = fmin(steps, steps_for_all_cells(estimate, pass, shown));
    estimate->steps += estimate->share * steps;
    return fmin(stored, each_patch);
}

static const struct stamp_source *source_of(const struct pass *pass)
{
    for (size_t i = 0; i < pass->stamp_count; i++)
        if (pass->stamps[i].source)
            return pass->stamps[i].source;
    return NULL;
}

static void count_pass(struct estimate *estimate, const struct pass *whole, struct rect window)
{
    size_t count;
    const struct pass *parts = pass_parts(whole, &count);
    estimate->window = rect_magnified(window, whole->zoom);
    double sorted_cells = 0;
    for (const struct pass *pass = parts; pass < parts + count; pass++) {
        struct point shown = size_of(rect_intersection(pass->bounds, estimate->window));
        if (area_of(shown) == 0)
            continue;
        double before = estimate->steps;
        if (pass->kind == PASS_ITEMS)
            count_items(estimate, pass, shown);
        else if (pass->kind == PASS_IMAGE)
            count_image(estimate, pass, shown);
        else
            sorted_cells += count_cells(estimate, pass, shown);
        if (estimate->steps - before > estimate->max_steps) {
            estimate->max_steps = estimate->steps - before;
            estimate->culprit = source_of(pass);
        }
    }
    if (whole->kind == PASS_SORTED)
        estimate->sorted_cells = fmax(estimate->sorted_cells, sorted_cells);
}

/* Returns the part of the flat picture that shows. */
static struct rect flat_window(const struct scene *scene)
{
    struct affine to_flat = view_to_flat(&scene->view);
    return rect_intersection(rect_transformed(scene->view.window, to_flat), scene->view.flat_area);
}

/* The nearest filter draws only round the pixels that it picks. */
static double share_drawn(const struct scene *scene)
{
    if (scene->filter != FILTER_NEAREST)
        return 1;
    return fmin(1, PATCH_ROW * scene->view.to_output.xx) * fmin(1, 3 * scene->view.to_output.yy);
}

static struct estimate estimate_work(const struct scene *scene, bool is_detailed)
{
    struct estimate estimate = {.is_detailed = is_detailed, .share = share_drawn(scene)};
    struct rect flat = flat_window(scene);
    struct rect view = rect_intersection(scene->view.window, scene->view.area);
    for (size_t i = 0; i < scene->pass_count; i++)
        count_pass(&estimate, &scene->passes[i], flat);
    for (size_t i = 0; i < scene->view_pass_count; i++)
        count_pass(&estimate, &scene->view_passes[i], view);
    double touched = fmin(estimate.touched, area_of(size_of(rect_magnified(view, scene->zoom))));
    double pass_count = (double)(scene->pass_count + scene->view_pass_count);
    estimate.steps += estimate.share * (touched + patches_in(touched) * pass_count * PASSED_OVER);
    return estimate;
}

/* Returns what the pass's objects or image add to the limit. */
static double steps_for_items(const struct pass *pass)
{
    double steps = pass->cells ? 0 : STEPS_PER_ITEM * (double)pass->stamp_count;
    for (size_t i = 0; i < pass->member_count; i++)
        steps += steps_for_items(&pass->members[i]);
    return steps;
}

/* Returns what the pass's cells add to the limit. */
static double steps_for_cells(const struct pass *pass)
{
    double steps = 0;
    if (pass->cells) {
        double cell_area = (double)(pass->grid.tile_width * pass->grid.tile_height);
        double each = fmin(STEPS_PER_CELL_PIXEL * cell_area, MAX_STEPS_PER_CELL);
        steps = (double)pass->cells->codes.count * each;
    }
    for (size_t i = 0; i < pass->member_count; i++)
        steps += steps_for_cells(&pass->members[i]);
    return steps;
}

static double allowed_steps(const struct scene *scene)
{
    double steps = STEPS_PER_OUTPUT_PIXEL * (double)scene->view.size.x * (double)scene->view.size.y;
    double item_steps = 0;
    for (size_t i = 0; i < scene->view_pass_count; i++)
        item_steps += steps_for_items(&scene->view_passes[i]);
    for (size_t i = 0; i < scene->pass_count; i++) {
        item_steps += steps_for_items(&scene->passes[i]);
        steps += steps_for_cells(&scene->passes[i]);
    }
    return steps + fmin(FREE_STEPS + item_steps, MAX_STEPS_WITH_ITEMS);
}

bool check_workload(const struct scene *scene, const char *path, struct error *err)
{
    double allowed = allowed_steps(scene);
    struct estimate estimate = estimate_work(scene, false);
    if (estimate.sorted_cells > MAX_SORTED_CELLS)
        return FAIL(err, "%s: %s has a limit of %d cells that reach one place", path,
                    setting_name(SETTING_DEPTH_SORT), MAX_SORTED_CELLS);
    if (estimate.steps > allowed)
        estimate = estimate_work(scene, true);
    if (estimate.steps <= allowed)
        return true;
    error_set(err,
              "%s: drawing would take about %.2g steps, past the limit of %.2g for this picture",
              path, estimate.steps, allowed);
    const struct stamp_source *culprit = estimate.culprit;
    if (culprit && culprit->layer)
        error_append(err, "; layer '%s' (%s:%d) takes the most", culprit->layer->name,
                     culprit->map->path, culprit->layer->line);
    error_classify(err, ERROR_TOO_MUCH_WORK);
    return false;
}
