/* bit_writer.h: packs codes into bytes, lowest bit first, without a branch. */
#pragma once

#include "base/memory.h"

#include <stdint.h>
#include <string.h>

enum { MAX_BITS_AT_ONCE = 56 };

struct bit_writer {
    struct bytes *out;   /* Its count lags behind, until settle_bits(). */
    unsigned char *next; /* This is the first byte that is not complete. */
    uint64_t pending;    /* These are the bits of that byte. */
    unsigned pending_count;
};

/* Appends to `out`. */
static inline struct bit_writer bit_writer_for(struct bytes *out)
{
    LIST_RESERVE(*out, 0);
    return (struct bit_writer){.out = out, .next = out->items + out->count};
}

/* Counts the complete bytes in the output. */
static inline void settle_bits(const struct bit_writer *writer)
{
    writer->out->count = (size_t)(writer->next - writer->out->items);
}

/* Bits may be put only where room has been made for them. */
static inline void reserve_bits(struct bit_writer *writer, size_t count)
{
    settle_bits(writer);
    LIST_RESERVE(*writer->out, count / 8 + 1 + sizeof writer->pending);
    writer->next = writer->out->items + writer->out->count;
}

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
