/* simd.h: chooses between portable code and its faster form, which gives the same result. */
#pragma once

#include <stdbool.h>

/* The body of a loop that is compiled more than once: for each instruction set, or pixel size. */
#define ALWAYS_INLINE static inline __attribute__((always_inline))

/* Marks a function that may be called only if use_avx2(). It may also use the instructions for
 * shifting and counting bits that come with AVX2. */
#ifdef __x86_64__
#define TARGET_AVX2 __attribute__((target("avx2,bmi,bmi2,lzcnt")))
#else
#define TARGET_AVX2
#endif

/* Returns whether the processor has AVX2, and TMRENDER_SIMD=off is not in the environment. */
bool use_avx2(void);
