/* row_source.h: one of two pictures to compare, read as rows of colours. A scene or a PNG takes
 * bounded memory; other images are decoded whole. A source belongs to one thread. */
#pragma once

#include "codec/encode.h"
#include "files/file_source.h"
#include "scene/scene.h"

struct row_source;

/* The extension counts as well as the content, so that a damaged image is not taken for a map. */
bool path_names_image(const struct file_source *files, const char *path);

/* Borrows the scene. The options give the threads. Returns NULL if the picture is past their limit
 * on pixels, or cannot keep its palette. */
struct row_source *row_source_of_scene(const struct scene *scene,
                                       const struct encode_options *options, struct error *err);
/* Borrows `path`. With a `palette` to fill, an indexed image gives plain stand-ins for its colours.
 * Returns NULL on failure. */
struct row_source *row_source_of_image(const struct file_source *files, const char *path,
                                       struct color_map *palette, struct error *err);
/* Takes over the colours, row after row. The caller may still change them between readings. */
struct row_source *row_source_of_colors(uint32_t *colors, struct position size);
/* A picture of no pixels. */
struct row_source *row_source_of_nothing(void);
void row_source_free(struct row_source *rows); /* accepts NULL */

struct position row_source_size(const struct row_source *rows);

/* It is valid until the next call. */
struct row {
    const uint32_t *colors;
    int64_t width; /* It is 0 below the picture. */
};

/* Reading is quick from top to bottom. Damage to a file is certain to show only once the last row
 * has been read; after a failure, only row_source_free() is valid. */
bool row_source_read_row(struct row_source *rows, int64_t y, struct row *row, struct error *err);

/* A scene's pixels, for a reader that shares them among threads itself. */
struct drawn_strips {
    const struct pixel_source *source; /* It is NULL unless the rows are a scene's. */
    int64_t strip_rows;                /* One thread should draw so many at a time. */
};

struct drawn_strips row_source_strips(const struct row_source *rows);
