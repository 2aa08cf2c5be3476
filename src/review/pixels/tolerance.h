/* tolerance.h: how far two pictures may differ and still count as equal. All zero is exact. */
#pragma once

#include "base/memory.h"
#include "geometry/geometry.h"

struct tolerance {
    int64_t levels; /* in each channel */
    int64_t pixels; /* that may differ by more */
    LIST(struct rect) ignored;
};
