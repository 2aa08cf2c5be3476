#include "generate/noise.h"

#include "base/integers.h"

#include <string.h>

/* Fractions have 12 bits, so the product of two fits in 32. A step along a row has 12 more. */
enum { ONE = 1 << 12, FINE_ONE = ONE * ONE, FIRST_WEIGHT = 1024, MIN_WAVELENGTH = 3 };

struct noise noise_new(uint64_t seed, int32_t wavelength)
{
    struct noise noise = {0};
    int32_t weight = FIRST_WEIGHT;
    do {
        /* The lattices are shifted and out of step, so that their lines do not add up. */
        uint64_t bits = noise_hash(seed, (uint64_t)noise.octave_count, 0);
        noise.octaves[noise.octave_count++] =
            (struct octave){.seed = bits,
                            .wavelength = wavelength,
                            .shift_x = (int32_t)(bits >> 16 & 0xffff),
                            .shift_y = (int32_t)(bits >> 32 & 0xffff),
                            .weight = weight};
        wavelength = wavelength * 15 / 32;
        weight = weight * 17 / 32;
    } while (wavelength >= MIN_WAVELENGTH);
    return noise;
}

static int32_t ease(int32_t fraction)
{
    return fraction * fraction / ONE * (3 * ONE - 2 * fraction) / ONE;
}

static int32_t mix(int32_t from, int32_t to, int32_t fraction)
{
    return from + (to - from) * fraction / ONE;
}

/* Where a row of cells crosses a line of the lattice: the value there, and its slope. */
struct crossing {
    int32_t value, slope;
};

/* A hash holds several signed fractions. */
static int32_t hash_part(uint64_t bits, int part)
{
    return (int32_t)(bits >> 16 * part & (2 * ONE - 1)) - ONE;
}

/* Each lattice point has a height as well as a gradient, or all would lie at sea level. */
static struct crossing cross(const struct octave *octave, int64_t column, int64_t row, int32_t down)
{
    uint64_t above = noise_hash(octave->seed, (uint64_t)column, (uint64_t)row);
    uint64_t below = noise_hash(octave->seed, (uint64_t)column, (uint64_t)row + 1);
    int32_t blend = ease(down);
    int32_t from_above = hash_part(above, 2) / 4 + hash_part(above, 1) * down / ONE;
    int32_t from_below = hash_part(below, 2) / 4 + hash_part(below, 1) * (down - ONE) / ONE;
    return (struct crossing){.value = mix(from_above, from_below, blend),
                             .slope = mix(hash_part(above, 0), hash_part(below, 0), blend)};
}

static void add_octave(const struct octave *octave, int64_t x, int64_t y, int32_t count,
                       int32_t *sums)
{
    int32_t wavelength = octave->wavelength, weight = octave->weight, step = FINE_ONE / wavelength;
    int64_t column = (x + octave->shift_x) / wavelength, row = (y + octave->shift_y) / wavelength;
    int32_t start = (int32_t)((x + octave->shift_x) % wavelength);
    int32_t down = (int32_t)((y + octave->shift_y) % wavelength) * step / ONE;
    struct crossing left = cross(octave, column, row, down);
    for (; count; column++) {
        struct crossing right = cross(octave, column + 1, row, down);
        int32_t length = (int32_t)min64(wavelength - start, count);
        for (int32_t i = 0; i < length; i++) {
            int32_t across = (start + i) * step / ONE;
            sums[i] += weight * mix(left.value + left.slope * across / ONE,
                                    right.value + right.slope * (across - ONE) / ONE, ease(across));
        }
        sums += length;
        count -= length;
        left = right;
        start = 0;
    }
}

void noise_run(const struct noise *noise, int64_t x, int64_t y, size_t count, int32_t *levels)
{
    memset(levels, 0, count * sizeof *levels);
    for (int i = 0; i < noise->octave_count; i++)
        add_octave(&noise->octaves[i], x, y, (int32_t)count, levels);
    for (size_t i = 0; i < count; i++)
        levels[i] = (int32_t)clamp64(NOISE_LEVELS / 2 + levels[i] / (3 * FIRST_WEIGHT), 0,
                                     NOISE_LEVELS - 1);
}
