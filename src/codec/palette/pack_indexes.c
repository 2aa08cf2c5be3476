#include "codec/palette/pack_indexes.h"

#include "platform/simd.h"

#include <string.h>

enum { RUN_SIZE = 32 }; /* packed bytes, which the compiler makes together */

int index_depth(size_t palette_size)
{
    int depth = 1;
    while (palette_size > (size_t)1 << depth)
        depth *= 2;
    return depth;
}

ALWAYS_INLINE void pack_run(const unsigned char *indexes, int depth, size_t size,
                            unsigned char *out)
{
    size_t in_byte = (size_t)(8 / depth);
    unsigned char packed[RUN_SIZE];
    for (size_t i = 0; i < RUN_SIZE; i++) {
        unsigned char bits = 0;
        for (size_t k = 0; k < in_byte; k++)
            bits = (unsigned char)(bits << depth | indexes[i * in_byte + k]);
        packed[i] = bits;
    }
    memcpy(out, packed, size);
}

ALWAYS_INLINE void pack_runs(const unsigned char *indexes, size_t count, int depth,
                             unsigned char *out)
{
    size_t in_run = (size_t)(RUN_SIZE * 8 / depth);
    for (; count >= in_run; count -= in_run) {
        pack_run(indexes, depth, RUN_SIZE, out);
        indexes += in_run;
        out += RUN_SIZE;
    }
    unsigned char rest[RUN_SIZE * 8] = {0};
    memcpy(rest, indexes, count);
    pack_run(rest, depth, packed_indexes_size(count, depth), out);
}

/* Gives each depth a loop of its own. */
void pack_indexes(const unsigned char *indexes, size_t count, int depth, unsigned char *out)
{
    if (depth == 4)
        pack_runs(indexes, count, 4, out);
    else if (depth == 2)
        pack_runs(indexes, count, 2, out);
    else
        pack_runs(indexes, count, 1, out);
}
