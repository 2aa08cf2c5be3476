/* noise.h: fractal gradient noise over the cells of a map. It uses integers only, so a seed gives
 * the same values on every machine. Users keep maps by their seeds: the values must not change. */
#pragma once

#include <stddef.h>
#include <stdint.h>

enum { MAX_OCTAVES = 16, NOISE_LEVELS = 4096, MAX_NOISE_RUN = 1024 };

struct noise {
    struct octave {
        uint64_t seed;
        int32_t wavelength, shift_x, shift_y; /* They are in cells. */
        int32_t weight;
    } octaves[MAX_OCTAVES];
    int octave_count;
};

/* The largest features are about `wavelength` cells across, from 2 to 4096. */
struct noise noise_new(uint64_t seed, int32_t wavelength);
/* Gives the values, from 0 to below NOISE_LEVELS, of a run of cells from `x`,`y` rightwards. */
void noise_run(const struct noise *noise, int64_t x, int64_t y, size_t count, int32_t *levels);

/* Each bit of the result depends on all three arguments. */
static inline uint64_t noise_hash(uint64_t seed, uint64_t x, uint64_t y)
{
    uint64_t bits = seed + x * 0x9e3779b97f4a7c15U + y * 0xc2b2ae3d27d4eb4fU;
    bits = (bits ^ bits >> 32) * 0xd6e8feb86659fd93U;
    bits = (bits ^ bits >> 32) * 0xd6e8feb86659fd93U;
    return bits ^ bits >> 32;
}
