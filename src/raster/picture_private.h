/* picture_private.h: what picture.c shares with the fast paths in blocks/. */
#pragma once

#include "base/pipeline.h"
#include "codec/palette/color_set.h"
#include "raster/blocks/block_index.h"
#include "raster/painter.h"
#include "raster/picture.h"

struct picture {
    struct pixel_source source;
    const struct scene *scene;
    const struct kernels *kernels;
    int threads;
    struct picture_worker {
        struct painter *painter;
        uint32_t *patch;
    } workers[MAX_WORKERS];
    struct color_set *palette; /* of premultiplied pixels; NULL unless the source is indexed */
    struct block_index index;
    struct position block_size; /* output pixels; 0 unless blocks scale to whole ones */
    struct rect blocks;         /* the index's area, in output pixels, if they do */
    /* The table: the finished bytes of the stacks that are worth keeping. NULL if there is none. */
    unsigned char **stack_bytes;
    unsigned char *table;
    struct block_filter *block_filter; /* NULL unless it shrinks the picture in place of a table */
    struct surface whole; /* all of a small, shrunken picture; its pixels are otherwise NULL */
};

struct picture_worker *picture_worker(struct picture *picture, int worker);
/* Converts pixels to the source's pixel format. */
void picture_pack_row(const struct picture *picture, const uint32_t *pixels, size_t count,
                      unsigned char *restrict out);
/* Draws `area` by the general path, and packs it in the source's pixel format. */
void picture_draw_packed(struct picture *picture, int worker, struct rect area, unsigned char *out,
                         size_t stride);
/* The output pixels of a block, which may be cut short, or start before the picture. */
struct rect picture_block_area(const struct picture *picture, struct position block);

/* color_scan.c: looks at the whole picture if that is held, and else at each stack, to set the
 * pixel format and the palette. */
void choose_pixel_format(struct picture *picture, bool may_index);
/* stack_table.c: builds the table, if it would pay, and fills an area with its help. */
void stack_table_build(struct picture *picture);
void stack_table_fill(struct picture *picture, int worker, struct rect area, unsigned char *out,
                      size_t stride);
