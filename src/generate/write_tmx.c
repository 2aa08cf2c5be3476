/* A generated map as TMX. The cells are CSV, so the bytes are the same on every machine. */
#include "base/character.h"
#include "files/byte_sink.h"
#include "files/output_file.h"
#include "files/path.h"
#include "generate/generate.h"
#include "load/grid/grid_map.h"
#include "output/overwrite_rule.h"
#include "platform/file_system.h"
#include "platform/strings.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

enum { MAX_CELL_TEXT = sizeof "4294967295,\n" };

struct tmx_writer {
    const struct map_recipe *recipe;
    struct byte_sink *sink;
    struct error *err;
    struct bytes text;
    int64_t x, y; /* The next cell is here. */
};

static void print_head(struct byte_sink *out, const struct map_recipe *recipe,
                       const char *atlas_name)
{
    const struct grid *grid = &recipe->grid;
    struct palette palette = recipe_palette(recipe);
    struct position shape = palette_atlas_shape(&palette);
    sink_format(
        out,
        "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n"
        "<map version=\"1.8\" orientation=\"%s\" renderorder=\"right-down\" width=\"%" PRId64
        "\" height=\"%" PRId64 "\" tilewidth=\"%" PRId64 "\" tileheight=\"%" PRId64 "\"",
        orientation_names[grid->orientation], grid->columns, grid->rows, grid->tile_width,
        grid->tile_height);
    if (grid->orientation == HEXAGONAL)
        sink_format(out, " hexsidelength=\"%" PRId64 "\"", grid->hex_side);
    if (grid->orientation == HEXAGONAL || grid->orientation == STAGGERED)
        sink_text(out, " staggeraxis=\"y\" staggerindex=\"odd\"");
    /* Tiled takes a name with a colon for a URL, unless it starts as a path. */
    sink_format(out,
                " infinite=\"0\" nextlayerid=\"2\" nextobjectid=\"1\">\n"
                " <tileset firstgid=\"1\" name=\"palette\" tilewidth=\"%" PRId64
                "\" tileheight=\"%" PRId64 "\" tilecount=\"%" PRId64 "\" columns=\"%" PRId64 "\">\n"
                "  <image source=\"%s",
                grid->tile_width, grid->tile_height, shape.x * shape.y, shape.x,
                strchr(atlas_name, ':') ? "./" : "");
    markup_print_text(out, atlas_name);
    sink_format(out,
                "\" width=\"%" PRId64 "\" height=\"%" PRId64 "\"/>\n"
                " </tileset>\n"
                " <layer id=\"1\" name=\"" GENERATED_LAYER_NAME "\" width=\"%" PRId64
                "\" height=\"%" PRId64 "\">\n"
                "  <data encoding=\"csv\">\n",
                shape.x * grid->tile_width, shape.y * grid->tile_height, grid->columns, grid->rows);
}

/* XML cannot hold control characters, or bytes that are not UTF-8. */
static bool survives_markup(const char *text)
{
    struct byte_sink markup = {0};
    markup_print_text(&markup, text);
    const char *lost = REPLACEMENT_CHARACTER;
    bool has_loss = find_bytes(markup.held.items, markup.held.count, lost, strlen(lost));
    free(markup.held.items);
    return !has_loss || strstr(text, lost);
}

static unsigned char *put_decimal(unsigned char *out, uint32_t number)
{
    if (number >= 10)
        out = put_decimal(out, number / 10);
    *out = (unsigned char)('0' + number % 10);
    return out + 1;
}

static bool write_gids(void *context, const uint32_t *gids, size_t count)
{
    struct tmx_writer *writer = context;
    const struct grid grid = writer->recipe->grid;
    unsigned char *start = LIST_RESERVE(writer->text, count * MAX_CELL_TEXT), *out = start;
    int64_t x = writer->x;
    for (size_t i = 0; i < count; i++) {
        out = put_decimal(out, gids[i]);
        *out++ = ',';
        if (++x == grid.columns) {
            x = 0;
            writer->y++;
            if (writer->y == grid.rows)
                out--; /* The last cell has no comma. */
            *out++ = '\n';
        }
    }
    writer->x = x;
    return sink_write(writer->sink, start, (size_t)(out - start), writer->err);
}

static bool save_both(struct arena *arena, const struct map_recipe *recipe, const char *path,
                      const char *atlas_path, struct error *err)
{
    struct palette palette = recipe_palette(recipe);
    const struct tileset *tileset = palette_tileset(arena, &palette, &recipe->grid, err);
    const char *atlas_name = path_name(atlas_path);
    if (tileset && !survives_markup(atlas_name))
        return FAIL(err, "%s: a map cannot hold this name; choose one in plain text", atlas_name);
    struct output_file *file = tileset ? output_file_open(path, err) : NULL;
    if (!file)
        return false;
    struct tmx_writer writer = {.recipe = recipe, .sink = output_file_sink(file), .err = err};
    print_head(writer.sink, recipe, atlas_name);
    bool ready = generate_gids(recipe, write_gids, &writer);
    sink_text(writer.sink, "</data>\n </layer>\n</map>\n");
    if (ready)
        ready = sink_flush(writer.sink, err);
    /* A large map takes a while, in which either name may have been taken. */
    if (ready)
        ready =
            overwrite_allows_new_source(path, err) && overwrite_allows_new_source(atlas_path, err);
    if (ready)
        ready = output_file_save(atlas_path, tileset->atlas->data, tileset->atlas->size, err);
    free(writer.text.items);
    if (output_file_finish(file, ready, err))
        return true;
    if (ready)
        system_remove_file(output_file_destination(arena, atlas_path));
    return false;
}

bool generate_tmx(const struct map_recipe *recipe, const char *path, struct error *err)
{
    struct arena arena = {0};
    const char *atlas_path = arena_format(&arena, "%s-tiles.png", path_stem(&arena, path));
    bool done =
        overwrite_allows_new_source(path, err) && overwrite_allows_new_source(atlas_path, err);
    if (done)
        done = save_both(&arena, recipe, path, atlas_path, err);
    arena_free(&arena);
    return done;
}
