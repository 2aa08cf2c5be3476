/* support.h: what the unit tests share. They run from the project's root, and are seeded, so a
 * failure repeats. */
#pragma once

#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>

#include <cmocka.h>

#include "base/memory.h"
#include "geometry/geometry.h"

struct random {
    uint64_t state;
};

uint32_t random_word(struct random *random);
/* Both ends included. */
int64_t random_between(struct random *random, int64_t low, int64_t high);
/* Premultiplied; often clear or opaque. */
uint32_t random_pixel(struct random *random);
/* Not empty, and within `bounds`. */
struct rect random_rect(struct random *random, struct rect bounds);

/* A new file's name. It is removed with `arena`. */
const char *scratch_file(struct arena *arena);
struct bytes read_file(struct arena *arena, const char *path);
/* Straight RGBA, as libpng reads it. Asserts the size. */
const uint32_t *read_png(struct arena *arena, const char *path, struct position size);

int run_base_tests(void);
int run_cell_tests(void);
int run_deflate_tests(void);
int run_glob_tests(void);
int run_grid_tests(void);
int run_kernel_tests(void);
int run_outline_tests(void);
int run_path_tests(void);
int run_png_tests(void);
int run_resample_tests(void);
int run_scene_tests(void);
int run_source_tests(void);
