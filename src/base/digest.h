/* digest.h: a 128-bit hash of content, XXH3-128 with no seed. It is the same on every machine, and
 * stored formats rely on that. It tells versions apart, but is no defence against forgery. */
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

struct digest {
    uint64_t high, low;
};

/* Holds 32 hexadecimal digits, as xxhsum prints them. */
struct digest_text {
    char digits[33];
};

struct digest digest_of(const void *data, size_t size);
/* This is digest_of() for a processor that has AVX2, which digest_of() calls when it can. */
struct digest digest_of_avx2(const void *data, size_t size);
bool digests_equal(struct digest a, struct digest b);
struct digest_text digest_to_text(struct digest digest);

/* Hashes content that comes in parts. It belongs to one thread. */
struct hasher;

struct hasher *hasher_new(void);
void hasher_add(struct hasher *hasher, const void *data, size_t size);
/* Adds the text with its NUL, so that it cannot run into what follows. */
void hasher_add_text(struct hasher *hasher, const char *text);
/* Frees the hasher. */
struct digest hasher_finish(struct hasher *hasher);

/* These two are quicker, shorter hashes, for tables. The first folds `value` into a running hash,
 * and is one-to-one in each argument. */
static inline uint64_t hash_mix(uint64_t hash, uint64_t value)
{
    hash = (hash ^ value) * 0x9e3779b97f4a7c15U;
    hash = (hash ^ hash >> 32) * 0xd6e8feb86659fd93U;
    return hash ^ hash >> 32;
}

/* Folds `size` bytes into a running hash. */
uint64_t hash_bytes(uint64_t hash, const void *data, size_t size);
