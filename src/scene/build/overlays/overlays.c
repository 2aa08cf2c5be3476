#include "scene/build/overlays/overlays.h"

#include "base/color.h"
#include "scene/build/layers/object_layer.h"
#include "scene/build/layers/shapes.h"
#include "scene/build/overlays/cell_marks.h"
#include "scene/build/overlays/label.h"

#include <math.h>

enum { NAME_SIZE = 12, NAME_PADDING = 3, NAME_GAP = 3 }; /* output pixels */
enum { PLATE_ALPHA = 0xe0, PLATE_SHADE = 0x90 };

/* Darkened, so that white can be read on any class's colour. */
static uint32_t plate_color(uint32_t color)
{
    return with_alpha(pixel_scale(color, PLATE_SHADE), PLATE_ALPHA);
}

/* Where something of `length` starts if it is kept between two edges, on an output pixel. */
static double keep_within(double start, double length, int64_t first, int64_t end, double pixel)
{
    start = fmax(fmin(start, (double)end - length), (double)first);
    return (double)first + floor((start - (double)first) / pixel + 0.25) * pixel;
}

static bool add_name(struct builder *builder, const struct layer_site *site,
                     const struct object *object)
{
    struct rect box = object_view_box(builder, site, object);
    struct rect picture = builder->view.area;
    struct affine unscaling = view_unscaling(&builder->view);
    int64_t reach = PIN_TOP + ceil64(2 * MAX_LABEL * fmax(unscaling.xx, unscaling.yy));
    if (!rects_overlap(rect_grown(box, 1, 1), picture) ||
        !rects_overlap(rect_grown(box, reach, reach), builder->view.window))
        return true;
    struct label label;
    if (!label_lay_out(builder, object->name, NAME_SIZE, NAME_PADDING, site->map->path, &label))
        return FAIL_IN(builder->err, "%s:%d", site->map->path, object->line);
    label.plate_color = plate_color(object_paint(builder, object, site->layer->color).color);
    struct point size = affine_apply(unscaling, label.size);
    bool has_pin = !object->gid && object->shape == SHAPE_POINT &&
                   !builder->options->selection.hide_shapes && !builder->view.projected;
    double left = ((double)(box.left + box.right) - size.x) / 2;
    double top = (double)(box.top - (has_pin ? PIN_TOP : 0)) - size.y - NAME_GAP * unscaling.yy;
    struct point corner = {keep_within(left, size.x, picture.left, picture.right, unscaling.xx),
                           keep_within(top, size.y, picture.top, picture.bottom, unscaling.yy)};
    LIST_APPEND(builder->item_overlays, label_stamp(builder, &label, corner));
    return true;
}

static bool add_names(struct builder *builder, const struct layer_site *site)
{
    for (size_t i = 0; i < site->layer->object_count; i++) {
        const struct object *object = &site->layer->objects[i];
        bool is_named = object->name[0] && layer_filter_takes_object(builder->layer_filter, site->layer, object);
        if (is_named && !add_name(builder, site, object))
            return false;
    }
    return true;
}

bool add_overlays(struct builder *builder)
{
    const struct overlays *overlays = &builder->options->overlays;
    for (size_t i = 0; i < builder->cell_overlays.count; i++)
        LIST_APPEND(builder->passes, builder->cell_overlays.items[i]);
    bool marks_cells = overlays->grid || overlays->coordinates;
    for (size_t i = 0; marks_cells && i < builder->world->map_count; i++) {
        struct layer_site site = builder_map_site(builder, i);
        if (!add_cell_marks(builder, &site))
            return false;
    }
    for (size_t i = 0; i < overlays->highlights.count; i++)
        if (!add_highlight(builder, overlays->highlights.items[i]))
            return false;
    if (overlays->names && !for_each_drawn_layer(builder, add_names))
        return false;
    builder_add_view_pass(builder, builder_item_pass(builder, builder->item_overlays));
    builder->item_overlays = (stamp_list){0};
    return true;
}
