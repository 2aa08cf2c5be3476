#include "raster/kernels.h"

#ifdef __x86_64__

#include "base/color.h"
#include "platform/simd.h"

#include <immintrin.h>
#include <string.h>

enum { LANES = 8 };

static inline TARGET_AVX2 __m256i load(const void *from)
{
    return _mm256_loadu_si256(from);
}

static inline TARGET_AVX2 void store(void *to, __m256i value)
{
    _mm256_storeu_si256(to, value);
}

/* Returns a mask of the first `count` lanes. */
static inline TARGET_AVX2 __m256i first_lanes(size_t count)
{
    return _mm256_cmpgt_epi32(_mm256_set1_epi32((int)count),
                              _mm256_setr_epi32(0, 1, 2, 3, 4, 5, 6, 7));
}

/* Returns a*b/255, rounded to nearest, in 16-bit lanes. */
static inline TARGET_AVX2 __m256i scale_words(__m256i a, __m256i b)
{
    __m256i product = _mm256_add_epi16(_mm256_mullo_epi16(a, b), _mm256_set1_epi16(128));
    return _mm256_mulhi_epu16(product, _mm256_set1_epi16(257));
}

static inline TARGET_AVX2 __m256i blend(__m256i source, __m256i below)
{
    __m256i alpha_in_words = _mm256_broadcastsi128_si256(
        _mm_setr_epi8(3, -1, 3, -1, 7, -1, 7, -1, 11, -1, 11, -1, 15, -1, 15, -1));
    __m256i low_bytes = _mm256_set1_epi16(0xff);
    __m256i rest = _mm256_xor_si256(_mm256_shuffle_epi8(source, alpha_in_words), low_bytes);
    __m256i even = scale_words(_mm256_and_si256(below, low_bytes), rest);
    __m256i odd = scale_words(_mm256_srli_epi16(below, 8), rest);
    return _mm256_add_epi32(source, _mm256_or_si256(even, _mm256_slli_epi16(odd, 8)));
}

/* In both of these a long row ends with a vector that overlaps the one before. */
static inline TARGET_AVX2 void copy(uint32_t *out, const uint32_t *source, size_t count)
{
    if (count < LANES) {
        __m256i mask = first_lanes(count);
        _mm256_maskstore_epi32((int *)out, mask, _mm256_maskload_epi32((const int *)source, mask));
        return;
    }
    for (size_t i = 0; i + LANES < count; i += LANES) {
        __m256i pixels = load(source + i);
        /* This keeps the compiler from calling memcpy() for so short a row. */
        __asm__("" : "+x"(pixels));
        store(out + i, pixels);
    }
    store(out + count - LANES, load(source + count - LANES));
}

static inline TARGET_AVX2 void over(uint32_t *out, const uint32_t *source, size_t count)
{
    if (count < LANES) {
        __m256i mask = first_lanes(count);
        _mm256_maskstore_epi32((int *)out, mask,
                               blend(_mm256_maskload_epi32((const int *)source, mask),
                                     _mm256_maskload_epi32((const int *)out, mask)));
        return;
    }
    __m256i last = blend(load(source + count - LANES), load(out + count - LANES));
    for (size_t i = 0; i + LANES < count; i += LANES)
        store(out + i, blend(load(source + i), load(out + i)));
    store(out + count - LANES, last);
}

static TARGET_AVX2 void paint(uint32_t *out, uint32_t pixel, size_t count)
{
    __m256i source = _mm256_set1_epi32((int)pixel);
    size_t i = 0;
    for (; i + LANES <= count; i += LANES)
        store(out + i, blend(source, load(out + i)));
    if (i == count)
        return;
    __m256i mask = first_lanes(count - i);
    __m256i below = _mm256_maskload_epi32((const int *)out + i, mask);
    _mm256_maskstore_epi32((int *)out + i, mask, blend(source, below));
}

/* `covers` is eight bytes, one for each pixel. */
static inline TARGET_AVX2 __m256i scale_by_covers(__m256i pixels, uint64_t covers)
{
    __m256i factors = _mm256_cvtepu8_epi32(_mm_cvtsi64_si128((long long)covers));
    factors = _mm256_or_si256(factors, _mm256_slli_epi32(factors, 16));
    __m256i even = scale_words(_mm256_and_si256(pixels, _mm256_set1_epi16(0xff)), factors);
    __m256i odd = scale_words(_mm256_srli_epi16(pixels, 8), factors);
    return _mm256_or_si256(even, _mm256_slli_epi16(odd, 8));
}

static TARGET_AVX2 void paint_masked(uint32_t *out, uint32_t pixel, const uint8_t *cover,
                                     size_t count)
{
    if (count < LANES) {
        portable_kernels.paint_masked(out, pixel, cover, count);
        return;
    }
    __m256i source = _mm256_set1_epi32((int)pixel);
    bool is_opaque = alpha_of(pixel) == 255;
    size_t i = 0;
    for (; i + LANES <= count; i += LANES) {
        uint64_t covers;
        memcpy(&covers, cover + i, sizeof covers);
        if (is_opaque && covers == UINT64_MAX)
            store(out + i, source);
        else if (covers)
            store(out + i, blend(scale_by_covers(source, covers), load(out + i)));
    }
    if (i == count)
        return;
    /* The last vector overlaps the one before, whose pixels now get no cover. */
    uint64_t covers;
    memcpy(&covers, cover + count - LANES, sizeof covers);
    covers &= UINT64_MAX << 8 * (i + LANES - count);
    out += count - LANES;
    store(out, blend(scale_by_covers(source, covers), load(out)));
}

/* This is cover_of_pixel() for four pixels in a row. */
static inline TARGET_AVX2 __m128i cover_of_four(const struct stroked_line *line, __m256d across,
                                                double down)
{
    __m256d zero = _mm256_setzero_pd();
    __m256d aside = down * line->unit.x - across * line->unit.y;
    __m256d along = across * line->unit.x + down * line->unit.y;
    __m256d beyond = _mm256_max_pd(-along, along - line->length);
    __m256d to_side = _mm256_andnot_pd(_mm256_set1_pd(-0.0), aside);
    __m256d to_end = _mm256_sqrt_pd(aside * aside + beyond * beyond);
    __m256d distance = _mm256_blendv_pd(to_side, to_end, _mm256_cmp_pd(beyond, zero, _CMP_GT_OQ));
    __m256d share = _mm256_min_pd(_mm256_max_pd(line->reach - distance, zero), _mm256_set1_pd(1));
    return _mm256_cvttpd_epi32(255 * share + 0.5);
}

static TARGET_AVX2 void cover_line(uint8_t *cover, ptrdiff_t stride,
                                   const struct stroked_line *line, const struct rect *area)
{
    const struct stroked_line kept = *line;
    const struct rect all = *area;
    for (int64_t x = all.left; x < all.right; x += 4, cover += 4) {
        __m256d across = (double)x + _mm256_setr_pd(0.5, 1.5, 2.5, 3.5) - kept.from.x;
        __m128i wanted = _mm256_castsi256_si128(first_lanes((size_t)(all.right - x)));
        uint8_t *cells = cover;
        for (int64_t y = all.top; y < all.bottom; y++, cells += stride) {
            __m128i words = cover_of_four(&kept, across, distance_down(&kept, y)) & wanted;
            __m128i bytes = _mm_shuffle_epi8(words, _mm_set1_epi32(0x0c080400));
            _mm_storeu_si32(cells, _mm_max_epu8(bytes, _mm_loadu_si32(cells)));
        }
    }
}

static TARGET_AVX2 void blit(uint32_t *out, ptrdiff_t stride, const struct sprite *sprite,
                             struct rect part)
{
    blit_rows(out, stride, sprite, part, copy, over);
}

static inline TARGET_AVX2 void add_weighted(uint32_t *sums, __m128i words, __m256i weights)
{
    store(sums,
          _mm256_add_epi32(load(sums), _mm256_mullo_epi32(_mm256_cvtepu16_epi32(words), weights)));
}

/* Four columns at a time are added up in 16 bits, which hold 256 rows, and weighted once. */
static TARGET_AVX2 void accumulate(uint32_t *sums, const struct surface *pixels, uint32_t weight)
{
    __m256i weights = _mm256_set1_epi32((int)weight);
    int64_t width = rect_width(pixels->area) / 4 * 4, height = rect_height(pixels->area);
    const uint32_t *corner = pixels->pixels;
    ptrdiff_t stride = pixels->stride;
    for (int64_t top = 0; top < height; top += 256) {
        for (int64_t x = 0, bottom = min64(top + 256, height); x < width; x += 4) {
            __m256i words = _mm256_setzero_si256();
            for (int64_t y = top; y < bottom; y++)
                words = _mm256_add_epi16(words, _mm256_cvtepu8_epi16(_mm_loadu_si128(
                                                    (const void *)(corner + y * stride + x))));
            add_weighted(sums + 4 * x, _mm256_castsi256_si128(words), weights);
            add_weighted(sums + 4 * x + 8, _mm256_extracti128_si256(words, 1), weights);
        }
    }
    struct surface rest = {pixels->pixels + width, stride, pixels->area};
    rest.area.left += width;
    portable_kernels.accumulate(sums + 4 * width, &rest, weight);
}

static inline TARGET_AVX2 __m256d weigh(struct weighted_row row, int64_t column, uint32_t weight)
{
    __m128i sums = _mm_loadu_si128((const void *)(row.sums + 4 * (column - row.left)));
    return _mm256_mul_pd(_mm256_cvtepi32_pd(sums), _mm256_set1_pd(weight));
}

/* A divisor turns four sums, whose weights add up to some total, into their means. */
struct divisor {
    __m256d rounding, reciprocal;
};

static inline TARGET_AVX2 struct divisor divisor_for(uint64_t total)
{
    return (struct divisor){_mm256_set1_pd((double)(total >> 1) + 0.5),
                            _mm256_set1_pd(1 / (double)total)};
}

static inline TARGET_AVX2 uint32_t mean_of(__m256d sums, struct divisor divisor)
{
    __m256d rounded = _mm256_add_pd(sums, divisor.rounding);
    __m128i means = _mm256_cvttpd_epi32(_mm256_mul_pd(rounded, divisor.reciprocal));
    return (uint32_t)_mm_cvtsi128_si32(_mm_shuffle_epi8(means, _mm_set1_epi32(0x0c080400)));
}

static TARGET_AVX2 void average(uint32_t *out, struct weighted_row row, const struct taps *taps,
                                size_t count)
{
    if ((double)row.total > MAX_TOTAL_IN_DOUBLES) {
        portable_kernels.average(out, row, taps, count);
        return;
    }
    struct divisor divisor = divisor_for(row.total);
    for (size_t i = 0; i < count; i++) {
        struct taps tap = taps[i];
        __m256d sums =
            _mm256_add_pd(weigh(row, tap.first, tap.first_weight),
                          weigh(row, tap.last, tap.last_weight * (tap.last > tap.first)));
        for (int64_t x = tap.first + 1; x < tap.last; x++)
            sums = _mm256_add_pd(sums, weigh(row, x, row.between));
        out[i] = mean_of(sums, divisor);
    }
}

static inline TARGET_AVX2 __m256i load_four_as_words(const uint32_t *pixels)
{
    return _mm256_cvtepu8_epi16(_mm_loadu_si128((const void *)pixels));
}

/* Adds four columns to the running sums, which `*before` carries in both of its halves. Each of
 * `even` and `odd` holds two of them. */
static inline TARGET_AVX2 void add_running(uint32_t *sums, __m256i even, __m256i odd,
                                           __m256i *before)
{
    __m256i pairs = _mm256_add_epi32(even, odd);
    __m256i swapped = _mm256_permute2x128_si256(pairs, pairs, 0x01);
    __m256i earlier_pair = _mm256_blend_epi32(_mm256_setzero_si256(), swapped, 0xf0);
    __m256i to_even = _mm256_add_epi32(_mm256_add_epi32(even, earlier_pair), *before);
    __m256i to_odd = _mm256_add_epi32(to_even, odd);
    store(sums, _mm256_permute2x128_si256(to_even, to_odd, 0x20));
    store(sums + 8, _mm256_permute2x128_si256(to_even, to_odd, 0x31));
    *before = _mm256_add_epi32(*before, _mm256_add_epi32(pairs, swapped));
}

/* Does the work of sum_running() for 4 columns times `groups`. */
ALWAYS_INLINE TARGET_AVX2 void sum_groups(uint32_t *sums, const uint32_t *pixels, ptrdiff_t stride,
                                          const struct row_weights *weights, size_t groups,
                                          __m256i *before)
{
    __m256i of_ends = _mm256_set1_epi32((int)(weights->first | weights->last << 16));
    __m256i of_between = _mm256_set1_epi32((int)weights->between);
    __m256i zero = _mm256_setzero_si256(), between[4] = {zero, zero, zero, zero};
    ptrdiff_t last_row = (weights->count - 1) * stride;
    for (ptrdiff_t row = stride; row < last_row; row += stride)
        for (size_t i = 0; i < groups; i++)
            between[i] = _mm256_add_epi16(between[i], load_four_as_words(pixels + row + 4 * i));
    for (size_t i = 0; i < groups; i++) {
        __m256i first = load_four_as_words(pixels + 4 * i);
        __m256i last = load_four_as_words(pixels + last_row + 4 * i);
        __m256i even = _mm256_add_epi32(
            _mm256_madd_epi16(_mm256_unpacklo_epi16(first, last), of_ends),
            _mm256_madd_epi16(_mm256_unpacklo_epi16(between[i], zero), of_between));
        __m256i odd = _mm256_add_epi32(
            _mm256_madd_epi16(_mm256_unpackhi_epi16(first, last), of_ends),
            _mm256_madd_epi16(_mm256_unpackhi_epi16(between[i], zero), of_between));
        add_running(sums + 16 * i, even, odd, before);
    }
}

static TARGET_AVX2 void sum_running(uint32_t *sums, const uint32_t *pixels, ptrdiff_t stride,
                                    size_t count, const struct row_weights *weights)
{
    const struct row_weights kept = *weights;
    __m256i before = _mm256_setzero_si256();
    size_t x = 0;
    _mm_storeu_si128((void *)sums, _mm_setzero_si128());
    for (; x + 16 <= count; x += 16)
        sum_groups(sums + 4 * (x + 1), pixels + x, stride, &kept, 4, &before);
    for (; x + 4 <= count; x += 4)
        sum_groups(sums + 4 * (x + 1), pixels + x, stride, &kept, 1, &before);
    if (x == count)
        return;
    uint32_t rest[4 * 4];
    portable_kernels.sum_running(rest, pixels + x, stride, count - x, weights);
    for (size_t i = 4; i < 4 * (count - x + 1); i++)
        sums[4 * x + i] = sums[4 * x + i % 4] + rest[i];
}

/* These sum the whole columns before an edge, and the weighted part of the next. */
struct edge_sums {
    __m128i columns;
    __m256d part;
};

static inline TARGET_AVX2 struct edge_sums sums_at_edge(const struct summed_block *blocks,
                                                        const struct pixel_edge *edge)
{
    const struct summed_block *block = &blocks[edge->block];
    const __m128i *sums = (const void *)(block->sums + 4 * (size_t)edge->column);
    __m128i before = _mm_loadu_si128(sums);
    __m256d column = _mm256_cvtepi32_pd(_mm_sub_epi32(_mm_loadu_si128(sums + 1), before));
    return (struct edge_sums){_mm_add_epi32(before, _mm_loadu_si128((const void *)block->before)),
                              _mm256_mul_pd(column, _mm256_set1_pd(edge->weight))};
}

static inline TARGET_AVX2 void average_in_doubles(uint32_t *out, const struct summed_row *summed,
                                                  size_t count)
{
    struct summed_row row = *summed;
    struct divisor divisor = divisor_for(row.total);
    __m256d between = _mm256_set1_pd(row.between);
    struct edge_sums left = sums_at_edge(row.blocks, row.edges);
    for (size_t i = 0; i < count; i++) {
        struct edge_sums right = sums_at_edge(row.blocks, row.edges + i + 1);
        __m256d columns = _mm256_cvtepi32_pd(_mm_sub_epi32(right.columns, left.columns));
        __m256d sums =
            _mm256_add_pd(_mm256_mul_pd(columns, between), _mm256_sub_pd(right.part, left.part));
        if (row.continues)
            sums = _mm256_add_pd(sums, _mm256_loadu_pd(row.partial_sums + 4 * i));
        if (out)
            out[i] = mean_of(sums, divisor);
        else
            _mm256_storeu_pd(row.partial_sums + 4 * i, sums);
        left = right;
    }
}

/* Up to this total of weights, a pixel's sums fit a signed 32-bit lane. */
enum { MAX_TOTAL_IN_WORDS = INT32_MAX / 256 };

/* Returns the weighted sums of all that is left of each of two edges. They may wrap round. */
static inline TARGET_AVX2 __m256i sums_left_of(const struct summed_block *blocks,
                                               const struct pixel_edge edges[2], __m256i between)
{
    const struct summed_block *first = &blocks[edges[0].block], *second = &blocks[edges[1].block];
    const __m128i *first_sums = (const void *)(first->sums + 4 * (size_t)edges[0].column);
    const __m128i *second_sums = (const void *)(second->sums + 4 * (size_t)edges[1].column);
    __m256i before = _mm256_loadu2_m128i(second_sums, first_sums);
    __m256i column = _mm256_sub_epi32(_mm256_loadu2_m128i(second_sums + 1, first_sums + 1), before);
    before = _mm256_add_epi32(
        before, _mm256_loadu2_m128i((const void *)second->before, (const void *)first->before));
    __m256i weights = _mm256_blend_epi32(_mm256_set1_epi32((int)edges[0].weight),
                                         _mm256_set1_epi32((int)edges[1].weight), 0xf0);
    return _mm256_add_epi32(_mm256_mullo_epi32(before, between),
                            _mm256_mullo_epi32(column, weights));
}

/* Makes pixels four at a time, and returns how many. */
static inline TARGET_AVX2 size_t average_in_words(uint32_t *out, const struct summed_row *row,
                                                  size_t count)
{
    const struct summed_block *blocks = row->blocks;
    const struct pixel_edge *edges = row->edges;
    __m256i between = _mm256_set1_epi32((int)row->between);
    __m256i total = _mm256_set1_epi32((int)row->total);
    __m256i half = _mm256_set1_epi32((int)(row->total / 2));
    __m256 reciprocal = _mm256_set1_ps(1 / (float)row->total);
    __m256i earlier = sums_left_of(blocks, (struct pixel_edge[]){edges[0], edges[0]}, between);
    size_t i = 0;
    for (; i + 4 <= count; i += 4) {
        __m256i means[2];
        for (size_t pair = 0; pair < 2; pair++) {
            __m256i right = sums_left_of(blocks, edges + i + 2 * pair + 1, between);
            __m256i left = _mm256_permute2x128_si256(earlier, right, 0x21);
            __m256i sums = _mm256_sub_epi32(right, left);
            /* Truncating gives the rounded mean or one less, and the remainder tells which. */
            __m256i guess =
                _mm256_cvttps_epi32(_mm256_mul_ps(_mm256_cvtepi32_ps(sums), reciprocal));
            __m256i next = _mm256_mullo_epi32(guess, total);
            next = _mm256_add_epi32(next, _mm256_sub_epi32(total, half));
            __m256i is_short = ~_mm256_cmpgt_epi32(next, sums);
            means[pair] = _mm256_sub_epi32(guess, is_short);
            earlier = right;
        }
        __m256i words = _mm256_packs_epi32(means[0], means[1]);
        __m256i bytes = _mm256_packus_epi16(words, words);
        _mm_storeu_si128((void *)(out + i), _mm_unpacklo_epi32(_mm256_castsi256_si128(bytes),
                                                               _mm256_extracti128_si256(bytes, 1)));
    }
    return i;
}

static TARGET_AVX2 void average_between(uint32_t *out, const struct summed_row *summed,
                                        size_t count)
{
    struct summed_row rest = *summed;
    if (out && !rest.continues && rest.total <= MAX_TOTAL_IN_WORDS) {
        size_t done = average_in_words(out, summed, count);
        rest.edges += done;
        out += done;
        count -= done;
    }
    average_in_doubles(out, &rest, count);
}

/* Returns one coordinate of eight places, in 256ths of a pixel from the first centre. */
static inline TARGET_AVX2 __m256i locate(const __m256d places[2], double start, double step,
                                         int64_t length)
{
    __m128i halves[2];
    for (int i = 0; i < 2; i++) {
        __m256d at =
            _mm256_add_pd(_mm256_set1_pd(start), _mm256_mul_pd(places[i], _mm256_set1_pd(step)));
        halves[i] = _mm256_cvttpd_epi32(
            _mm256_add_pd(_mm256_mul_pd(at, _mm256_set1_pd(256)), _mm256_set1_pd(0.5)));
    }
    __m256i fine = _mm256_sub_epi32(_mm256_set_m128i(halves[1], halves[0]), _mm256_set1_epi32(128));
    return _mm256_min_epi32(_mm256_max_epi32(fine, _mm256_setzero_si256()),
                            _mm256_set1_epi32((int)(length - 1) * 256));
}

/* Mixes 16-bit lanes, taking `share` out of 256 from `b`. */
static inline TARGET_AVX2 __m256i mix_words(__m256i a, __m256i b, __m256i share)
{
    __m256i sum = _mm256_add_epi16(_mm256_slli_epi16(a, 8),
                                   _mm256_mullo_epi16(_mm256_sub_epi16(b, a), share));
    return _mm256_srli_epi16(_mm256_add_epi16(sum, _mm256_set1_epi16(128)), 8);
}

/* Mixes whole pixels, with a share for each. */
static inline TARGET_AVX2 __m256i mix(__m256i a, __m256i b, __m256i share)
{
    __m256i low = _mm256_set1_epi16(0xff);
    share = _mm256_or_si256(share, _mm256_slli_epi32(share, 16));
    __m256i even = mix_words(_mm256_and_si256(a, low), _mm256_and_si256(b, low), share);
    __m256i odd = mix_words(_mm256_srli_epi16(a, 8), _mm256_srli_epi16(b, 8), share);
    return _mm256_or_si256(even, _mm256_slli_epi16(odd, 8));
}

/* Loads four pairs of pixels. Single loads are faster than the processor's own gathers. */
static inline TARGET_AVX2 __m256 load_pairs(const uint32_t *pixels, int32_t first, int32_t second,
                                            int32_t third, int32_t fourth)
{
    __m256i low =
        _mm256_blend_epi32(_mm256_broadcastq_epi64(_mm_loadu_si64(pixels + first)),
                           _mm256_broadcastq_epi64(_mm_loadu_si64(pixels + second)), 0x0c);
    __m256i high =
        _mm256_blend_epi32(_mm256_broadcastq_epi64(_mm_loadu_si64(pixels + third)),
                           _mm256_broadcastq_epi64(_mm_loadu_si64(pixels + fourth)), 0xc0);
    return _mm256_castsi256_ps(_mm256_blend_epi32(low, high, 0xf0));
}

/* Mixes the pixel at each of `offsets` with a share of the next. */
static inline TARGET_AVX2 __m256i mix_with_next(const uint32_t *pixels,
                                                const int32_t offsets[LANES], __m256i share)
{
    __m256 some = load_pairs(pixels, offsets[0], offsets[1], offsets[4], offsets[5]);
    __m256 others = load_pairs(pixels, offsets[2], offsets[3], offsets[6], offsets[7]);
    __m256 left = _mm256_shuffle_ps(some, others, _MM_SHUFFLE(2, 0, 2, 0));
    __m256 right = _mm256_shuffle_ps(some, others, _MM_SHUFFLE(3, 1, 3, 1));
    return mix(_mm256_castps_si256(left), _mm256_castps_si256(right), share);
}

enum { PLACES_IN_BATCH = 64 };

/* For each of some places on a line, these give the top-left one of the four pixels round it, and
 * the shares of those to its right and below. A place in the last column or row takes the pixel
 * before as its first, with no share, so that all four are within the sprite. */
struct neighborhoods {
    int32_t offsets[PLACES_IN_BATCH], across[PLACES_IN_BATCH], down[PLACES_IN_BATCH];
};

/* Places past `count` are clamped into the sprite like any other. */
static inline TARGET_AVX2 void find_neighborhoods(struct neighborhoods *found,
                                                  struct sprite_line line, int64_t first,
                                                  size_t count)
{
    int width = (int)line.sprite->width, height = (int)line.sprite->height;
    __m256d places[2];
    places[0] = _mm256_add_pd(_mm256_set1_pd((double)first), _mm256_setr_pd(0, 1, 2, 3));
    for (size_t i = 0; i < count; i += LANES) {
        places[1] = _mm256_add_pd(places[0], _mm256_set1_pd(4));
        __m256i x = locate(places, line.start.x, line.step.x, width);
        __m256i y = locate(places, line.start.y, line.step.y, height);
        __m256i column = _mm256_min_epi32(_mm256_srli_epi32(x, 8), _mm256_set1_epi32(width - 2));
        __m256i row = _mm256_min_epi32(_mm256_srli_epi32(y, 8), _mm256_set1_epi32(height - 2));
        store(found->offsets + i,
              _mm256_add_epi32(_mm256_mullo_epi32(row, _mm256_set1_epi32(width)), column));
        store(found->across + i, _mm256_sub_epi32(x, _mm256_slli_epi32(column, 8)));
        store(found->down + i, _mm256_sub_epi32(y, _mm256_slli_epi32(row, 8)));
        places[0] = _mm256_add_pd(places[0], _mm256_set1_pd(LANES));
    }
}

static inline TARGET_AVX2 void mix_neighborhoods(uint32_t *out, const struct sprite *sprite,
                                                 const struct neighborhoods *found, size_t count)
{
    const uint32_t *upper = sprite->pixels, *lower = upper + sprite->width;
    for (size_t i = 0; i < count; i += LANES) {
        __m256i across = load(found->across + i);
        __m256i mixed =
            mix(mix_with_next(upper, found->offsets + i, across),
                mix_with_next(lower, found->offsets + i, across), load(found->down + i));
        if (i + LANES <= count)
            store(out + i, mixed);
        else
            _mm256_maskstore_epi32((int *)out + i, first_lanes(count - i), mixed);
    }
}

static TARGET_AVX2 void interpolate(uint32_t *out, struct sprite_line line, int64_t first,
                                    size_t count)
{
    int64_t width = line.sprite->width, height = line.sprite->height;
    bool fits_lanes = max64(width, height) < INT32_MAX / 256 && width * height <= INT32_MAX;
    if (min64(width, height) < 2 || !fits_lanes) {
        portable_kernels.interpolate(out, line, first, count);
        return;
    }
    for (size_t start = 0; start < count; start += PLACES_IN_BATCH) {
        struct neighborhoods found;
        size_t batch = (size_t)min64((int64_t)(count - start), PLACES_IN_BATCH);
        find_neighborhoods(&found, line, first + (int64_t)start, batch);
        mix_neighborhoods(out + start, line.sprite, &found, batch);
    }
}

static TARGET_AVX2 void pack_rgb(unsigned char *out, const uint32_t *pixels, size_t count)
{
    __m256i drop_alpha = _mm256_broadcastsi128_si256(
        _mm_setr_epi8(0, 1, 2, 4, 5, 6, 8, 9, 10, 12, 13, 14, -1, -1, -1, -1));
    __m256i close_gap = _mm256_setr_epi32(0, 1, 2, 4, 5, 6, 3, 7);
    size_t i = 0;
    /* Each store spills eight bytes into the next three pixels. */
    for (; i + LANES + 3 <= count; i += LANES)
        store(out + 3 * i, _mm256_permutevar8x32_epi32(
                               _mm256_shuffle_epi8(load(pixels + i), drop_alpha), close_gap));
    portable_kernels.pack_rgb(out + 3 * i, pixels + i, count - i);
}

/* The quotients are below 2^16 and correctly rounded, so truncating them is exact. */
static inline TARGET_AVX2 __m256i straighten(__m256i pixels)
{
    __m256i alpha = _mm256_srli_epi32(pixels, 24), half = _mm256_srli_epi32(alpha, 1);
    __m256 divisor = _mm256_cvtepi32_ps(_mm256_max_epi32(alpha, _mm256_set1_epi32(1)));
    __m256i colors = _mm256_slli_epi32(alpha, 24);
    for (int shift = 0; shift < 24; shift += 8) {
        __m256i channel =
            _mm256_and_si256(_mm256_srli_epi32(pixels, shift), _mm256_set1_epi32(0xff));
        __m256i dividend =
            _mm256_add_epi32(_mm256_mullo_epi16(channel, _mm256_set1_epi32(255)), half);
        __m256i quotient =
            _mm256_cvttps_epi32(_mm256_div_ps(_mm256_cvtepi32_ps(dividend), divisor));
        colors = _mm256_or_si256(colors, _mm256_slli_epi32(quotient, shift));
    }
    return colors;
}

static TARGET_AVX2 void pack_rgba(unsigned char *out, const uint32_t *pixels, size_t count)
{
    __m256i alpha_bits = _mm256_set1_epi32((int)COLOR_OPAQUE);
    size_t i = 0;
    for (; i + LANES <= count; i += LANES) {
        __m256i some = load(pixels + i);
        bool translucent = _mm256_testnzc_si256(some, alpha_bits);
        store(out + 4 * i, translucent ? straighten(some) : some);
    }
    portable_kernels.pack_rgba(out + 4 * i, pixels + i, count - i);
}

const struct kernels *avx2_kernels(void)
{
    static const struct kernels kernels = {
        .over = over,
        .paint = paint,
        .paint_masked = paint_masked,
        .cover_line = cover_line,
        .blit = blit,
        .accumulate = accumulate,
        .average = average,
        .sum_running = sum_running,
        .average_between = average_between,
        .interpolate = interpolate,
        .pack_rgb = pack_rgb,
        .pack_rgba = pack_rgba,
    };
    return use_avx2() ? &kernels : NULL;
}

#else

const struct kernels *avx2_kernels(void)
{
    return NULL;
}

#endif
