/* A word holds eight characters, with the first in its lowest byte. */
#include "load/tree/csv_numbers.h"

#include <string.h>

#define EACH_BYTE(byte) (UINT64_C(0x0101010101010101) * (byte))
#define EACH_PAIR(pair) (UINT64_C(0x0001000100010001) * (pair))

enum { PAIRS_IN_WORD = 4 };

/* Each byte is a digit's value. Neighbours are joined into pairs, then fours, then all eight. */
static uint32_t join_digits(uint64_t digits)
{
    digits = (digits * (10 << 8 | 1) >> 8) & EACH_PAIR(0xff);
    digits = (digits * (100 << 16 | 1) >> 16) & UINT64_C(0x0000ffff0000ffff);
    return (uint32_t)(digits * (UINT64_C(10000) << 32 | 1) >> 32);
}

size_t csv_read_short_numbers(const char **text, const char *end, uint32_t *numbers, size_t room)
{
    const char *next = *text;
    size_t count = 0;
    uint64_t word;
    while (end - next >= (ptrdiff_t)sizeof word && count + PAIRS_IN_WORD <= room) {
        memcpy(&word, next, sizeof word);
        /* Most cells of most layers are empty. */
        if (word == EACH_PAIR(',' << 8 | '0')) {
            memset(numbers + count, 0, PAIRS_IN_WORD * sizeof *numbers);
            count += PAIRS_IN_WORD;
            next += sizeof word;
            continue;
        }
        uint64_t values = word ^ EACH_BYTE('0');
        uint64_t others = ((values + EACH_BYTE(0x80 - 10)) | values) & EACH_BYTE(0x80);
        /* Four numbers of one digit are common too. */
        if ((word & EACH_PAIR(0xff00)) == EACH_PAIR(',' << 8) && !(others & EACH_PAIR(0xff))) {
            for (size_t i = 0; i < PAIRS_IN_WORD; i++)
                numbers[count++] = (uint8_t)(values >> 16 * i);
            next += sizeof word;
            continue;
        }
        int length = others ? __builtin_ctzll(others) / 8 : 0;
        if (!length || next[length] != ',')
            break;
        numbers[count++] = join_digits(values << (64 - 8 * length));
        next += length + 1;
    }
    *text = next;
    return count;
}
