/* resample.h: scales a picture that is drawn on demand, one patch at a time.
 * Weights are integers and there is one rounding, at the end. Users' goldens freeze this
 * arithmetic, and it makes the result the same however the output is cut. */
#pragma once

#include "raster/kernels.h"
#include "scene/scene.h"

enum axis_filter { AXIS_NEAREST, AXIS_AREA, AXIS_BILINEAR };

struct resample_axis {
    enum axis_filter filter;
    struct ratio scale;
    int64_t source_start, source_length; /* Interpolation does not cross the source's edges. */
    /* Scaled pixels are laid out from the source's pixel `anchor`. The output starts after the
     * first `skipped` of them. */
    int64_t anchor, skipped;
};

struct resample_source {
    void *context;
    void (*draw)(void *context, const struct surface *patch);
    /* This may be NULL. It returns true only if all of `area` is `background`. */
    bool (*is_blank)(void *context, struct rect area);
    uint32_t background;
};

/* A resampler belongs to one thread. The caller sets `kernels`, `x` and `y`. */
struct resampler {
    const struct kernels *kernels;
    struct resample_axis x, y;
    uint32_t patch[PATCH_PIXELS];
    uint32_t column_sums[4 * MAX_PATCH_WIDTH];
    struct taps columns[MAX_PATCH_WIDTH];
};

struct resample_axis resample_axis_for(enum filter filter, struct ratio scale,
                                       int64_t source_length);
/* Returns the source pixels that make output pixel `place`. */
struct taps resample_taps(struct resample_axis axis, int64_t place);
/* Returns the source pixels that make `out`. */
struct rect resample_footprint(const struct resampler *resampler, struct rect out);
/* `out` may be of any size. */
void resample(struct resampler *resampler, const struct resample_source *source,
              const struct surface *out);
