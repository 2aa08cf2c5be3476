/* tally.h: counts the files of a run. Any thread may count, and a NULL tally counts nothing. */
#pragma once

#include <stdatomic.h>
#include <stdint.h>

struct tally {
    _Atomic int64_t written, kept;
    _Atomic int64_t bytes; /* of those that were written */
};

static inline void tally_written(struct tally *tally, int64_t size)
{
    if (!tally)
        return;
    tally->written++;
    tally->bytes += size;
}

/* Counts files that were up to date, and so were left alone. */
static inline void tally_kept(struct tally *tally, int64_t count)
{
    if (tally)
        tally->kept += count;
}

static inline void tally_add(struct tally *tally, const struct tally *part)
{
    if (!tally)
        return;
    tally->written += part->written;
    tally->kept += part->kept;
    tally->bytes += part->bytes;
}
