/* cells.h: the cells of one tile layer.
 * A cell holds a code, its place in the layer's list of distinct gids. Codes are small, so they
 * pack into a byte or two, and whatever is worked out for a gid can be kept in an array. */
#pragma once

#include "base/intern_table.h"
#include "base/packed_array.h"
#include "geometry/geometry.h"

#define GID_MIRROR_X 0x80000000U
#define GID_MIRROR_Y 0x40000000U
#define GID_TRANSPOSE 0x20000000U /* on a hexagonal map, a turn of 60 degrees */
#define GID_TURN_120 0x10000000U  /* hexagonal maps only */
#define GID_FLAGS 0xf0000000U

enum { CELL_BLOCK_SIDE = 16 };

/* Built with cells_append() and one cells_arrange call; read-only after that. */
struct cells {
    struct intern_table gids; /* A gid's place here is its code. Code 0 is the empty cell. */
    struct packed_array codes;
    struct rect bounds; /* No tile lies outside. */
    /* In a sparse layer, `codes` holds only these 16x16 blocks, which are sorted by y and then x.
     */
    bool sparse;
    LIST(struct position) blocks;
};

/* A rectangle of cells whose gids were appended row by row, from the `start`th on. */
struct chunk {
    struct rect area;
    size_t start;
};

/* Empty cells that are freed with `arena`. */
struct cells *cells_new(struct arena *arena);
void cells_append(struct cells *cells, const uint32_t *gids, size_t count);
/* Everything appended is `area`, row by row. */
void cells_arrange_densely(struct cells *cells, struct rect area);
/* A later chunk overwrites an earlier one. Memory follows the cells, wherever they lie. */
void cells_arrange_chunks(struct cells *cells, const struct chunk *chunks, size_t count);
/* The most cells that such a chunk makes it store, which is more than its area if it is thin. */
int64_t cells_room_for_chunk(struct rect area);

static inline size_t cells_code_count(const struct cells *cells)
{
    return cells->gids.keys.count;
}

static inline uint32_t cells_gid(const struct cells *cells, size_t code)
{
    return (uint32_t)cells->gids.keys.items[code];
}

/* The codes of `count` cells from `x`,`y` rightwards, all of them within the bounds. */
void cells_read_row(const struct cells *cells, int64_t x, int64_t y, size_t count, uint32_t *codes);
/* The code of one cell within the bounds. */
uint32_t cells_at(const struct cells *cells, int64_t x, int64_t y);
/* Where in `codes` a cell that is not empty is kept. */
size_t cells_offset(const struct cells *cells, int64_t x, int64_t y);
/* Returns false only if `area` is certainly empty. */
bool cells_may_occupy(const struct cells *cells, struct rect area);
/* The box round the aligned 16x16 blocks that hold a tile: Tiled's bounds of a layer. */
struct rect cells_block_bounds(const struct cells *cells);
/* Finds a cell that holds `code`. There is none if later chunks overwrote them all. */
bool cells_find(const struct cells *cells, uint32_t code, struct position *cell);
/* How many cells hold each code. The caller frees the list. */
size_t *cells_count_uses(const struct cells *cells);
