/* What the messages of the other folders say about options. */
#include "base/wording.h"

static const char *const advice[ERROR_KIND_COUNT] = {
    [ERROR_OTHER] = "",
    [ERROR_MISSING_ART] = " (--allow-missing renders the map regardless)",
    [ERROR_MISSING_MAP] = " (--allow-missing leaves it out)",
    [ERROR_GRID_WITHOUT_ART] = ": give --atlas IMAGE and --atlas-tile N, or --palette ID=COLOR,...",
    [ERROR_GRID_WITHOUT_ROWS] = "; give the length of a row with --columns",
    [ERROR_GRID_RAGGED] = " (if the lines are not rows, give --columns)",
    [ERROR_GRID_HEADERS] = ". Give --skip ROWS,COLUMNS to drop headers, or 0,0 if there are none",
    [ERROR_GRID_OF_LAYERS] =
        "; put each layer in a file of its own, and name the upper ones with --add-layer",
    [ERROR_ONLY_INVISIBLE_LAYERS] = ". Give --ignore-visibility to draw them",
    [ERROR_OBJECT_OUTSIDE] = " (--bounds content takes in all that is drawn)",
    [ERROR_TOO_MUCH_WORK] = "; hide layers, or show less with --crop",
    [ERROR_TOO_MANY_PIXELS] = "; shrink it with --scale or --size, or raise --max-pixels",
    [ERROR_TOO_LARGE_FOR_PNG] = "; shrink it with --scale or --size",
    [ERROR_TOO_LARGE_FOR_FORMAT] = "; shrink it with --scale or --size, or write a PNG",
    [ERROR_TOO_MANY_FRAMES] = "; give a shorter --duration",
    [ERROR_STILL_FORMAT] = "; name a .png, .apng or .gif file, or use --frames",
    [ERROR_TOO_MANY_ZOOMS] = "; shrink it with --scale",
    [ERROR_TOO_FEW_ZOOMS] = "; enlarge it with --scale for more",
    [ERROR_TOO_MANY_PIECES] = "; shrink it with --scale, or raise --piece-size",
    [ERROR_HIDDEN_MARKERS] =
        "; give --hidden-markers include to show them, or --hidden-markers omit to leave them out",
    [ERROR_SOURCE_EXISTS] = ", and generate replaces no map or atlas; choose another name",
    [ERROR_FOREIGN_FILE] = "; --force replaces it",
    [ERROR_OUTPUT_IS_TERMINAL] = "; redirect it, or name a file with -o",
    [ERROR_LIST_HAS_NULS] = "; give -0 if they separate its names",
    [ERROR_SUMS_IN_CONFLICT] = "; --update settles it from the maps",
    [ERROR_NO_PALETTE] = "; --keep-palette needs an indexed PNG, GIF, BMP or Aseprite file",
    [ERROR_PALETTES_DIFFER] =
        "; for --keep-palette, save them with one palette, or draw their layers apart",
    [ERROR_PALETTE_SHAPE] = "; with --keep-palette, give --hide-shapes",
    [ERROR_PALETTE_TEXT] = "; with --keep-palette, leave it out by --hide-layer or --hide-object",
    [ERROR_PALETTE_OVERLAY] = "; --keep-palette takes no --overlay or --highlight",
    [ERROR_PALETTE_LAYER] =
        "; with --keep-palette, reset that in the map or by --opacity, or give --hide-layer",
    [ERROR_PALETTE_SMOOTHING] =
        "; with --keep-palette, give --filter nearest and no --anti-aliasing",
    [ERROR_PALETTE_BACKGROUND] =
        "; with --keep-palette, give --background one of its opaque colours",
};

static const char *const setting_names[SETTING_COUNT] = {
    [SETTING_ANIMATE] = "--animate",
    [SETTING_ATLAS] = "--atlas",
    [SETTING_ATLAS_TILE] = "--atlas-tile",
    [SETTING_CELL] = "--cell",
    [SETTING_CENTER] = "--center",
    [SETTING_COLUMNS] = "--columns",
    [SETTING_CONTENT_BOUNDS] = "--bounds content",
    [SETTING_CROP] = "--crop",
    [SETTING_CROP_CELLS] = "--crop-cells",
    [SETTING_CROP_OBJECT] = "--crop-object",
    [SETTING_DEPFILE] = "--depfile",
    [SETTING_DEPTH_SORT] = "--depth-sort",
    [SETTING_DURATION] = "--duration",
    [SETTING_FILES_FROM] = "--files-from",
    [SETTING_FORCE] = "--force",
    [SETTING_FRAMES] = "--frames",
    [SETTING_HIDE_CLASS] = "--hide-class",
    [SETTING_HIDE_LAYER] = "--hide-layer",
    [SETTING_HIDE_OBJECT] = "--hide-object",
    [SETTING_HIGHLIGHT] = "--highlight",
    [SETTING_ISOMETRIC] = "--isometric",
    [SETTING_LINK] = "--link",
    [SETTING_MARKERS] = "--markers",
    [SETTING_OPACITY] = "--opacity",
    [SETTING_ORIGIN_LEFT] = "--origin left",
    [SETTING_OUTPUT] = "-o",
    [SETTING_PALETTE] = "--palette",
    [SETTING_REVEAL] = "--reveal",
    [SETTING_ROOT] = "--root",
    [SETTING_SHOW_CLASS] = "--show-class",
    [SETTING_SHOW_LAYER] = "--show-layer",
    [SETTING_SHOW_OBJECT] = "--show-object",
    [SETTING_SPLIT] = "--split",
    [SETTING_SPRITE] = "--sprite",
    [SETTING_START] = "--start",
    [SETTING_TOGGLE_LAYER] = "--toggle-layer",
    [SETTING_ZOOM] = "--zoom",
};

const char *advice_for(enum error_kind kind)
{
    return advice[kind];
}

const char *setting_name(enum setting setting)
{
    return setting_names[setting];
}
