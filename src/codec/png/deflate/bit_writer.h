/* bit_writer.h: packs codes into bytes, lowest bit first, without a branch. */
#pragma once

#include <stdint.h>
#include <string.h>

enum {
    MAX_BITS_AT_ONCE = 56,
    BIT_WRITER_OVERRUN = 8, /* bytes past the end of its output that a writer may overwrite */
};

struct bit_writer {
    unsigned char *next; /* the first byte that is not complete */
    uint64_t pending;    /* the bits of that byte */
    unsigned pending_count;
};

/* `bits` has none set above the lowest `count`, which is at most MAX_BITS_AT_ONCE. */
static inline void put_bits(struct bit_writer *writer, uint64_t bits, unsigned count)
{
    uint64_t pending = writer->pending | bits << writer->pending_count;
    unsigned total = writer->pending_count + count;
    memcpy(writer->next, &pending, sizeof pending);
    writer->next += total / 8;
    writer->pending = pending >> (total & ~7U);
    writer->pending_count = total % 8;
}

static inline void pad_to_byte(struct bit_writer *writer)
{
    put_bits(writer, 0, -writer->pending_count % 8);
}
