/* The ground is fractal gradient noise. It uses integers only, so a seed gives the same map on
 * every machine. Users keep maps by their seeds: the values must not change. */
#include "generate/generate.h"

#include "base/pipeline.h"

#include <stdlib.h>
#include <string.h>

enum { MAX_OCTAVES = 16, NOISE_LEVELS = 4096, MAX_NOISE_RUN = 1024 };

struct noise {
    struct octave {
        uint64_t seed;
        int32_t wavelength, shift_x, shift_y; /* They are in cells. */
        int32_t weight;
    } octaves[MAX_OCTAVES];
    int octave_count;
};

/* Each bit of the result depends on all three arguments. */
static uint64_t noise_hash(uint64_t seed, uint64_t x, uint64_t y)
{
    uint64_t bits = seed + x * 0x9e3779b97f4a7c15U + y * 0xc2b2ae3d27d4eb4fU;
    bits = (bits ^ bits >> 32) * 0xd6e8feb86659fd93U;
    bits = (bits ^ bits >> 32) * 0xd6e8feb86659fd93U;
    return bits ^ bits >> 32;
}

/* Fractions have 12 bits, so the product of two fits in 32. A step along a row has 12 more. */
enum { ONE = 1 << 12, FINE_ONE = ONE * ONE, FIRST_WEIGHT = 1024, MIN_WAVELENGTH = 3 };

/* The largest features are about `wavelength` cells across, from 2 to 4096. */
static struct noise noise_new(uint64_t seed, int32_t wavelength)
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

/* Gives the values, from 0 to below NOISE_LEVELS, of a run of cells from `x`,`y` rightwards. */
static void noise_run(const struct noise *noise, int64_t x, int64_t y, size_t count,
                      int32_t *levels)
{
    memset(levels, 0, count * sizeof *levels);
    for (int i = 0; i < noise->octave_count; i++)
        add_octave(&noise->octaves[i], x, y, (int32_t)count, levels);
    for (size_t i = 0; i < count; i++)
        levels[i] = (int32_t)clamp64(NOISE_LEVELS / 2 + levels[i] / (3 * FIRST_WEIGHT), 0,
                                     NOISE_LEVELS - 1);
}

enum { JOB_CELLS = 1 << 16, MAX_SAMPLES_A_SIDE = 96, WHOLE = 1 << 16 };

enum terrain { DEEP_SEA, SEA, SHALLOWS, SAND, GRASS, WOODS, HILLS, ROCK, SNOW, TERRAIN_COUNT };

#define RGB(hex) (0xff000000U | (hex) >> 16 | ((hex)&0xff00) | ((hex)&0xff) << 16)
static struct palette_entry terrain_colors[TERRAIN_COUNT] = {
    {DEEP_SEA, RGB(0x1d4a86)}, {SEA, RGB(0x2868ac)},   {SHALLOWS, RGB(0x4aa3cf)},
    {SAND, RGB(0xe6d198)},     {GRASS, RGB(0x7cb854)}, {WOODS, RGB(0x35793f)},
    {HILLS, RGB(0x8d9560)},    {ROCK, RGB(0x807c7a)},  {SNOW, RGB(0xf2f4f5)},
};

/* For each terrain, this percentage of the map has that terrain or a lower one. Woods have no
 * height of their own: they are the grass outside the driest DRY_PERCENT of the map. */
static const int64_t terrain_tops[TERRAIN_COUNT] = {24, 42, 50, 54, 86, 86, 94, 98, 100};
enum { DRY_PERCENT = 58 };

struct generator {
    const struct map_recipe *recipe;
    uint64_t seed;
    size_t color_count;
    struct noise height, wetness;
    uint32_t gid_by_height[NOISE_LEVELS];
    int32_t wet_level; /* It is NOISE_LEVELS if there are no woods. */
    uint32_t *slots[MAX_SLOTS];
    gid_sink sink;
    void *context;
};

struct palette recipe_palette(const struct map_recipe *recipe)
{
    return recipe->palette.count ? recipe->palette
                                 : (struct palette){terrain_colors, TERRAIN_COUNT, TERRAIN_COUNT};
}

/* Finds for each level how much of the map lies lower, out of WHOLE. Cutting the levels by these
 * gives every map both land and sea, whatever its size and seed. */
static void measure_shares(const struct noise *noise, const struct grid *grid, int64_t *shares)
{
    int64_t counts[NOISE_LEVELS] = {0};
    int64_t columns = min64(grid->columns, MAX_SAMPLES_A_SIDE);
    int64_t rows = min64(grid->rows, MAX_SAMPLES_A_SIDE);
    for (int64_t i = 0; i < columns * rows; i++) {
        int32_t level;
        noise_run(noise, i % columns * grid->columns / columns, i / columns * grid->rows / rows, 1,
                  &level);
        counts[level]++;
    }
    int64_t lower = 0;
    for (int level = 0; level < NOISE_LEVELS; level++) {
        shares[level] = (2 * lower + counts[level]) * (WHOLE - 1) / (2 * columns * rows);
        lower += counts[level];
    }
}

static uint32_t terrain_at_share(int64_t share)
{
    uint32_t terrain = 0;
    while (share * 100 >= terrain_tops[terrain] * WHOLE)
        terrain++;
    return terrain;
}

static void prepare_terrain(struct generator *generator)
{
    const struct grid *grid = &generator->recipe->grid;
    bool has_terrain_colors = !generator->recipe->palette.count;
    /* A small map is an island or a bay, and a large one has several continents. */
    int64_t side = min64(max64(grid->columns, grid->rows), 3 * min64(grid->columns, grid->rows));
    int32_t wavelength = (int32_t)min64(8 + side * 3 / 10, 2048);
    generator->height = noise_new(noise_hash(generator->seed, 1, 0), wavelength);
    generator->wetness = noise_new(noise_hash(generator->seed, 2, 0), wavelength / 2);

    int64_t shares[NOISE_LEVELS];
    measure_shares(&generator->height, grid, shares);
    for (size_t level = 0; level < NOISE_LEVELS; level++) {
        uint32_t color = (uint32_t)((size_t)shares[level] * generator->color_count / WHOLE);
        generator->gid_by_height[level] =
            1 + (has_terrain_colors ? terrain_at_share(shares[level]) : color);
    }
    generator->wet_level = NOISE_LEVELS;
    measure_shares(&generator->wetness, grid, shares);
    while (has_terrain_colors && generator->wet_level &&
           shares[generator->wet_level - 1] * 100 >= DRY_PERCENT * WHOLE)
        generator->wet_level--;
}

static void fill_terrain(const struct generator *generator, int64_t x, int64_t y, size_t count,
                         uint32_t *gids)
{
    int32_t heights[MAX_NOISE_RUN], wetness[MAX_NOISE_RUN];
    noise_run(&generator->height, x, y, count, heights);
    noise_run(&generator->wetness, x, y, count, wetness);
    for (size_t i = 0; i < count; i++) {
        uint32_t gid = generator->gid_by_height[heights[i]];
        gids[i] = gid == 1 + GRASS && wetness[i] >= generator->wet_level ? 1 + WOODS : gid;
    }
}

static void fill_random(const struct generator *generator, int64_t x, int64_t y, size_t count,
                        uint32_t *gids)
{
    for (size_t i = 0; i < count; i++) {
        uint64_t fraction = noise_hash(generator->seed, (uint64_t)x + i, (uint64_t)y) >> 32;
        gids[i] = 1 + (uint32_t)(fraction * generator->color_count >> 32);
    }
}

static int64_t job_length(const struct generator *generator, struct job job)
{
    const struct grid *grid = &generator->recipe->grid;
    return min64(grid->columns * grid->rows - (int64_t)job.index * JOB_CELLS, JOB_CELLS);
}

static void fill_job(void *context, struct job job)
{
    struct generator *generator = context;
    int64_t columns = generator->recipe->grid.columns, length = job_length(generator, job);
    if (!generator->slots[job.slot])
        generator->slots[job.slot] = allocate(JOB_CELLS, sizeof(uint32_t));
    for (int64_t done = 0; done < length;) {
        int64_t cell = (int64_t)job.index * JOB_CELLS + done, x = cell % columns;
        int64_t count = min64(min64(columns - x, length - done), MAX_NOISE_RUN);
        uint32_t *gids = generator->slots[job.slot] + done;
        if (generator->recipe->style == STYLE_TERRAIN)
            fill_terrain(generator, x, cell / columns, (size_t)count, gids);
        else
            fill_random(generator, x, cell / columns, (size_t)count, gids);
        done += count;
    }
}

static bool pass_on_job(void *context, struct job job)
{
    const struct generator *generator = context;
    return generator->sink(generator->context, generator->slots[job.slot],
                           (size_t)job_length(generator, job));
}

bool generate_gids(const struct map_recipe *recipe, gid_sink sink, void *context)
{
    struct generator generator = {.recipe = recipe,
                                  .seed = noise_hash(recipe->seed, 1, 1),
                                  .color_count = recipe_palette(recipe).count,
                                  .sink = sink,
                                  .context = context};
    if (recipe->style == STYLE_TERRAIN)
        prepare_terrain(&generator);
    size_t job_count = (size_t)ceil_divide(recipe->grid.columns * recipe->grid.rows, JOB_CELLS);
    bool done = pipeline_run(
        &(struct pipeline){job_count, recipe->threads, &generator, fill_job, pass_on_job});
    for (size_t i = 0; i < MAX_SLOTS; i++)
        free(generator.slots[i]);
    return done;
}
