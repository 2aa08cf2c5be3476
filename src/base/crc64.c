/* No library that we link has this checksum. Polynomials are held with x^0 as the highest bit. */
#include "base/crc64.h"

#include "platform/threads.h"

#include <string.h>

#define POLYNOMIAL UINT64_C(0xc96c5795d7870f42)

/* This is the remainder of each byte, when so many more follow it. */
static uint64_t remainders[8][256];

static void fill_table(void)
{
    for (size_t byte = 0; byte < 256; byte++) {
        uint64_t remainder = byte;
        for (size_t following = 0; following < 8; following++) {
            for (int bit = 0; bit < 8; bit++)
                remainder = remainder >> 1 ^ (remainder & 1) * POLYNOMIAL;
            remainders[following][byte] = remainder;
        }
    }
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

uint64_t crc64(uint64_t before, const void *data, size_t size)
{
    static struct once once = ONCE_INITIALIZER;
    run_once(&once, fill_table);
    return ~divide(~before, data, size);
}
