/* integers.h: small sums on whole numbers. */
#pragma once

#include <stdint.h>

/* Gives -1, 0 or 1, as qsort() expects. */
#define COMPARE(a, b) (((a) > (b)) - ((a) < (b)))

static inline int64_t min64(int64_t a, int64_t b)
{
    return a < b ? a : b;
}

static inline int64_t max64(int64_t a, int64_t b)
{
    return a > b ? a : b;
}

static inline int64_t clamp64(int64_t value, int64_t low, int64_t high)
{
    return min64(max64(value, low), high);
}

/* `divisor` is positive. */
static inline int64_t floor_divide(int64_t value, int64_t divisor)
{
    return value / divisor - (value % divisor < 0);
}

static inline int64_t ceil_divide(int64_t value, int64_t divisor)
{
    return -floor_divide(-value, divisor);
}
