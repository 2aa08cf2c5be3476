/* Bare grids: gives the numbers in a file their meaning, and makes a map of them. */
#include "base/names.h"
#include "codec/decode.h"
#include "files/locate.h"
#include "files/path.h"
#include "load/grid/grid_text.h"
#include "load/loader_private.h"
#include "load/tree/parse.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

/* The art's tiles have the gids from 1. Each id that has no tile gets a later gid, in a tileset of
 * its own whose failure names it. So it matters only if it is drawn, like any missing tile. */
enum { MAX_NAMED_IDS = 100, MAX_TILES = (1 << 28) - 2 - MAX_NAMED_IDS };

struct grid_reader {
    struct loader *loader;
    struct arena *model;
    const struct grid_options *options;
    struct map *map;
    const struct layer **tail; /* where the next layer is linked */
    LIST(struct tileset_entry) tilesets;
    int64_t tile_count, cell_total;
    struct intern_table palette_ids, missing_numbers;

    /* These two belong to the file that is being read. */
    struct cells *cells;
    int64_t first_id;
};

bool is_bare_grid(const struct loader *loader, const char *path, struct byte_source *source)
{
    static const char *const extensions[] = {"csv", "tsv", "txt"};
    const struct grid_options *options = &loader->options.grid;
    bool named = name_is_among(path_extension(path), extensions, COUNT_OF(extensions));
    bool has_art = options->atlas || options->palette.count;
    if (!strcmp(path, "-"))
        return has_art;
    enum text_start start = source_start(source);
    return named || has_art ? start != STARTS_XML && start != STARTS_JSON : start == STARTS_NUMBERS;
}

static const char *describe_missing(const struct grid_reader *reader, int64_t number, int64_t id)
{
    const struct grid_options *options = reader->options;
    const char *name = arena_format(reader->model, "id %" PRId64, number);
    if (!options->atlas)
        return arena_format(reader->model, "%s has no colour in %s", name,
                            setting_name(SETTING_PALETTE));
    if (id != number)
        name = arena_format(reader->model, "%s, which is %" PRId64 " flipped,", name, id);
    if (!reader->tile_count)
        return arena_format(reader->model, "%s has no tile: %s is smaller than %s", name,
                            options->atlas, setting_name(SETTING_ATLAS_TILE));
    return arena_format(
        reader->model, "%s has no tile: those of %s are numbered %" PRId64 " to %" PRId64, name,
        options->atlas, reader->first_id, reader->first_id + reader->tile_count - 1);
}

static uint32_t missing_gid(struct grid_reader *reader, int64_t number, int64_t id)
{
    struct intern_table *known = &reader->missing_numbers;
    uint32_t place = intern_table_find(known, (uint64_t)number);
    if (place == NOT_INTERNED && known->keys.count > MAX_NAMED_IDS) {
        place = MAX_NAMED_IDS;
    } else if (place == NOT_INTERNED) {
        place = intern_table_add(known, (uint64_t)number);
        struct tileset *missing = ARENA_NEW(reader->model, struct tileset);
        missing->name = "missing";
        missing->failure = place < MAX_NAMED_IDS ? describe_missing(reader, number, id)
                                                 : "still more ids have no tile";
        ARENA_APPEND(
            reader->model, reader->tilesets,
            (struct tileset_entry){(uint32_t)reader->tile_count + 1 + place, missing, NULL});
    }
    return reader->tilesets.items[1 + place].first_gid;
}

static uint32_t gid_of(struct grid_reader *reader, int64_t number)
{
    uint32_t color = intern_table_find(&reader->palette_ids, (uint64_t)number);
    if (color != NOT_INTERNED)
        return color + 1;
    if (number < 0 && number >= MIN_PLAIN_NUMBER)
        return 0;
    /* Tiled's CSV export writes a flipped tile as a signed number, flags and all. */
    uint32_t flags = (uint32_t)number & GID_FLAGS, id = (uint32_t)number & ~GID_FLAGS;
    color = intern_table_find(&reader->palette_ids, id);
    if (color != NOT_INTERNED)
        return color + 1;
    if (id < reader->first_id)
        return 0;
    if (reader->options->atlas && id - reader->first_id < reader->tile_count)
        return (uint32_t)(id - reader->first_id + 1) | flags;
    return missing_gid(reader, number, id);
}

static void take_numbers(void *context, const int64_t *numbers, size_t count, bool bracketed)
{
    struct grid_reader *reader = context;
    uint32_t gids[GRID_TEXT_BATCH];
    reader->first_id = reader->options->has_first_id ? reader->options->first_id : bracketed;
    for (size_t i = 0; i < count; i++)
        gids[i] = gid_of(reader, numbers[i]);
    cells_append(reader->cells, gids, count);
}

static bool read_numbers(struct grid_reader *reader, const char *path, struct byte_source *source,
                         struct error *err)
{
    struct grid *grid = &reader->map->grid;
    struct document document = {.path = path, .err = err, .cell_total = reader->cell_total};
    struct grid_text text = {.options = reader->options,
                             .likely_columns = grid->columns,
                             .warnings = reader->loader->options.warnings,
                             .take = take_numbers,
                             .context = reader};
    struct position size = grid_text_read(&text, &document, source);
    if (grid->columns && (size.x != grid->columns || size.y != grid->rows))
        document_fail(&document, 0,
                      "this layer is %" PRId64 " x %" PRId64 " cells, but %s is %" PRId64
                      " x %" PRId64,
                      size.x, size.y, reader->map->path, grid->columns, grid->rows);
    reader->cell_total = document.cell_total;
    grid->columns = size.x;
    grid->rows = size.y;
    return !document.failed;
}

static bool read_layer(struct grid_reader *reader, const char *path, struct byte_source *source,
                       struct error *err)
{
    const struct grid *grid = &reader->map->grid;
    reader->cells = cells_new(reader->model);
    if (!reader->loader->options.skips_cells && !read_numbers(reader, path, source, err))
        return false;
    cells_arrange_densely(reader->cells, rect_at(0, 0, grid->columns, grid->rows));
    struct layer *layer =
        grid_map_layer(reader->model, path_stem(reader->model, path_name(path)), reader->cells);
    *reader->tail = layer;
    reader->tail = &layer->next;
    return true;
}

/* The size is 0 if the atlas cannot be measured. The scene then reports why. */
static struct cached measure_atlas(void *context)
{
    const struct shared_file *atlas = context;
    struct error ignored;
    struct bytes file = {0};
    struct bitmap *size = allocate(1, sizeof *size);
    if (file_read_whole(atlas->asker->files, atlas->path, &file, &ignored))
        image_decode(
            (struct encoded_image){.data = file.items, .size = file.count, .size_only = true}, size,
            &ignored);
    free(file.items);
    return (struct cached){size, sizeof *size, free};
}

static int64_t count_tiles(struct loader *loader, const struct tileset *tileset)
{
    const struct bitmap *atlas = loader_share(loader, "size", tileset->atlas->path, measure_atlas);
    struct position layout =
        tileset_atlas_layout(tileset, (struct position){atlas->width, atlas->height});
    return atlas->width ? min64(layout.x * layout.y, MAX_TILES) : MAX_TILES;
}

static const struct tileset *atlas_tileset(struct arena *model, const struct file_source *files,
                                           const struct grid_options *options)
{
    struct image_reference image = {.path = file_locate(model, files, options->atlas)};
    struct tileset tileset = {
        .name = path_stem(model, path_name(options->atlas)),
        .tile_width = options->atlas_tile.x,
        .tile_height = options->atlas_tile.y,
        .margin = options->atlas_margin,
        .spacing = options->atlas_spacing,
        .atlas = arena_copy(model, &image, 1, sizeof image),
    };
    return arena_copy(model, &tileset, 1, sizeof tileset);
}

static bool choose_art(struct grid_reader *reader, struct error *err)
{
    const struct grid_options *options = reader->options;
    if (!options->atlas && !options->palette.count)
        return FAIL_AS(err, ERROR_GRID_WITHOUT_ART, "a grid of numbers needs art");
    if (options->atlas && options->palette.count)
        return FAIL(err, "give either %s or %s, not both", setting_name(SETTING_ATLAS),
                    setting_name(SETTING_PALETTE));
    if (options->atlas && !options->atlas_tile.x)
        return FAIL(err, "%s needs %s, the size of one of its tiles in pixels",
                    setting_name(SETTING_ATLAS), setting_name(SETTING_ATLAS_TILE));
    const struct tileset *art =
        options->atlas ? atlas_tileset(reader->model, reader->loader->files, options)
                       : palette_tileset(reader->model, &options->palette, &reader->map->grid, err);
    if (!art)
        return false;
    ARENA_APPEND(reader->model, reader->tilesets, (struct tileset_entry){1, art, NULL});
    reader->tile_count = options->atlas && !reader->loader->options.skips_cells
                             ? count_tiles(reader->loader, art)
                             : (int64_t)options->palette.count;
    for (size_t i = 0; i < options->palette.count; i++)
        intern_table_add(&reader->palette_ids, (uint64_t)options->palette.items[i].id);
    return true;
}

const struct map *read_bare_grid(struct loader *loader, const char *path,
                                 struct byte_source *source, struct error *err)
{
    const struct grid_options *options = &loader->options.grid;
    if (options->atlas)
        loader_remember(loader, options->atlas);
    for (size_t i = 0; i < options->added_layers.count; i++)
        loader_remember(loader, options->added_layers.items[i]);

    struct map *map = ARENA_NEW(&loader->model, struct map);
    *map = (struct map){.path = path, .grid = grid_map_layout(options)};
    struct grid_reader reader = {.loader = loader,
                                 .model = &loader->model,
                                 .options = options,
                                 .map = map,
                                 .tail = &map->layers};
    bool done = choose_art(&reader, err);
    if (done)
        done = read_layer(&reader, path, source, err);
    else
        error_prefix(err, "%s", path);
    for (size_t i = 0; done && i < options->added_layers.count; i++) {
        struct byte_source *added = file_open(loader->files, options->added_layers.items[i], err);
        done = added && read_layer(&reader, options->added_layers.items[i], added, err);
        byte_source_close(added);
    }
    map->tilesets = (struct tileset_list){reader.tilesets.items, reader.tilesets.count};
    intern_table_free(&reader.palette_ids);
    intern_table_free(&reader.missing_numbers);
    return done ? map : NULL;
}
