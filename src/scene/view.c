#include "scene/view.h"

struct position view_zoom(const struct view *view)
{
    return (struct position){ceil_divide(view->scale_x.numerator, view->scale_x.denominator),
                             ceil_divide(view->scale_y.numerator, view->scale_y.denominator)};
}

struct affine view_to_flat(const struct view *view)
{
    struct affine to_flat;
    affine_invert(view->projection, &to_flat);
    return to_flat;
}

struct affine view_unscaling(const struct view *view)
{
    struct ratio x = view->scale_x, y = view->scale_y;
    return affine_scale((double)x.denominator / (double)x.numerator,
                        (double)y.denominator / (double)y.numerator);
}

/* These are a view's members along one axis. The window runs from `first` up to `end`. */
struct axis {
    int64_t anchor, skipped, first, end;
};

/* The anchor moves only by whole periods of the scale, so the pixels keep their places. */
static struct axis narrow_axis(int64_t anchor, int64_t start, int64_t length, struct ratio scale)
{
    int64_t periods = floor_divide(start, scale.numerator);
    struct axis axis = {.anchor = anchor + periods * scale.denominator,
                        .skipped = start - periods * scale.numerator};
    axis.first = axis.anchor + axis.skipped * scale.denominator / scale.numerator;
    axis.end =
        axis.anchor + ceil_divide((axis.skipped + length) * scale.denominator, scale.numerator);
    return axis;
}

void view_narrow(struct view *view, struct rect part)
{
    view->size = rect_size(part);
    struct axis x =
        narrow_axis(view->anchor.x, view->skipped.x + part.left, view->size.x, view->scale_x);
    struct axis y =
        narrow_axis(view->anchor.y, view->skipped.y + part.top, view->size.y, view->scale_y);
    view->anchor = (struct position){x.anchor, y.anchor};
    view->skipped = (struct position){x.skipped, y.skipped};
    view->window = (struct rect){x.first, y.first, x.end, y.end};
    struct affine shift = affine_shift((double)-part.left, (double)-part.top);
    view->to_output = affine_then(view->to_output, shift);
    view->world_to_output = affine_then(view->world_to_output, shift);
}

void view_explain_size(const struct view *view, struct error *err)
{
    if (rect_contains(view->window, view->area))
        canvas_ends_explain(&view->ends, err);
}
