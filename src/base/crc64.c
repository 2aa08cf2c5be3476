/* No library that we link has this checksum. Polynomials are held with x^0 as the highest bit. */
#include "base/crc64.h"

#include "platform/simd.h"
#include "platform/threads.h"

#include <string.h>

#ifdef __x86_64__
#include <immintrin.h>
#endif

enum { FOLD_SIZE = 64 }; /* bytes */

/* What each byte leaves, when so many more follow it. */
static uint64_t remainders[8][256];
/* What moves each half of 16 bytes on by FOLD_SIZE. */
static uint64_t fold_factors[2];

static uint64_t times_power_of_x(uint64_t value, int power)
{
    for (int i = 0; i < power; i++)
        value = value >> 1 ^ (value & 1) * 0xc96c5795d7870f42;
    return value;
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
    /* A carry-less product comes out multiplied by x, so each power is one less. */
    uint64_t one = (uint64_t)1 << 63;
    fold_factors[0] = times_power_of_x(one, 8 * FOLD_SIZE + 64 - 1);
    fold_factors[1] = times_power_of_x(one, 8 * FOLD_SIZE - 1);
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

uint64_t crc64(uint64_t before, const void *data, size_t size)
{
    static struct once once = ONCE_INITIALIZER;
    run_once(&once, fill_tables);
    const unsigned char *bytes = data;
    uint64_t remainder = ~before;
    size_t folded = use_avx2() ? size - size % FOLD_SIZE : 0;
    if (folded)
        remainder = divide_by_folding(remainder, bytes, folded);
    return ~divide(remainder, bytes + folded, size - folded);
}
