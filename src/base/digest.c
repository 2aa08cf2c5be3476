#include "base/digest.h"

#include "base/memory.h"
#include "platform/simd.h"

#include <inttypes.h>
#include <stdio.h>
#include <string.h>

/* The library is compiled in, since one more shared object would slow every start. */
#define XXH_INLINE_ALL
#include <xxhash.h>

static struct digest from_library(XXH128_hash_t hash)
{
    return (struct digest){.high = hash.high64, .low = hash.low64};
}

struct digest digest_of(const void *data, size_t size)
{
    return use_avx2() ? digest_of_avx2(data, size) : from_library(XXH3_128bits(data, size));
}

uint64_t hash_bytes(uint64_t hash, const void *data, size_t size)
{
    return XXH3_64bits_withSeed(data, size, hash);
}

bool digests_equal(struct digest a, struct digest b)
{
    return a.high == b.high && a.low == b.low;
}

struct digest_text digest_to_text(struct digest digest)
{
    struct digest_text text;
    snprintf(text.digits, sizeof text.digits, "%016" PRIx64 "%016" PRIx64, digest.high, digest.low);
    return text;
}

/* A hasher is the library's state under another name. */
struct hasher *hasher_new(void)
{
    XXH3_state_t *state = XXH3_createState();
    if (!state)
        memory_exhausted();
    XXH3_128bits_reset(state);
    return (struct hasher *)state;
}

void hasher_add(struct hasher *hasher, const void *data, size_t size)
{
    XXH3_128bits_update((XXH3_state_t *)hasher, data, size);
}

void hasher_add_text(struct hasher *hasher, const char *text)
{
    hasher_add(hasher, text, strlen(text) + 1);
}

struct digest hasher_finish(struct hasher *hasher)
{
    struct digest digest = from_library(XXH3_128bits_digest((XXH3_state_t *)hasher));
    XXH3_freeState((XXH3_state_t *)hasher);
    return digest;
}
