/* The plain loops also have a form for AVX2, since wider vectors halve their time. */
#include "webmap/pieces/piece_pixels.h"

#include "platform/simd.h"

#include <string.h>

#ifdef __x86_64__
#include <immintrin.h>
#endif

enum { SEGMENT_LENGTH = 16, SEGMENT_TABLE_BITS = 11, COVERED_AT_ONCE = 2048 };

/* It stops at the first stretch which shows that the piece is mixed. */
ALWAYS_INLINE enum coverage find_coverage(const uint32_t *colors, size_t count)
{
    size_t start = count % COVERED_AT_ONCE ? count % COVERED_AT_ONCE : COVERED_AT_ONCE;
    enum coverage first = coverage_of(colors, start);
    for (; start < count && first != COVERS_SOME; start += COVERED_AT_ONCE)
        if (coverage_of(colors + start, COVERED_AT_ONCE) != first)
            return COVERS_SOME;
    return first;
}

TARGET_AVX2 static enum coverage coverage_avx2(const uint32_t *colors, size_t count)
{
    return find_coverage(colors, count);
}

enum coverage piece_coverage(const uint32_t *colors, size_t count)
{
    return use_avx2() ? coverage_avx2(colors, count) : find_coverage(colors, count);
}

static void halve_rows(const uint32_t *upper, const uint32_t *lower, size_t count,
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

#ifdef __x86_64__
/* Sums each channel over the four pairs in eight pixels, in 16 bits. */
ALWAYS_INLINE TARGET_AVX2 __m256i sum_pairs(const uint32_t *pixels)
{
    __m256i by_channel = _mm256_broadcastsi128_si256(
        _mm_setr_epi8(0, 4, 1, 5, 2, 6, 3, 7, 8, 12, 9, 13, 10, 14, 11, 15));
    __m256i paired = _mm256_shuffle_epi8(_mm256_loadu_si256((const void *)pixels), by_channel);
    return _mm256_maddubs_epi16(paired, _mm256_set1_epi8(1));
}

/* A rounding product with 2^13 / 2^15 is (sum + 2) / 4. */
ALWAYS_INLINE TARGET_AVX2 __m256i four_means(const uint32_t *upper, const uint32_t *lower)
{
    __m256i sums = _mm256_add_epi16(sum_pairs(upper), sum_pairs(lower));
    return _mm256_mulhrs_epi16(sums, _mm256_set1_epi16(1 << 13));
}

TARGET_AVX2 static void halve_rows_avx2(const uint32_t *upper, const uint32_t *lower, size_t count,
                                        uint32_t *restrict out)
{
    size_t i = 0;
    for (; i + 8 <= count; i += 8) {
        __m256i means = _mm256_packus_epi16(four_means(upper + 2 * i, lower + 2 * i),
                                            four_means(upper + 2 * i + 8, lower + 2 * i + 8));
        _mm256_storeu_si256((void *)(out + i),
                            _mm256_permute4x64_epi64(means, _MM_SHUFFLE(3, 1, 2, 0)));
    }
    if (i < count)
        halve_rows(upper + 2 * i, lower + 2 * i, count - i, out + i);
}
#else
#define halve_rows_avx2 halve_rows
#endif

void piece_halve(const uint32_t *pixels, size_t side, uint32_t *half)
{
    bool has_avx2 = use_avx2();
    for (size_t y = 0; y < side; y += 2, half += side) {
        const uint32_t *upper = pixels + y * side;
        if (has_avx2)
            halve_rows_avx2(upper, upper + side, side / 2, half);
        else
            halve_rows(upper, upper + side, side / 2, half);
    }
}

void piece_subsample(const uint32_t *pixels, size_t side, uint32_t *half)
{
    for (size_t y = 0; y < side / 2; y++)
        for (size_t x = 0; x < side / 2; x++)
            half[y * side + x] = pixels[2 * y * side + 2 * x];
}

static size_t segment_slot(const uint32_t *colors)
{
    uint64_t key = 0;
    for (size_t i = 0; i < SEGMENT_LENGTH; i += 2) {
        uint64_t pair;
        memcpy(&pair, colors + i, sizeof pair);
        key = 3 * key + pair;
    }
    return (size_t)(key * UINT64_C(0x9e3779b97f4a7c15) >> (64 - SEGMENT_TABLE_BITS));
}

/* Once unrolled, the loop would not be vectorized. musl's memcmp() takes a byte at a time. */
static bool segments_equal(const uint32_t *a, const uint32_t *b)
{
    uint32_t difference = 0;
#pragma GCC unroll 1
    for (size_t i = 0; i < SEGMENT_LENGTH; i++)
        difference |= a[i] ^ b[i];
    return !difference;
}

/* A segment that was seen before gets the indexes that it had there. */
bool piece_index_colors(struct color_set *set, const uint32_t *colors, size_t count,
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
