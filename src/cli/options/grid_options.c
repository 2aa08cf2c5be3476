/* The options that make a map of a bare grid of numbers. */
#include "base/color.h"
#include "base/names.h"
#include "base/stated_limits.h"
#include "cli/options/option_spec.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

static OPTION_SETTER(set_first_id)
{
    options->load.grid.has_first_id = true;
    return parse_integer(value, 0, ~GID_FLAGS, &options->load.grid.first_id, err);
}

static OPTION_SETTER(set_skip)
{
    int64_t counts[2];
    if (!parse_integers(value, ',', counts, 2) || counts[0] < 0 || counts[1] < 0)
        return FAIL(err, "how many rows and columns to drop, such as 1,0");
    options->load.grid.has_skip = true;
    options->load.grid.skipped_lines = counts[0];
    options->load.grid.skipped_columns = counts[1];
    return true;
}

static OPTION_SETTER(add_layer)
{
    ARENA_APPEND(&options->arena, options->load.grid.added_layers, value);
    return value[0] || FAIL(err, "a name");
}

static bool parse_palette_entry(const char *text, struct palette_entry *entry)
{
    char *rest;
    bool is_hex = strcspn(text, "xX") < strcspn(text, "=");
    entry->id = strtoll(text, &rest, is_hex ? 16 : 10);
    if (rest == text || *rest != '=' || entry->id < INT32_MIN || entry->id > UINT32_MAX)
        return false;
    return color_parse_loosely(rest + 1, &entry->color);
}

static OPTION_SETTER(add_palette)
{
    struct palette *palette = &options->load.grid.palette;
    for (char *rest = arena_string(&options->arena, value); rest;) {
        const char *text = take_field(&rest, ",");
        struct palette_entry entry;
        if (!parse_palette_entry(text, &entry))
            return FAIL(err, "ID=COLOR,... such as '0=navy,0x1f=#80c040', and '%s' is not", text);
        for (size_t i = 0; i < palette->count; i++)
            if (palette->items[i].id == entry.id)
                return FAIL(err, "a list that gives id %" PRId64 " one colour", entry.id);
        ARENA_APPEND(&options->arena, *palette, entry);
    }
    return true;
}

const struct option_group grid_options = {
    "Bare grids (.csv, .txt or .json files of tile numbers)",
    (const struct option_spec[]){
        {"atlas", 0, TEXT("IMAGE", load.grid.atlas, "the image that holds the tiles")},
        {"atlas-tile", 0,
         BOX("N|WxH", load.grid.atlas_tile, MAX_CELL_SIDE, "the size of one tile in it")},
        {"atlas-margin", 0,
         INTEGER("N", load.grid.atlas_margin, 0, MAX_CELL_SIDE, "pixels round its tiles")},
        {"atlas-spacing", 0,
         INTEGER("N", load.grid.atlas_spacing, 0, MAX_CELL_SIDE, "pixels between its tiles")},
        {"palette", 0, OPTION("ID=COLOR,...", add_palette, "solid colours instead of an atlas")},
        {"cell", 0,
         BOX("N|WxH", load.grid.cell, MAX_CELL_SIDE,
             "the grid's step (default: the atlas tile, or 32)")},
        {"columns", 0,
         INTEGER("N", load.grid.columns, 1, MAX_CELLS, "the length of a row, for a flat list")},
        {"skip", 0, OPTION("ROWS,COLUMNS", set_skip, "drop headers; 0,0 if all are tiles")},
        {"first-id", 0, OPTION("N", set_first_id, "the first tile's number (0, or 1 in brackets)")},
        {"add-layer", 0, OPTION("FILE", add_layer, "another grid on top; may be repeated")},
        {0},
    },
};
