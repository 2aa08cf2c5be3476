/* wording.h: the parts of messages that only the front end can word, since only it knows how users
 * give settings. The core states facts, and says which kind of error or which setting it means.
 * To add a kind or a setting, add a line here and one in cli/advice.c. */
#pragma once

/* An error has a kind of its own if users can be told what to do about it. */
enum error_kind {
    ERROR_OTHER,
    ERROR_MISSING_ART,
    ERROR_MISSING_MAP,
    ERROR_GRID_WITHOUT_ART,
    ERROR_GRID_WITHOUT_ROWS,
    ERROR_GRID_RAGGED,
    ERROR_GRID_HEADERS,
    ERROR_GRID_OF_LAYERS,
    ERROR_ONLY_INVISIBLE_LAYERS,
    ERROR_OBJECT_OUTSIDE,
    ERROR_TOO_MUCH_WORK,
    ERROR_TOO_MANY_PIXELS,
    ERROR_TOO_LARGE_FOR_PNG,
    ERROR_TOO_LARGE_FOR_FORMAT,
    ERROR_TOO_MANY_FRAMES,
    ERROR_STILL_FORMAT,
    ERROR_TOO_MANY_ZOOMS,
    ERROR_TOO_FEW_ZOOMS,
    ERROR_TOO_MANY_PIECES,
    ERROR_HIDDEN_MARKERS,
    ERROR_OUTPUT_IS_TERMINAL,
    ERROR_LIST_HAS_NULS,
    ERROR_SOURCE_EXISTS,
    ERROR_FOREIGN_FILE,
    ERROR_SUMS_IN_CONFLICT,
    ERROR_NO_PALETTE,
    ERROR_PALETTES_DIFFER,
    ERROR_PALETTE_SHAPE,
    ERROR_PALETTE_TEXT,
    ERROR_PALETTE_OVERLAY,
    ERROR_PALETTE_LAYER,
    ERROR_PALETTE_SMOOTHING,
    ERROR_PALETTE_BACKGROUND,
    ERROR_KIND_COUNT
};

/* These are the settings that a message names in mid-sentence. */
enum setting {
    SETTING_ANIMATE,
    SETTING_ATLAS,
    SETTING_ATLAS_TILE,
    SETTING_CELL,
    SETTING_CENTER,
    SETTING_COLUMNS,
    SETTING_CONTENT_BOUNDS,
    SETTING_CROP,
    SETTING_CROP_CELLS,
    SETTING_CROP_OBJECT,
    SETTING_DEPFILE,
    SETTING_DEPTH_SORT,
    SETTING_DURATION,
    SETTING_FILES_FROM,
    SETTING_FORCE,
    SETTING_FRAMES,
    SETTING_HIDE_CLASS,
    SETTING_HIDE_LAYER,
    SETTING_HIDE_OBJECT,
    SETTING_HIGHLIGHT,
    SETTING_ISOMETRIC,
    SETTING_LINK,
    SETTING_MARKERS,
    SETTING_OPACITY,
    SETTING_ORIGIN_LEFT,
    SETTING_OUTPUT,
    SETTING_PALETTE,
    SETTING_REVEAL,
    SETTING_ROOT,
    SETTING_SHOW_CLASS,
    SETTING_SHOW_LAYER,
    SETTING_SHOW_OBJECT,
    SETTING_SPLIT,
    SETTING_SPRITE,
    SETTING_START,
    SETTING_TOGGLE_LAYER,
    SETTING_ZOOM,
    SETTING_COUNT
};

/* The front end defines these two. Advice starts with its own punctuation, and is "" if there is
 * none. */
const char *advice_for(enum error_kind kind);
const char *setting_name(enum setting setting);
