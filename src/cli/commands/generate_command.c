/* tmrender generate: a made-up map, saved as TMX or drawn at once. */
#include "base/names.h"
#include "base/stated_limits.h"
#include "cli/command.h"
#include "cli/options/option_spec.h"
#include "files/path.h"
#include "load/grid/grid_map.h"

#include <inttypes.h>
#include <strings.h>

static bool append_gids(void *cells, const uint32_t *gids, size_t count)
{
    cells_append(cells, gids, count);
    return true;
}

/* Refuses a picture that is too large before its cells are made. A scene without cells may fail
 * for other reasons, which are ignored: drawing reports those that still hold. */
static bool check_size(const struct scene_request *request, const struct encode_options *encoding,
                       struct error *err)
{
    struct scene *scene = scene_of_request(request, err);
    bool fits =
        !scene || image_format_check_size(encoding, scene->view.size.x, scene->view.size.y, err);
    scene_free(scene);
    return fits;
}

static bool draw(const struct options *options, struct session *session, struct arena *arena,
                 const struct map_recipe *recipe, const struct encode_options *encoding,
                 struct error *err)
{
    const char *path = options->output;
    struct palette palette = recipe_palette(recipe);
    struct tileset_entry tiles = {.first_gid = 1,
                                  .tileset = palette_tileset(arena, &palette, &recipe->grid, err)};
    if (!tiles.tileset)
        return false;
    struct cells *none = cells_new(arena), *cells = cells_new(arena);
    cells_arrange_chunks(none, NULL, 0);
    struct layer *layer = grid_map_layer(arena, GENERATED_LAYER_NAME, none);
    struct map map = {.path = path, .grid = recipe->grid, .tilesets = {&tiles, 1}, .layers = layer};
    struct world world = {.path = path, .maps = &(struct placed_map){.map = &map}, .map_count = 1};
    options_audit_selectors(options, &(const struct world *){&world}, 1);
    struct scene_request request = {.session = session, .world = world, .options = options->scene};
    if (!check_size(&request, encoding, err))
        return FAIL_IN(err, "%s", path);
    generate_gids(recipe, append_gids, cells);
    cells_arrange_densely(cells, rect_at(0, 0, map.grid.columns, map.grid.rows));
    layer->cells = cells;
    return write_still(&request, encoding, path, false, err);
}

static bool generate_image(const struct options *options, const struct map_recipe *recipe,
                           struct error *err)
{
    struct arena arena = {0};
    struct session *session = options_new_session(options, NULL);
    struct overwrite_rule *overwrite_rule =
        overwrite_rule_create(&arena, options->files, options->force);
    session_protect_files(session, overwrite_rule, "an option");
    struct encode_options encoding;
    bool done = options_output_encoding(options, &encoding, err);
    if (done)
        done = overwrite_allows(overwrite_rule, options->output, OVERWRITE_ANY_IMAGE, err);
    if (done)
        done = draw(options, session, &arena, recipe, &encoding, err);
    session_free(session);
    arena_free(&arena);
    return done;
}

static bool check_request(const struct options *options, struct error *err)
{
    static const char *const other_map_kinds[] = {"csv", "tsv", "txt", "json", "tmj", "js", "xml"};
    const struct grid_options *grid = &options->load.grid;
    if (options->operands.count)
        return FAIL(err, "generate takes no input, but was given '%s'; -o names the output",
                    options->operands.items[0]);
    if (!options->generate.cells.x)
        return FAIL(err, "generate needs the size of the map: --cells WxH");
    if (!options->output)
        return FAIL(err, "generate needs an output: -o NAME.tmx or -o NAME.png");
    if (grid->atlas || grid->added_layers.count)
        return FAIL(err, "generate makes one layer of solid colours, and takes no --%s",
                    grid->atlas ? "atlas" : "add-layer");
    if (name_is_among(path_extension(options->output), other_map_kinds, COUNT_OF(other_map_kinds)))
        return FAIL(err, "%s: generate writes a .tmx map or an image", options->output);
    return true;
}

static enum outcome run(const struct options *options, struct error *err)
{
    if (!check_request(options, err))
        return OUTCOME_ERROR;
    struct map_recipe recipe = {
        .style = options->generate.style,
        .seed = (uint64_t)options->generate.seed,
        .grid = grid_map_layout(&options->load.grid),
        .palette = options->load.grid.palette,
        .threads = options->encoding.threads,
    };
    recipe.grid.columns = options->generate.cells.x;
    recipe.grid.rows = options->generate.cells.y;
    bool done = strcasecmp(path_extension(options->output), "tmx") == 0
                    ? generate_tmx(&recipe, options->output, err)
                    : generate_image(options, &recipe, err);
    return done ? OUTCOME_SUCCESS : OUTCOME_ERROR;
}

static OPTION_SETTER(set_cells)
{
    struct position *cells = &options->generate.cells;
    if (!parse_size(value, MAX_CELLS, cells, err))
        return false;
    return cells->x * cells->y <= MAX_CELLS ||
           FAIL(err, "within the limit of %" PRId64 " stored cells", MAX_CELLS);
}

/* In the order of the enum. */
static const char *const style_names[] = {"terrain", "random", NULL};

static const struct option_group own_options = {
    "The map",
    (const struct option_spec[]){
        {"output", 'o', TEXT("FILE", output, "a new .tmx map, or an image")},
        {"cells", 0, OPTION("WxH", set_cells, "its size in cells")},
        {"seed", 0, INTEGER("N", generate.seed, 0, INT64_MAX - 1, "which map (default 0)")},
        {"style", 0, CHOICE("NAME", generate.style, style_names, "terrain (default) or random")},
        {0},
    },
};

const struct command generate_command = {
    .name = "generate",
    .summary = "Make up a map of land and sea, or of random tiles.",
    .examples = "  tmrender generate --cells 200x120 --seed 7 -o world.tmx\n"
                "  tmrender generate --cells 200x120 --seed 7 --cell 4 -o world.png\n"
                "  tmrender generate --cells 16 --style random --palette 0=navy,1=gold -o a.png\n",
    .usage = "  tmrender generate [OPTIONS] --cells WxH -o OUTPUT\n",
    .groups = {&own_options, &format_options, &compression_options, PICTURE_GROUPS, &force_options,
               &general_options},
    .first_screen = {"output", "cells", "seed", "style", "cell", "palette", "scale"},
    .is_rare = true,
    .run = run,
};
