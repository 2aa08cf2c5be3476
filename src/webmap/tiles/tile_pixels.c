/* The plain loops are compiled twice, since wider vectors halve their time. */
#include "webmap/tiles/tile_pixels.h"

#include "platform/simd.h"

#include <string.h>

enum { SEGMENT_LENGTH = 16, SEGMENT_TABLE_BITS = 11, PREMULTIPLIED_AT_ONCE = 32 };

TARGET_AVX2 static enum coverage coverage_avx2(const uint32_t *colors, size_t count)
{
    return coverage_of(colors, count);
}

enum coverage tile_coverage(const uint32_t *colors, size_t count)
{
    return use_avx2() ? coverage_avx2(colors, count) : coverage_of(colors, count);
}

ALWAYS_INLINE void premultiply_all(uint32_t *colors, size_t count)
{
    for (size_t i = 0; i < count; i++)
        colors[i] = premultiply(colors[i]);
}

/* Most stretches are all opaque or all clear, and so are premultiplied already. */
ALWAYS_INLINE void premultiply_mixed(uint32_t *colors, size_t count)
{
    size_t start = 0;
    for (; start + PREMULTIPLIED_AT_ONCE <= count; start += PREMULTIPLIED_AT_ONCE)
        if (coverage_of(colors + start, PREMULTIPLIED_AT_ONCE) == COVERS_SOME)
            premultiply_all(colors + start, PREMULTIPLIED_AT_ONCE);
    premultiply_all(colors + start, count - start);
}

TARGET_AVX2 static void premultiply_avx2(uint32_t *colors, size_t count)
{
    premultiply_mixed(colors, count);
}

void tile_premultiply(uint32_t *colors, size_t count)
{
    if (use_avx2())
        premultiply_avx2(colors, count);
    else
        premultiply_mixed(colors, count);
}

ALWAYS_INLINE void halve_rows(const uint32_t *upper, const uint32_t *lower, size_t count,
                              uint32_t *restrict out)
{
    const uint32_t lanes = 0x00ff00ff, half = 0x00020002;
    for (size_t i = 0; i < count; i++) {
        uint32_t a = upper[2 * i], b = upper[2 * i + 1], c = lower[2 * i], d = lower[2 * i + 1];
        uint32_t even = half + (a & lanes) + (b & lanes) + (c & lanes) + (d & lanes);
        uint32_t odd =
            half + (a >> 8 & lanes) + (b >> 8 & lanes) + (c >> 8 & lanes) + (d >> 8 & lanes);
        out[i] = (even >> 2 & lanes) | (odd >> 2 & lanes) << 8;
    }
}

ALWAYS_INLINE void halve(const uint32_t *pixels, size_t side, uint32_t *quarter)
{
    for (size_t y = 0; y < side; y += 2, quarter += side)
        halve_rows(pixels + y * side, pixels + (y + 1) * side, side / 2, quarter);
}

TARGET_AVX2 static void halve_avx2(const uint32_t *pixels, size_t side, uint32_t *quarter)
{
    halve(pixels, side, quarter);
}

void tile_halve(const uint32_t *pixels, size_t side, uint32_t *quarter)
{
    if (use_avx2())
        halve_avx2(pixels, side, quarter);
    else
        halve(pixels, side, quarter);
}

struct segment_words {
    uint64_t words[SEGMENT_LENGTH / 2];
};

ALWAYS_INLINE size_t segment_slot(const uint32_t *colors)
{
    struct segment_words segment;
    memcpy(&segment, colors, sizeof segment);
    uint64_t sum = 0;
    for (size_t i = 0; i < SEGMENT_LENGTH / 2; i++)
        sum += segment.words[i];
    return (size_t)(sum * UINT64_C(0x9e3779b97f4a7c15) >> (64 - SEGMENT_TABLE_BITS));
}

ALWAYS_INLINE bool segments_equal(const uint32_t *a, const uint32_t *b)
{
    uint32_t difference = 0;
#pragma GCC unroll 1
    for (size_t i = 0; i < SEGMENT_LENGTH; i++)
        difference |= a[i] ^ b[i];
    return !difference;
}

/* A segment that was seen before gets the indexes that it had there. */
ALWAYS_INLINE bool index_segments(struct color_set *set, const uint32_t *colors, size_t count,
                                  unsigned char *indexes)
{
    uint32_t last_seen[1 << SEGMENT_TABLE_BITS] = {0};
    size_t start = 0;
    for (; start + SEGMENT_LENGTH <= count; start += SEGMENT_LENGTH) {
        uint32_t *slot = &last_seen[segment_slot(colors + start)];
        size_t earlier = *slot;
        if (start && segments_equal(colors + earlier, colors + start)) {
            memcpy(indexes + start, indexes + earlier, SEGMENT_LENGTH);
            continue;
        }
        *slot = (uint32_t)start;
        if (!color_set_index(set, colors + start, SEGMENT_LENGTH, indexes + start))
            return false;
    }
    return color_set_index(set, colors + start, count - start, indexes + start);
}

TARGET_AVX2 static bool index_avx2(struct color_set *set, const uint32_t *colors, size_t count,
                                   unsigned char *indexes)
{
    return index_segments(set, colors, count, indexes);
}

bool tile_index_colors(struct color_set *set, const uint32_t *colors, size_t count,
                       unsigned char *indexes)
{
    return use_avx2() ? index_avx2(set, colors, count, indexes)
                      : index_segments(set, colors, count, indexes);
}
