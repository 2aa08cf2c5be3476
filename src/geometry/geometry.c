#include "geometry/geometry.h"

#include <math.h>

struct rect rect_union(struct rect a, struct rect b)
{
    if (rect_is_empty(a) || rect_is_empty(b))
        return rect_is_empty(a) ? b : a;
    return (struct rect){min64(a.left, b.left), min64(a.top, b.top), max64(a.right, b.right),
                         max64(a.bottom, b.bottom)};
}

struct rect rect_in_steps(struct rect r, struct position step)
{
    return (struct rect){floor_divide(r.left, step.x), floor_divide(r.top, step.y),
                         ceil_divide(r.right, step.x), ceil_divide(r.bottom, step.y)};
}

void rect_halve(struct rect r, bool across_width, struct rect halves[2])
{
    halves[0] = r;
    halves[1] = r;
    if (rect_height(r) == 1 || (across_width && rect_width(r) > 1)) {
        halves[0].right = r.left + rect_width(r) / 2;
        halves[1].left = halves[0].right;
    } else {
        halves[0].bottom = r.top + rect_height(r) / 2;
        halves[1].top = halves[0].bottom;
    }
}

struct rect rect_around(const struct point *points, size_t count, struct affine transform)
{
    struct point low = affine_apply(transform, points[0]), high = low;
    for (size_t i = 1; i < count; i++) {
        struct point p = affine_apply(transform, points[i]);
        low = (struct point){p.x < low.x ? p.x : low.x, p.y < low.y ? p.y : low.y};
        high = (struct point){p.x > high.x ? p.x : high.x, p.y > high.y ? p.y : high.y};
    }
    return (struct rect){floor64(low.x), floor64(low.y), ceil64(high.x), ceil64(high.y)};
}

struct rect rect_around_box(struct point low, struct point high, struct affine transform)
{
    struct point corners[] = {low, {high.x, low.y}, high, {low.x, high.y}};
    return rect_around(corners, 4, transform);
}

struct rect rect_transformed(struct rect r, struct affine transform)
{
    struct point low = {(double)r.left, (double)r.top};
    struct point high = {(double)r.right, (double)r.bottom};
    return rect_around_box(low, high, transform);
}

struct ratio ratio_of(int64_t numerator, int64_t denominator)
{
    int64_t divisor = numerator;
    for (int64_t rest = denominator; rest;) {
        int64_t next = divisor % rest;
        divisor = rest;
        rest = next;
    }
    return (struct ratio){numerator / divisor, denominator / divisor};
}

/* Expands `value` as a continued fraction, and takes the last convergent whose terms fit. */
struct ratio ratio_near(double value)
{
    const int64_t limit = 1 << 22;
    struct ratio before = {0, 1}, best = {1, 0};
    for (double rest = value;;) {
        int64_t term = min64(floor64(rest), 2 * limit);
        struct ratio next = {term * best.numerator + before.numerator,
                             term * best.denominator + before.denominator};
        if (next.numerator > limit || next.denominator > limit)
            return best;
        before = best;
        best = next;
        if ((double)best.numerator / (double)best.denominator == value || rest == (double)term)
            return best;
        rest = 1 / (rest - (double)term);
    }
}

struct affine affine_identity(void)
{
    return (struct affine){.xx = 1, .yy = 1};
}

struct affine affine_shift(double x, double y)
{
    return (struct affine){.xx = 1, .yy = 1, .dx = x, .dy = y};
}

struct affine affine_scale(double x, double y)
{
    return (struct affine){.xx = x, .yy = y};
}

struct affine affine_turn(double degrees)
{
    if (degrees == 0)
        return affine_identity();
    /* Rounding hides the last bits, in which C libraries differ. */
    const double grain = 0x1p32;
    double radians = fmod(degrees, 360) * (M_PI / 180);
    double cosine = round(cos(radians) * grain) / grain;
    double sine = round(sin(radians) * grain) / grain;
    return (struct affine){.xx = cosine, .xy = -sine, .yx = sine, .yy = cosine};
}

struct affine affine_then(struct affine first, struct affine second)
{
    struct point origin = affine_apply(second, (struct point){first.dx, first.dy});
    return (struct affine){
        .xx = second.xx * first.xx + second.xy * first.yx,
        .xy = second.xx * first.xy + second.xy * first.yy,
        .yx = second.yx * first.xx + second.yy * first.yx,
        .yy = second.yx * first.xy + second.yy * first.yy,
        .dx = origin.x,
        .dy = origin.y,
    };
}

bool affine_invert(struct affine m, struct affine *inverse)
{
    double determinant = m.xx * m.yy - m.xy * m.yx;
    if (fabs(determinant) < 1e-30)
        return false;
    struct affine linear = {
        m.yy / determinant, -m.xy / determinant, -m.yx / determinant, m.xx / determinant, 0, 0};
    *inverse = affine_then(affine_shift(-m.dx, -m.dy), linear);
    return true;
}
