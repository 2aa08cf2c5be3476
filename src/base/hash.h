/* hash.h: quick hashes for tables. They are the same on every machine, but are not secure. */
#pragma once

#include <stddef.h>
#include <stdint.h>

/* Folds `value` into a running hash. It is one-to-one in each argument. */
static inline uint64_t hash_mix(uint64_t hash, uint64_t value)
{
    hash = (hash ^ value) * 0x9e3779b97f4a7c15U;
    hash = (hash ^ hash >> 32) * 0xd6e8feb86659fd93U;
    return hash ^ hash >> 32;
}

/* Folds `size` bytes into a running hash. */
uint64_t hash_bytes(uint64_t hash, const void *data, size_t size);
