/* No library that we link has this checksum. Polynomials are held with x^0 as the highest bit. */
#include "base/crc64.h"

#include "platform/simd.h"
#include "platform/threads.h"

#include <string.h>

#ifdef __x86_64__
#include <immintrin.h>
#endif

/* So many bytes are folded at a time, with vectors of 128 and of 512 bits. */
enum { FOLD_SIZE = 64, WIDE_FOLD_SIZE = 256 };

/* This is the remainder of each byte, when so many more follow it. */
static uint64_t remainders[8][256];
/* These move each half of 16 bytes on by one fold. */
static uint64_t fold_factors[2], wide_fold_factors[2];

static uint64_t times_power_of_x(uint64_t value, int power)
{
    for (int i = 0; i < power; i++)
        value = value >> 1 ^ (value & 1) * 0xc96c5795d7870f42;
    return value;
}

/* A carry-less product comes out multiplied by x, so each power is one less. */
static void fill_fold_factors(uint64_t factors[2], int size)
{
    factors[1] = times_power_of_x((uint64_t)1 << 63, 8 * size - 1);
    factors[0] = times_power_of_x(factors[1], 64);
}

static void fill_tables(void)
{
    for (size_t byte = 0; byte < 256; byte++) {
        uint64_t remainder = byte;
        for (size_t following = 0; following < 8; following++) {
            remainder = times_power_of_x(remainder, 8);
            remainders[following][byte] = remainder;
        }
    }
    fill_fold_factors(fold_factors, FOLD_SIZE);
    fill_fold_factors(wide_fold_factors, WIDE_FOLD_SIZE);
}

static uint64_t divide(uint64_t remainder, const unsigned char *bytes, size_t size)
{
    for (; size >= 8; size -= 8) {
        uint64_t word;
        memcpy(&word, bytes, sizeof word);
        bytes += 8;
        word ^= remainder;
        remainder = 0;
        for (size_t i = 0; i < 8; i++)
            remainder ^= remainders[7 - i][word >> 8 * i & 0xff];
    }
    for (size_t i = 0; i < size; i++)
        remainder = remainder >> 8 ^ remainders[0][(remainder ^ bytes[i]) & 0xff];
    return remainder;
}

#ifdef __x86_64__
/* Folds the bytes, a multiple of FOLD_SIZE, into that many which leave the same remainder. */
static TARGET_AVX2 uint64_t divide_by_folding(uint64_t remainder, const unsigned char *bytes,
                                              size_t size)
{
    __m128i factors = _mm_loadu_si128((const void *)fold_factors);
    __m128i lanes[FOLD_SIZE / sizeof(__m128i)];
    memcpy(lanes, bytes, FOLD_SIZE);
    lanes[0] ^= _mm_cvtsi64_si128((long long)remainder);
    for (size_t start = FOLD_SIZE; start < size; start += FOLD_SIZE)
        for (size_t i = 0; i < FOLD_SIZE / sizeof *lanes; i++)
            lanes[i] = _mm_clmulepi64_si128(lanes[i], factors, 0x00) ^
                       _mm_clmulepi64_si128(lanes[i], factors, 0x11) ^
                       _mm_loadu_si128((const void *)(bytes + start + i * sizeof *lanes));
    return divide(0, (const unsigned char *)lanes, FOLD_SIZE);
}
#else
#define divide_by_folding divide
#endif

#ifdef TARGET_WIDE_CARRYLESS_MULTIPLY
/* Does the same for a multiple of WIDE_FOLD_SIZE. */
static TARGET_WIDE_CARRYLESS_MULTIPLY uint64_t divide_by_wide_folding(uint64_t remainder,
                                                                      const unsigned char *bytes,
                                                                      size_t size)
{
    __m512i factors = _mm512_broadcast_i32x4(_mm_loadu_si128((const void *)wide_fold_factors));
    __m512i lanes[WIDE_FOLD_SIZE / sizeof(__m512i)];
    memcpy(lanes, bytes, WIDE_FOLD_SIZE);
    lanes[0] ^= _mm512_set_epi64(0, 0, 0, 0, 0, 0, 0, (long long)remainder);
    for (size_t start = WIDE_FOLD_SIZE; start < size; start += WIDE_FOLD_SIZE)
        for (size_t i = 0; i < WIDE_FOLD_SIZE / sizeof *lanes; i++)
            lanes[i] = _mm512_clmulepi64_epi128(lanes[i], factors, 0x00) ^
                       _mm512_clmulepi64_epi128(lanes[i], factors, 0x11) ^
                       _mm512_loadu_si512(bytes + start + i * sizeof *lanes);
    return divide_by_folding(0, (const unsigned char *)lanes, WIDE_FOLD_SIZE);
}
#else
#define divide_by_wide_folding divide
#endif

uint64_t crc64(uint64_t before, const void *data, size_t size)
{
    static struct once once = ONCE_INITIALIZER;
    run_once(&once, fill_tables);
    const unsigned char *bytes = data;
    uint64_t remainder = ~before;
    if (size >= WIDE_FOLD_SIZE && use_wide_carryless_multiply()) {
        size_t folded = size - size % WIDE_FOLD_SIZE;
        remainder = divide_by_wide_folding(remainder, bytes, folded);
        bytes += folded;
        size -= folded;
    }
    if (size >= FOLD_SIZE && use_avx2()) {
        size_t folded = size - size % FOLD_SIZE;
        remainder = divide_by_folding(remainder, bytes, folded);
        bytes += folded;
        size -= folded;
    }
    return ~divide(remainder, bytes, size);
}
