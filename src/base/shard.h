/* shard.h: shares work out among runs that know nothing of each other. Each piece of work has a
 * key, which is the same on every machine. */
#pragma once

#include "base/digest.h"

#include <stdbool.h>

/* The `number`th of `count` parts of the work, from 1. All zero is the whole. */
struct shard {
    int64_t number, count;
};

static inline uint64_t shard_key_add(uint64_t key, const char *text)
{
    for (; *text; text++)
        key = hash_mix(key, (unsigned char)*text);
    return key;
}

static inline bool shard_takes(struct shard shard, uint64_t key)
{
    return !shard.count || hash_mix(0, key) % (uint64_t)shard.count == (uint64_t)shard.number - 1;
}
