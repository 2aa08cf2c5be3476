/* Makes the overlays that mark cells: borders, coordinates and highlights. */
#include "scene/build/steps.h"

#include "base/color.h"
#include "scene/build/named_cells.h"
#include "scene/build/overlays/label.h"
#include "scene/build/view/canvas.h"

#include <inttypes.h>
#include <math.h>
#include <stdio.h>

/* These are in output pixels. */
enum { SMALLEST_MARKED_CELL = 4, SMALLEST_DIGITS = 9, MAX_DIGITS = 14, LABEL_GAP = 2 };
enum { CHARACTER_COUNT = sizeof COORDINATE_CHARACTERS - 1 };

#define DIGIT_WIDTH 0.68 /* A digit is about this fraction of the font's size wide. */
#define BORDER_SHADE rgba(0, 0, 0, 0x70)
#define BORDER_LIGHT rgba(0xff, 0xff, 0xff, 0x48)
#define HIGHLIGHT_COLOR rgba(0xff, 0xe0, 0x20, 0xff)

/* This is a cell's shape in the output, in pixels from its anchor. */
struct seen_cell {
    struct point corners[MAX_CELL_CORNERS];
    size_t count;
    struct point middle, size;
};

static struct seen_cell see_cell(const struct builder *builder, const struct grid *grid)
{
    struct affine to_output = affine_without_shift(builder->view.world_to_output);
    struct seen_cell cell = {0};
    cell.count = grid_cell_corners(grid, cell.corners);
    for (size_t i = 0; i < cell.count; i++)
        cell.corners[i] = affine_apply(to_output, cell.corners[i]);
    struct point opposite = cell.corners[cell.count / 2];
    cell.middle =
        (struct point){(cell.corners[0].x + opposite.x) / 2, (cell.corners[0].y + opposite.y) / 2};
    for (size_t i = 0; i < cell.count; i++)
        cell.size = (struct point){fmax(cell.size.x, 2 * fabs(cell.corners[i].x - cell.middle.x)),
                                   fmax(cell.size.y, 2 * fabs(cell.corners[i].y - cell.middle.y))};
    return cell;
}

static struct affine map_to_view(const struct builder *builder, const struct layer_place *place)
{
    return affine_then(affine_shift((double)place->origin.x, (double)place->origin.y),
                       builder->view.projection);
}

static struct pass lattice_pass(struct builder *builder, const struct layer_place *place,
                                size_t stamp_count)
{
    return (struct pass){
        .kind = PASS_LATTICE,
        .stamps = arena_allocate(builder->arena, stamp_count, sizeof(struct stamp)),
        .stamp_count = stamp_count,
        .grid = place->grid,
        .lattice = {.cells = cells_on_canvas(place->map),
                    .stride = {1, 1},
                    .placement = map_to_view(builder, place)},
    };
}

static struct stamp stroke(const struct outline *outline, struct affine transform, uint32_t color,
                           double radius)
{
    return (struct stamp){.kind = STAMP_STROKE,
                          .pixel = premultiply(color),
                          .outline = outline,
                          .radius = {radius, radius},
                          .transform = transform};
}

/* Each cell has a dark line just inside its upper edges and a light one inside the others. So a
 * border is two pixels wide, and shows on any colour. */
static void add_borders(struct builder *builder, const struct layer_place *place,
                        const struct seen_cell *cell)
{
    const double radius = 0.5;
    struct pen light = {0}, dark = {0};
    for (size_t i = 0; i < cell->count; i++) {
        struct point from = cell->corners[i], to = cell->corners[(i + 1) % cell->count];
        struct point along = {to.x - from.x, to.y - from.y};
        double length = sqrt(along.x * along.x + along.y * along.y);
        if (length == 0)
            continue;
        along = (struct point){along.x * radius / length, along.y * radius / length};
        struct point in = {-along.y, along.x};
        if (in.x * (cell->middle.x - from.x) + in.y * (cell->middle.y - from.y) < 0)
            in = (struct point){-in.x, -in.y};
        bool is_upper_edge = in.y > 0 || (in.y == 0 && in.x > 0);
        struct pen *pen = is_upper_edge ? &dark : &light;
        pen_move(pen, (struct point){from.x + in.x + along.x, from.y + in.y + along.y});
        pen_line(pen, (struct point){to.x + in.x - along.x, to.y + in.y - along.y});
    }
    struct arena *arena = builder->arena;
    struct affine unscaling = view_unscaling(&builder->view);
    stamp_list lines = {0};
    LIST_APPEND(lines, stroke(pen_finish(&light, arena), unscaling, BORDER_LIGHT, radius));
    LIST_APPEND(lines, stroke(pen_finish(&dark, arena), unscaling, BORDER_SHADE, radius));
    struct pass pass = lattice_pass(builder, place, 1);
    pass.stamps[0] = stamp_of_group(arena, lines);
    builder_add_view_pass(builder, pass);
}

/* Returns the most characters that a number from `first` to `last` takes. */
static int longest_number(int64_t first, int64_t last)
{
    int first_length = snprintf(NULL, 0, "%" PRId64, first);
    int last_length = snprintf(NULL, 0, "%" PRId64, last);
    return (int)max64(first_length, last_length);
}

/* The round numbers are 1, 2, 5, 10, 20 and so on. */
static int64_t next_round_number(int64_t number)
{
    int64_t power = 1;
    while (power * 10 <= number)
        power *= 10;
    return number == 2 * power ? 5 * power : 2 * number;
}

static bool labels_collide(const struct builder *builder, const struct grid *grid,
                           struct position step, struct point size)
{
    struct affine to_output = builder->view.world_to_output;
    struct point a = affine_apply(to_output, grid_cell_middle(grid, (struct point){0, 0}));
    struct point b = affine_apply(to_output, grid_cell_middle(grid, point_of(step)));
    return fabs(a.x - b.x) < size.x && fabs(a.y - b.y) < size.y;
}

/* Returns the smallest round steps at which labels of `size` keep apart. */
static struct position choose_stride(const struct builder *builder, const struct grid *grid,
                                     struct point size)
{
    struct position stride = {1, 1};
    for (int tries = 0; tries < 16; tries++) {
        bool slantwise =
            labels_collide(builder, grid, stride, size) ||
            labels_collide(builder, grid, (struct position){stride.x, -stride.y}, size);
        if (labels_collide(builder, grid, (struct position){stride.x, 0}, size) ||
            labels_collide(builder, grid, (struct position){2 * stride.x, 0}, size))
            stride.x = next_round_number(stride.x);
        else if (labels_collide(builder, grid, (struct position){0, stride.y}, size) ||
                 labels_collide(builder, grid, (struct position){0, 2 * stride.y}, size))
            stride.y = next_round_number(stride.y);
        else if (slantwise)
            stride = (struct position){next_round_number(stride.x), next_round_number(stride.y)};
        else
            break;
    }
    return stride;
}

static bool add_coordinates(struct builder *builder, const struct layer_place *place,
                            const struct seen_cell *cell)
{
    struct pass pass = lattice_pass(builder, place, CHARACTER_COUNT);
    struct rect cells = pass.lattice.cells;
    int digits =
        longest_number(cells.left, cells.right - 1) + longest_number(cells.top, cells.bottom - 1);
    int64_t font_size =
        clamp64(floor64(cell->size.x / 2 / (digits * DIGIT_WIDTH)), SMALLEST_DIGITS, MAX_DIGITS);
    /* Plates must meet exactly, so they are measured in working pixels. */
    struct affine unscaling = view_unscaling(&builder->view);
    struct point zoom = point_of(view_zoom(&builder->view));
    struct point pixel = {unscaling.xx * zoom.x, unscaling.yy * zoom.y};
    int64_t *advances = arena_allocate(builder->arena, CHARACTER_COUNT, sizeof *advances);
    int64_t widest = 0;
    double height = 0;
    for (size_t i = 0; i < CHARACTER_COUNT; i++) {
        const char character[] = {COORDINATE_CHARACTERS[i], 0};
        struct label label;
        if (!label_lay_out(builder, character, font_size, 0, place->map->path, &label))
            return false;
        advances[i] = ceil64(label.size.x * pixel.x);
        widest = max64(widest, advances[i]);
        label.size.x = (double)advances[i] / pixel.x;
        height = label.size.y;
        struct point corner = {round(cell->middle.x * pixel.x) / zoom.x,
                               round((cell->middle.y - height / 2) * pixel.y) / zoom.y};
        pass.stamps[i] = label_stamp(builder, &label, corner);
    }
    pass.lattice.advances = advances;
    pass.lattice.longest_label = digits * widest + advances[CHARACTER_COUNT - 1];
    struct point room = {(double)pass.lattice.longest_label / pixel.x + LABEL_GAP,
                         height + LABEL_GAP};
    pass.lattice.stride = choose_stride(builder, &place->grid, room);
    builder_add_view_pass(builder, pass);
    return true;
}

bool add_cell_marks(struct builder *builder, const struct layer_place *place)
{
    const struct overlays *overlays = &builder->options->overlays;
    struct seen_cell cell = see_cell(builder, &place->grid);
    if (fmin(cell.size.x, cell.size.y) < SMALLEST_MARKED_CELL) {
        warn(builder->options->warnings,
             "%s: cells are under %d pixels at this scale, too small for a grid or coordinates",
             place->map->path, SMALLEST_MARKED_CELL);
        return true;
    }
    if (overlays->grid)
        add_borders(builder, place, &cell);
    if (overlays->coordinates)
        return add_coordinates(builder, place, &cell);
    return true;
}

bool add_highlight(struct builder *builder, struct position cell)
{
    if (!check_named_cell(builder, SETTING_HIGHLIGHT, point_of(cell)))
        return false;
    struct layer_place first = builder_map_place(builder, 0);
    struct point corners[MAX_CELL_CORNERS];
    size_t count = grid_cell_corners(&first.grid, corners);
    struct pen pen = {0};
    pen_move(&pen, corners[0]);
    for (size_t i = 1; i < count; i++)
        pen_line(&pen, corners[i]);
    pen_close(&pen);
    struct position halves = grid_anchor(&first.grid, cell.x, cell.y);
    struct affine placement = affine_then(affine_shift((double)halves.x / 2, (double)halves.y / 2),
                                          map_to_view(builder, &first));
    LIST_APPEND(builder->item_overlays,
                stroke(pen_finish(&pen, builder->arena), placement, HIGHLIGHT_COLOR, 1));
    return true;
}
