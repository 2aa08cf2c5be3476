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

void view_explain_size(const struct view *view, struct error *err)
{
    if (rect_contains(view->window, view->area))
        canvas_ends_explain(&view->ends, err);
}
