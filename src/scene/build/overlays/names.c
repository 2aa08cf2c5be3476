/* Labels objects with their names. */
#include "scene/build/steps.h"

#include "base/color.h"
#include "base/dictionary.h"
#include "scene/build/layers/object_layer.h"
#include "scene/build/layers/shapes.h"
#include "scene/build/overlays/label.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

/* These are in output pixels. */
enum { NAME_SIZE = 12, NAME_PADDING = 3, NAME_GAP = 3, BUCKET_WIDTH = 128, BUCKET_HEIGHT = 32 };
enum { PLATE_ALPHA = 0xe0, PLATE_SHADE = 0x90 };

/* Boxes are in output pixels from the corner of the view's area. */
struct name {
    const struct layer_place *place;
    const struct object *object;
    struct rect box;
    bool is_placed;
};

typedef LIST(struct rect) box_list;

struct name_placement {
    struct builder *builder;
    struct point pixel; /* This is the size of an output pixel in the view. */
    struct arena scratch;
    LIST(struct name) names;
    struct dictionary *sizes;   /* This gives the size of each text's label. */
    struct dictionary *buckets; /* This gives the placed boxes that touch each square of a grid. */
};

/* The plate is darkened, so that white can be read on any class's colour. */
static uint32_t plate_color(uint32_t color)
{
    return with_alpha(pixel_scale(color, PLATE_SHADE), PLATE_ALPHA);
}

static bool lay_out(struct builder *builder, const struct name *name, struct label *label)
{
    const char *path = name->place->map->path;
    if (!label_lay_out(builder, name->object->name, NAME_SIZE, NAME_PADDING, path, label))
        return FAIL_IN(builder->err, "%s:%d", path, name->object->line);
    return true;
}

/* Returns NULL on failure. */
static const struct point *measure(struct name_placement *placement, const struct name *name)
{
    const char *text = name->object->name;
    void **size = dictionary_slot(placement->sizes, text, strnlen(text, MAX_LABEL_TEXT));
    if (*size)
        return *size;
    struct label label;
    if (!lay_out(placement->builder, name, &label))
        return NULL;
    free(label.marks.items);
    *size = arena_copy(&placement->scratch, &label.size, 1, sizeof label.size);
    return *size;
}

/* Returns the output pixel at which something of `length` starts if it is kept between two edges.
 */
static int64_t keep_within(double start, double length, int64_t first, int64_t end, double pixel)
{
    start = fmax(fmin(start, (double)end - length), (double)first);
    return floor64((start - (double)first) / pixel + 0.25);
}

/* Returns the box of a label of `size` at `corner` of the view, moved in from the edges if need be.
 */
static struct rect box_in_picture(const struct name_placement *placement, struct point corner,
                                  struct point size)
{
    struct rect area = placement->builder->view.area;
    struct point pixel = placement->pixel;
    return rect_at(keep_within(corner.x, size.x * pixel.x, area.left, area.right, pixel.x),
                   keep_within(corner.y, size.y * pixel.y, area.top, area.bottom, pixel.y),
                   (int64_t)size.x, (int64_t)size.y);
}

static struct point corner_in_view(const struct name_placement *placement, int64_t x, int64_t y)
{
    struct rect area = placement->builder->view.area;
    return (struct point){(double)area.left + (double)x * placement->pixel.x,
                          (double)area.top + (double)y * placement->pixel.y};
}

/* A label's own place is over the middle of its object. */
static bool list_name(struct name_placement *placement, const struct layer_place *place,
                      const struct object *object)
{
    struct builder *builder = placement->builder;
    struct rect box = object_view_box(builder, place, object);
    if (!rects_overlap(rect_grown(box, 1, 1), builder->view.area))
        return true;
    struct name name = {.place = place, .object = object};
    const struct point *size = measure(placement, &name);
    if (!size)
        return false;
    struct point pixel = placement->pixel;
    bool has_pin = !object->gid && object->shape == SHAPE_POINT &&
                   !builder->options->selection.hide_shapes && !builder->view.projected;
    double left = ((double)(box.left + box.right) - size->x * pixel.x) / 2;
    double top =
        (double)(box.top - (has_pin ? PIN_TOP : 0)) - size->y * pixel.y - NAME_GAP * pixel.y;
    name.box = box_in_picture(placement, (struct point){left, top}, *size);
    LIST_APPEND(placement->names, name);
    return true;
}

static bool list_names(struct name_placement *placement, const struct layer_place *place)
{
    const struct builder *builder = placement->builder;
    const struct layer_place *kept_place = arena_copy(&placement->scratch, place, 1, sizeof *place);
    for (size_t i = 0; i < place->layer->object_count; i++) {
        const struct object *object = &place->layer->objects[i];
        bool is_named = object->name[0] &&
                        layer_filter_takes_object(builder->layer_filter, place->layer, object);
        if (is_named && !list_name(placement, kept_place, object))
            return false;
    }
    return true;
}

static struct rect buckets_of(struct rect box)
{
    return rect_in_steps(box, (struct position){BUCKET_WIDTH, BUCKET_HEIGHT});
}

static box_list *bucket_at(struct name_placement *placement, int64_t x, int64_t y)
{
    struct position key = {x, y};
    return dictionary_record(placement->buckets, &key, sizeof key, sizeof(box_list));
}

static bool is_free(struct name_placement *placement, struct rect box)
{
    struct rect buckets = buckets_of(box);
    for (int64_t y = buckets.top; y < buckets.bottom; y++) {
        for (int64_t x = buckets.left; x < buckets.right; x++) {
            const box_list *taken = bucket_at(placement, x, y);
            for (size_t i = 0; i < taken->count; i++)
                if (rects_overlap(taken->items[i], box))
                    return false;
        }
    }
    return true;
}

static void place_if_free(struct name_placement *placement, struct name *name, struct rect box)
{
    if (!is_free(placement, box))
        return;
    name->box = box;
    name->is_placed = true;
    struct rect buckets = buckets_of(box);
    for (int64_t y = buckets.top; y < buckets.bottom; y++) {
        for (int64_t x = buckets.left; x < buckets.right; x++) {
            box_list *taken = bucket_at(placement, x, y);
            ARENA_APPEND(&placement->scratch, *taken, box);
        }
    }
}

/* A label stays so near that it still seems to belong to its object, or else is left out. */
static void move_aside(struct name_placement *placement, struct name *name)
{
    /* These are in halves of the label's width and in lines, the best first. */
    static const struct position steps[] = {{0, -1}, {0, 1},  {1, 0}, {-1, 0}, {1, -1}, {-1, -1},
                                            {1, 1},  {-1, 1}, {0, 2}, {0, -2}, {1, 2},  {-1, 2}};
    struct rect home = name->box;
    int64_t width = rect_width(home), height = rect_height(home);
    for (size_t i = 0; i < COUNT_OF(steps) && !name->is_placed; i++) {
        struct point corner = corner_in_view(placement, home.left + steps[i].x * (width / 2 + 1),
                                             home.top + steps[i].y * (height + 1));
        struct point size = point_of(rect_size(home));
        place_if_free(placement, name, box_in_picture(placement, corner, size));
    }
}

/* Every label tries its own place before any moves, so one that touches no other stays there. */
static void place_names(struct name_placement *placement)
{
    struct name *names = placement->names.items;
    for (size_t i = 0; i < placement->names.count; i++)
        place_if_free(placement, &names[i], names[i].box);
    for (size_t i = 0; i < placement->names.count; i++)
        move_aside(placement, &names[i]);
}

static bool add_label(const struct name_placement *placement, const struct name *name)
{
    struct builder *builder = placement->builder;
    struct point corners[] = {corner_in_view(placement, name->box.left, name->box.top),
                              corner_in_view(placement, name->box.right, name->box.bottom)};
    struct rect box = rect_around(corners, COUNT_OF(corners), affine_identity());
    /* Glyphs may reach past their plate, and an output pixel past the window. */
    int64_t reach = ceil64(MAX_LABEL * fmax(placement->pixel.x, placement->pixel.y));
    /* The scene of one of many objects is moved to the others, so it needs every label. */
    bool may_move = builder->options->framing.crop_match;
    if (!may_move && !rects_overlap(rect_grown(box, reach, reach), builder->view.window))
        return true;
    struct label label;
    if (!lay_out(builder, name, &label))
        return false;
    uint32_t color = object_paint(builder, name->object, name->place->layer->color).color;
    label.plate_color = plate_color(color);
    LIST_APPEND(builder->item_overlays, label_stamp(builder, &label, corners[0]));
    return true;
}

bool add_names(struct builder *builder)
{
    struct affine unscaling = view_unscaling(&builder->view);
    struct name_placement placement = {.builder = builder, .pixel = {unscaling.xx, unscaling.yy}};
    placement.sizes = dictionary_new(&placement.scratch);
    placement.buckets = dictionary_new(&placement.scratch);
    bool added = true;
    struct layer_place place = {0};
    while (added && builder_next_drawn_layer(builder, &place))
        added = list_names(&placement, &place);
    place_names(&placement);
    for (size_t i = 0; added && i < placement.names.count; i++)
        if (placement.names.items[i].is_placed)
            added = add_label(&placement, &placement.names.items[i]);
    free(placement.names.items);
    arena_free(&placement.scratch);
    return added;
}
