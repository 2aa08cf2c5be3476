/* coverage.h: whether some colours are all opaque, or all transparent. */
#pragma once

#include "base/color.h"

#include <stddef.h>

enum coverage { COVERS_NOTHING, COVERS_SOME, COVERS_ALL };

static inline enum coverage coverage_of(const uint32_t *colors, size_t count)
{
    uint32_t in_all = COLOR_OPAQUE, in_any = 0;
    for (size_t i = 0; i < count; i++) {
        in_all &= colors[i];
        in_any |= colors[i];
    }
    if (in_all == COLOR_OPAQUE)
        return COVERS_ALL;
    return alpha_of(in_any) ? COVERS_SOME : COVERS_NOTHING;
}
