#include "review/report/entry_files.h"

#include "review/report/entry_details.h"
#include "review/report/script_part.h"

#include <stdlib.h>
#include <string.h>

enum {
    /* A smaller picture is not worth the thumbnail that it would need as blocks. */
    MIN_PIXELS_AS_BLOCKS = 1 << 16,
    /* A delta that fills less than one square in so many adds little to a whole picture. */
    SMALL_PATCH_SHARE = 64,
};

bool side_has_picture(struct entry_side side)
{
    return side.rows && row_source_size(side.rows).x;
}

struct delta *entry_delta_new(const struct entry_store *store,
                              const struct entry_side sides[VERSION_COUNT])
{
    struct arena scratch = {0};
    struct places places = places_of(&scratch, sides);
    struct comparison comparison = {sides[BEFORE].rows, sides[AFTER].rows,
                                    .tolerance = store->tolerance};
    struct delta *delta = delta_new(store->blocks, comparison, places_tile_lattice(&places));
    arena_free(&scratch);
    return delta;
}

static bool finish_delta(const struct entry_store *store, const struct report_entry *entry,
                         struct finished_delta *finished, struct error *err)
{
    if (!entry->pixels || !entry->pixels->count)
        return true;
    struct rect changes = entry->pixels->box;
    if (entry->delta) {
        *finished = delta_finish(entry->delta, changes);
        return true;
    }
    struct delta *delta = entry_delta_new(store, entry->sides);
    bool is_read = delta_read_changes(delta, changes, err);
    *finished = delta_finish(delta, changes);
    delta_free(delta);
    return is_read;
}

static bool cut_into_blocks(struct row_source *rows, struct block_grid *grid,
                            struct thumbnail *thumbnail, struct error *err)
{
    for (int64_t y = 0; y < row_source_size(rows).y; y++) {
        struct row row;
        if (!row_source_read_row(rows, y, &row, err))
            return false;
        size_t size = (size_t)row.width * sizeof *row.colors;
        memcpy(block_grid_open_run(grid, y, 0, row.width), row.colors, size);
        thumbnail_sample(thumbnail, rect_at(0, y, row.width, 1), (const unsigned char *)row.colors,
                         size);
    }
    return true;
}

/* Leaves `files` as it was if so few blocks repeat that a PNG would be smaller. */
static bool try_blocks(const struct entry_store *store, struct row_source *rows,
                       struct tile_lattice lattice, struct entry_files *files, struct error *err)
{
    struct position size = row_source_size(rows);
    struct pixel_source format = {size.x, size.y, .pixel_format = PIXELS_RGBA};
    struct thumbnail *thumbnail = thumbnail_new(&format);
    struct block_grid *grid = block_grid_new(store->blocks, size, lattice, NULL);
    bool is_sound = cut_into_blocks(rows, grid, thumbnail, err);
    struct block_counts counts;
    struct block_layout layout = block_grid_finish(grid, &counts);
    if (is_sound && 4 * counts.distinct_blocks <= 3 * counts.filled_squares) {
        files->whole = layout;
        is_sound = picture_store_add_thumbnail(&store->pictures, thumbnail,
                                               &files->picture.thumbnail, err);
    }
    block_grid_free(grid);
    thumbnail_free(thumbnail);
    return is_sound;
}

/* A PNG is a file that the reviewer can use, but it repeats each tile wherever that is drawn. So
 * a picture is kept as blocks where that must make room for a large delta. */
static bool add_picture(const struct entry_store *store, const struct places *places,
                        struct block_counts delta, struct entry_files *files, struct error *err)
{
    enum version shown = side_has_picture(places->sides[AFTER]) ? AFTER : BEFORE;
    struct entry_side side = places->sides[shown];
    if (!side_has_picture(side))
        return true;
    struct position size = row_source_size(side.rows);
    files->sizes[shown] = size;
    bool wants_blocks = delta.filled_squares * SMALL_PATCH_SHARE > delta.squares &&
                        size.x * size.y >= MIN_PIXELS_AS_BLOCKS;
    if (wants_blocks && !try_blocks(store, side.rows, places_tile_lattice(places), files, err))
        return false;
    if (files->whole.columns)
        return true;
    return picture_store_add_side(&store->pictures, side, &files->picture, err);
}

bool entry_files_add(const struct entry_store *store, const struct report_entry *entry,
                     struct entry_files *files, struct error *err)
{
    struct arena scratch = {0};
    struct places places = places_of(&scratch, entry->sides);
    struct finished_delta delta = {0};
    bool is_added = finish_delta(store, entry, &delta, err);
    files->delta = delta.layout;
    if (is_added)
        is_added = add_picture(store, &places, delta.counts, files, err);
    if (is_added)
        is_added = entry_details_add(store->pictures.folder, entry->changes, delta.clusters,
                                     &places, &files->details, err);
    free(delta.clusters.items);
    arena_free(&scratch);
    return is_added;
}

bool entry_files_place_blocks(const struct entry_store *store, struct entry_files *files,
                              struct error *err)
{
    if (!block_layout_place(store->blocks, &files->whole, err))
        return false;
    return block_layout_place(store->blocks, &files->delta, err);
}

bool entry_files_add_layouts(const struct entry_store *store, struct entry_files *files,
                             struct error *err)
{
    if (!files->delta.columns)
        return true;
    struct byte_sink text = {0};
    struct json_writer *json = json_writer_new(&text, false);
    json_begin_object(json, NULL);
    bool is_added = block_layout_write(store->blocks, &files->whole, json, "picture", err);
    if (is_added)
        is_added = block_layout_write(store->blocks, &files->delta, json, "patch", err);
    json_end_object(json);
    json_writer_free(json);
    if (is_added)
        is_added = script_part_add(store->pictures.folder, text.held, &files->layouts, err);
    free(text.held.items);
    return is_added;
}
