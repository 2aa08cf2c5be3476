/* simd.h: chooses between portable code and its faster form, which gives the same result. */
#pragma once

#include <stdbool.h>

/* The body of a loop that is compiled more than once: for each instruction set, or pixel size. */
#define ALWAYS_INLINE static inline __attribute__((always_inline))

/* Marks a function that may be called only if use_avx2(). It may also use the instructions for
 * shifting, counting and multiplying bits that come with AVX2. */
#ifdef __x86_64__
#define TARGET_AVX2 __attribute__((target("avx2,bmi,bmi2,lzcnt,pclmul")))
#else
#define TARGET_AVX2
#endif

/* Marks one that may be called only if use_wide_carryless_multiply(). The build for macOS does
 * without, since its compiler refuses these instructions. */
#if defined(__x86_64__) && !defined(__APPLE__)
#define TARGET_WIDE_CARRYLESS_MULTIPLY __attribute__((target("avx512f,vpclmulqdq")))
#endif

/* Whether the processor has it, and TMRENDER_SIMD=off is not in the environment. */
bool use_avx2(void);
/* The same for carry-less products of 512-bit vectors. */
bool use_wide_carryless_multiply(void);
