#include "base/base64.h"

#include "base/memory.h"

enum { INVALID, SKIPPED, FIRST_DIGIT };

#define RUN_OF_2(c, value) [c] = FIRST_DIGIT + (value), [(c) + 1] = FIRST_DIGIT + (value) + 1
#define RUN_OF_4(c, value) RUN_OF_2(c, value), RUN_OF_2((c) + 2, (value) + 2)
#define RUN_OF_8(c, value) RUN_OF_4(c, value), RUN_OF_4((c) + 4, (value) + 4)
#define RUN_OF_10(c, value) RUN_OF_8(c, value), RUN_OF_2((c) + 8, (value) + 8)
#define RUN_OF_26(c, value)                                                                        \
    RUN_OF_10(c, value), RUN_OF_8((c) + 10, (value) + 10), RUN_OF_8((c) + 18, (value) + 18)

static const unsigned char meanings[256] = {
    RUN_OF_26('A', 0),        RUN_OF_26('a', 26), RUN_OF_10('0', 52), ['+'] = FIRST_DIGIT + 62,
    ['/'] = FIRST_DIGIT + 63, ['='] = SKIPPED,    [' '] = SKIPPED,    ['\t'] = SKIPPED,
    ['\r'] = SKIPPED,         ['\n'] = SKIPPED,
};

/* Returns false unless all four characters are digits. */
static bool decode_group(const char *text, unsigned char *out)
{
    uint32_t bits = 0, faults = 0;
    for (int i = 0; i < 4; i++) {
        uint32_t digit = meanings[(unsigned char)text[i]] - (uint32_t)FIRST_DIGIT;
        faults |= digit;
        bits = bits << 6 | digit;
    }
    for (int i = 0; i < 3; i++)
        out[i] = (unsigned char)(bits >> (16 - 8 * i));
    return faults < 64;
}

bool base64_decode(struct base64 *state, const char *text, size_t length, unsigned char *out,
                   size_t *size, struct error *err)
{
    struct base64 pending = *state;
    size_t count = 0;
    for (size_t i = 0; i < length; i++) {
        /* Whole groups are the usual thing, and go much faster. */
        for (; !pending.bit_count && i + 4 < length; i += 4) {
            if (!decode_group(text + i, out + count))
                break;
            count += 3;
        }
        uint32_t meaning = meanings[(unsigned char)text[i]];
        if (meaning == INVALID)
            return FAIL(err, "'%c' is not a base64 character", text[i]);
        if (meaning == SKIPPED)
            continue;
        pending.bits = pending.bits << 6 | (meaning - FIRST_DIGIT);
        pending.bit_count += 6;
        if (pending.bit_count >= 8) {
            pending.bit_count -= 8;
            out[count++] = (unsigned char)(pending.bits >> pending.bit_count);
        }
    }
    *state = pending;
    *size = count;
    return true;
}

char *base64_encode(const unsigned char *data, size_t size)
{
    static const char digits[] = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";
    char *text = allocate((size + 2) / 3 * 4 + 1, 1), *out = text;
    for (size_t start = 0; start < size; start += 3) {
        size_t left = size - start;
        uint32_t bits = 0;
        for (size_t i = 0; i < 3; i++)
            bits = bits << 8 | (i < left ? data[start + i] : 0U);
        for (size_t i = 0; i < 4; i++)
            *out++ = (char)(i <= left ? digits[bits >> (18 - 6 * i) & 63] : '=');
    }
    return text;
}
