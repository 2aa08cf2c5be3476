/* A pixel depends on those to its left and above it, so one row gives a vector little to do. But
 * the pixels of a diagonal do not depend on each other. So each row is moved one pixel to the right
 * of the row above, which turns diagonals into columns, and each row then takes one lane. */
#include "codec/png/unfilter.h"

#include "base/color.h"
#include "codec/png/row_filter.h"
#include "platform/simd.h"

#include <string.h>

enum { LANES = 8, VECTORS = UNFILTER_GROUP_ROWS / LANES, CACHE_LINE_PIXELS = 16 };

/* It is an odd number of cache lines, so that the rows do not compete for the cache. */
static size_t scratch_stride(size_t width)
{
    size_t lines = (width + UNFILTER_GROUP_ROWS) / CACHE_LINE_PIXELS + 1;
    return (lines | 1) * CACHE_LINE_PIXELS;
}

/* The row above the group comes last. */
size_t unfilter_group_room(size_t width)
{
    return (UNFILTER_GROUP_ROWS + 1) * scratch_stride(width);
}

#ifdef __x86_64__

#include <immintrin.h>

/* The rows that share a vector. */
struct lanes {
    __m256i is_sub, is_up, is_average, is_paeth;
    __m256i left, corner;
};

ALWAYS_INLINE TARGET_AVX2 struct lanes start_lanes(const unsigned char *rows, size_t stride)
{
    int32_t names[LANES];
    for (size_t i = 0; i < LANES; i++)
        names[i] = rows[i * stride];
    __m256i filters = _mm256_loadu_si256((const void *)names);
    return (struct lanes){
        .is_sub = _mm256_cmpeq_epi32(filters, _mm256_set1_epi32(FILTER_SUB)),
        .is_up = _mm256_cmpeq_epi32(filters, _mm256_set1_epi32(FILTER_UP)),
        .is_average = _mm256_cmpeq_epi32(filters, _mm256_set1_epi32(FILTER_AVERAGE)),
        .is_paeth = _mm256_cmpeq_epi32(filters, _mm256_set1_epi32(FILTER_PAETH)),
    };
}

/* A mask of the bytes where `a` is at most half of `b`. */
ALWAYS_INLINE TARGET_AVX2 __m256i is_within_half(__m256i a, __m256i b)
{
    return _mm256_cmpeq_epi8(_mm256_subs_epu8(a, _mm256_subs_epu8(b, a)), _mm256_setzero_si256());
}

/* Paeth's filter takes the corner if that lies in the middle third between the other two
 * neighbours, and otherwise the one of them that is farther from it. */
ALWAYS_INLINE TARGET_AVX2 __m256i paeth_prediction(__m256i left, __m256i above, __m256i corner)
{
    __m256i lower = _mm256_min_epu8(left, above), higher = _mm256_max_epu8(left, above);
    __m256i to_lower = _mm256_subs_epu8(corner, lower);
    __m256i to_higher = _mm256_subs_epu8(higher, corner);
    __m256i guess = _mm256_blendv_epi8(corner, lower, is_within_half(to_higher, to_lower));
    return _mm256_blendv_epi8(guess, higher, is_within_half(to_lower, to_higher));
}

ALWAYS_INLINE TARGET_AVX2 __m256i undo_column(struct lanes *lanes, __m256i differences,
                                              __m256i above)
{
    __m256i left = lanes->left;
    __m256i average = ~_mm256_avg_epu8(~left, ~above); /* rounded down */
    __m256i simple =
        (left & lanes->is_sub) | (above & lanes->is_up) | (average & lanes->is_average);
    __m256i paeth = paeth_prediction(left, above, lanes->corner) & lanes->is_paeth;
    lanes->left = _mm256_add_epi8(_mm256_add_epi8(differences, simple), paeth);
    lanes->corner = above;
    return lanes->left;
}

ALWAYS_INLINE TARGET_AVX2 void transpose(__m256i square[LANES])
{
    __m256i pairs[LANES], fours[LANES];
    for (int i = 0; i < LANES; i += 2) {
        pairs[i] = _mm256_unpacklo_epi32(square[i], square[i + 1]);
        pairs[i + 1] = _mm256_unpackhi_epi32(square[i], square[i + 1]);
    }
    for (int i = 0; i < LANES; i += 4) {
        fours[i] = _mm256_unpacklo_epi64(pairs[i], pairs[i + 2]);
        fours[i + 1] = _mm256_unpackhi_epi64(pairs[i], pairs[i + 2]);
        fours[i + 2] = _mm256_unpacklo_epi64(pairs[i + 1], pairs[i + 3]);
        fours[i + 3] = _mm256_unpackhi_epi64(pairs[i + 1], pairs[i + 3]);
    }
    for (int i = 0; i < 4; i++) {
        square[i] = _mm256_permute2x128_si256(fours[i], fours[i + 4], 0x20);
        square[i + 4] = _mm256_permute2x128_si256(fours[i], fours[i + 4], 0x31);
    }
}

/* Undoes LANES columns of the scratch, in place. */
ALWAYS_INLINE TARGET_AVX2 void undo_columns(struct lanes lanes[VECTORS], uint32_t *pixels,
                                            size_t stride)
{
    __m256i squares[VECTORS][LANES];
    for (size_t v = 0; v < VECTORS; v++) {
        for (size_t i = 0; i < LANES; i++)
            squares[v][i] = _mm256_loadu_si256((const void *)(pixels + (v * LANES + i) * stride));
        transpose(squares[v]);
    }
    __m256i one_lane_down = _mm256_setr_epi32(7, 0, 1, 2, 3, 4, 5, 6);
    for (size_t x = 0; x < LANES; x++) {
        __m256i carried = _mm256_set1_epi32((int)pixels[UNFILTER_GROUP_ROWS * stride + x]);
        for (size_t v = 0; v < VECTORS; v++) {
            __m256i moved = _mm256_permutevar8x32_epi32(lanes[v].left, one_lane_down);
            __m256i above = _mm256_blend_epi32(moved, carried, 1);
            squares[v][x] = undo_column(&lanes[v], squares[v][x], above);
            carried = moved;
        }
    }
    for (size_t v = 0; v < VECTORS; v++) {
        transpose(squares[v]);
        for (size_t i = 0; i < LANES; i++)
            _mm256_storeu_si256((void *)(pixels + (v * LANES + i) * stride), squares[v][i]);
    }
}

ALWAYS_INLINE void copy_as_words(const unsigned char *bytes, size_t width, size_t pixel_size,
                                 uint32_t *words)
{
    if (pixel_size == sizeof *words) {
        memcpy(words, bytes, width * sizeof *words);
        return;
    }
    for (size_t x = 0; x < width; x++)
        memcpy(words + x, bytes + x * pixel_size, sizeof *words);
}

static TARGET_AVX2 void unfilter_group(const unsigned char *rows, const uint32_t *above,
                                       size_t width, size_t pixel_size, uint32_t *scratch,
                                       uint32_t *out)
{
    size_t row_size = 1 + width * pixel_size, stride = scratch_stride(width);
    struct lanes lanes[VECTORS];
    for (size_t v = 0; v < VECTORS; v++)
        lanes[v] = start_lanes(rows + v * LANES * row_size, row_size);
    /* The zeros to the left of each row stay zeros under every filter. */
    for (size_t y = 0; y < UNFILTER_GROUP_ROWS; y++)
        copy_as_words(rows + y * row_size + 1, width, pixel_size, scratch + y * stride + y);
    memcpy(scratch + UNFILTER_GROUP_ROWS * stride, above, width * sizeof *above);

    for (size_t x = 0; x < width + UNFILTER_GROUP_ROWS - 1; x += LANES)
        undo_columns(lanes, scratch + x, stride);

    uint32_t added_alpha = pixel_size == 3 ? COLOR_OPAQUE : 0;
    for (size_t y = 0; y < UNFILTER_GROUP_ROWS; y++)
        for (size_t x = 0; x < width; x++)
            out[y * width + x] = scratch[y * stride + y + x] | added_alpha;
}

group_unfilter avx2_group_unfilter(void)
{
    return use_avx2() ? unfilter_group : NULL;
}

#else

group_unfilter avx2_group_unfilter(void)
{
    return NULL;
}

#endif
