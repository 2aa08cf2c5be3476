#include "support.h"

#include "base/color.h"
#include "base/intern_table.h"
#include "files/file_source.h"

#include <png.h>
#include <stdlib.h>
#include <unistd.h>

uint32_t random_word(struct random *random)
{
    return (uint32_t)hash_mix(0, ++random->state);
}

int64_t random_between(struct random *random, int64_t low, int64_t high)
{
    return low + random_word(random) % (high - low + 1);
}

uint32_t random_pixel(struct random *random)
{
    uint32_t color = random_word(random), kind = random_word(random) % 4;
    return kind == 0 ? 0 : kind == 1 ? color | COLOR_OPAQUE : premultiply(color);
}

struct rect random_rect(struct random *random, struct rect bounds)
{
    struct rect r;
    r.left = random_between(random, bounds.left, bounds.right - 1);
    r.top = random_between(random, bounds.top, bounds.bottom - 1);
    r.right = random_between(random, r.left + 1, bounds.right);
    r.bottom = random_between(random, r.top + 1, bounds.bottom);
    return r;
}

static void remove_file(void *path)
{
    unlink(path);
}

const char *scratch_file(struct arena *arena)
{
    char *path = arena_string(arena, "/tmp/tmrender-test-XXXXXX");
    assert_int_equal(close(mkstemp(path)), 0);
    arena_defer(arena, remove_file, path);
    return path;
}

struct bytes read_file(struct arena *arena, const char *path)
{
    struct error err;
    struct bytes bytes = {0};
    assert_true(file_read_whole(&disk_files, path, &bytes, &err));
    arena_defer(arena, free, bytes.items);
    return bytes;
}

const uint32_t *read_png(struct arena *arena, const char *path, struct position size)
{
    png_image image = {.version = PNG_IMAGE_VERSION};
    assert_true(png_image_begin_read_from_file(&image, path));
    assert_int_equal(image.width, size.x);
    assert_int_equal(image.height, size.y);
    image.format = PNG_FORMAT_RGBA;
    uint32_t *colors = arena_allocate(arena, (size_t)(size.x * size.y), sizeof *colors);
    assert_true(png_image_finish_read(&image, NULL, colors, 0, NULL));
    assert_int_equal(image.warning_or_error, 0);
    return colors;
}
