/* base64.h: encodes base64, and decodes it as it arrives in parts, split anywhere. White space is
 * ignored. */
#pragma once

#include "base/error.h"

#include <stddef.h>
#include <stdint.h>

/* The state starts zeroed. */
struct base64 {
    uint32_t bits;
    int bit_count;
};

/* The most bytes that `length` characters can add. */
static inline size_t base64_room(size_t length)
{
    return length / 4 * 3 + 3;
}

bool base64_decode(struct base64 *state, const char *text, size_t length, unsigned char *out,
                   size_t *size, struct error *err);
/* The text is padded, on one line, and ends in a NUL. The caller frees it. */
char *base64_encode(const unsigned char *data, size_t size);
