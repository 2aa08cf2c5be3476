/* XXH3 picks its instructions when it is compiled, so its form for AVX2, which is twice as fast on
 * long inputs, needs a file of its own. Both forms give the same hash. */
#include "base/digest.h"

#ifdef __x86_64__
#include <immintrin.h>
#include <stdlib.h>
#include <string.h>
#ifdef __clang__
#pragma clang attribute push(__attribute__((target("avx2"))), apply_to = function)
#else
#pragma GCC target("avx2")
#endif
#define XXH_VECTOR XXH_AVX2
#endif

#define XXH_INLINE_ALL
#include <xxhash.h>

struct digest digest_of_avx2(const void *data, size_t size)
{
    XXH128_hash_t hash = XXH3_128bits(data, size);
    return (struct digest){.high = hash.high64, .low = hash.low64};
}

#if defined __x86_64__ && defined __clang__
#pragma clang attribute pop
#endif
