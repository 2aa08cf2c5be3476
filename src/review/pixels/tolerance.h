/* tolerance.h: how far two pictures may differ and still count as equal. All zero is exact. */
#pragma once

#include "base/memory.h"
#include "geometry/geometry.h"

struct tolerance {
    int64_t levels; /* Each channel may differ by so many. */
    int64_t pixels; /* So many may differ by more. */
    LIST(struct rect) ignored;
};
