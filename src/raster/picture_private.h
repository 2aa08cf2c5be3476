/* picture_private.h: what picture.c shares with the fast paths in blocks/. */
#pragma once

#include "base/pipeline.h"
#include "codec/palette/color_set.h"
#include "raster/blocks/block_index.h"
#include "raster/picture.h"

struct picture_worker {
    struct painter *painter;
    uint32_t *patch;
};

struct picture {
    struct pixel_source source;
    const struct scene *scene;
    const struct kernels *kernels;
    int threads;
    struct picture_worker workers[MAX_WORKERS];
    struct color_set *palette; /* If the source is indexed, this has its premultiplied colours. */

    struct block_index index;
    /* If blocks scale to whole output pixels, these are a block's size and the index's area in
     * those pixels. Otherwise the size is 0. */
    struct position block_size;
    struct rect blocks;

    /* The picture is filled from the first of these three that it has, or else by a painter. */
    struct surface whole; /* This holds all of a small, shrunken picture. */
    unsigned char *table; /* This holds the finished bytes of the stacks that are worth keeping. */
    struct block_filter *block_filter;

    unsigned char **stack_bytes; /* Each stack has its place in the table here, or NULL. */
};

/* Returns the worker's painter and patch, which are made when it first asks. The painter expects
 * just those passes. */
struct picture_worker *picture_worker(struct picture *picture, int worker, pass_set passes);
/* Converts pixels to the source's pixel format. */
void picture_pack_row(const struct picture *picture, const uint32_t *pixels, size_t count,
                      unsigned char *restrict out);
/* Draws `area` by the general path, and packs it in the source's pixel format. */
void picture_draw_packed(struct picture *picture, int worker, pass_set passes, struct rect area,
                         unsigned char *out, size_t stride);
/* Returns the output pixels of a block, which may be cut short, or start before the picture. */
struct rect picture_block_area(const struct picture *picture, struct position block);

/* color_scan.c: looks at the whole picture if that is held, and else at each stack, to set the
 * pixel format and the palette. */
void choose_pixel_format(struct picture *picture, bool may_index);
/* stack_table.c: builds the table, if it would pay, and fills an area with its help. */
void stack_table_build(struct picture *picture);
void stack_table_fill(struct picture *picture, int worker, struct rect area, unsigned char *out,
                      size_t stride);

/* block_filter.c: shrinks by the area filter, with exactly the general path's pixels, in a time
 * that depends more on the stacks than on the canvas. It serves scales whose weights the kernels
 * hold. */
bool block_filter_serves(const struct scene *scene);
/* Borrows the picture, whose scene it must serve, and whose index must be built. */
struct block_filter *block_filter_new(struct picture *picture);
void block_filter_free(struct block_filter *filter); /* accepts NULL */
/* Fills `area` as the picture's source does. */
void block_filter_fill(struct block_filter *filter, int worker, struct rect area,
                       unsigned char *out, size_t stride);
/* Does the same, but gives premultiplied pixels. */
void block_filter_draw(struct block_filter *filter, int worker, const struct surface *out);
