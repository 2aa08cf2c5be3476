/* picture.h: a scene as the source of an image file, in the smallest layout known to hold it. */
#pragma once

#include "base/pipeline.h"
#include "image/encode.h"
#include "raster/painter.h"
#include "raster/survey.h"

struct picture {
    struct pixel_source source; /* for the caller; the rest is private */
    const struct scene *scene;
    const struct kernels *kernels;
    int threads;
    struct picture_worker {
        struct painter *painter;
        uint32_t *patch;
    } workers[MOST_WORKERS];
    struct numbering palette; /* pixels, by index */
    struct survey survey;
    struct position block_size; /* output pixels; 0 unless blocks scale to whole ones */
    struct rect blocks;         /* the survey's area, in output pixels, if they do */
    /* The table: the finished bytes of the stacks that are worth keeping. NULL if there is none. */
    unsigned char **stack_bytes;
    unsigned char *table;
};

/* Borrows the scene. The layout has no fewer bytes a pixel than `narrowest`. */
struct picture *picture_new(const struct scene *scene, enum pixel_layout narrowest, int threads);
void picture_free(struct picture *picture);

/* The rest is for the parts of a picture. */

struct picture_worker *picture_worker(struct picture *picture, int worker);
/* Draws `area` by the general path, and packs it in the source's layout. */
void picture_draw_packed(struct picture *picture, int worker, struct rect area, unsigned char *out,
                         size_t stride);
/* The output pixels of a block, which may be cut short, or start before the picture. */
struct rect picture_block_area(const struct picture *picture, struct position block);

/* layout_choice.c: looks at each stack to set the layout and the palette. */
void choose_layout(struct picture *picture, bool may_index);
/* stack_table.c: builds the table, if it would pay, and fills an area with its help. */
void stack_table_build(struct picture *picture);
void stack_table_fill(struct picture *picture, int worker, struct rect area, unsigned char *out,
                      size_t stride);
