/* options.h: what shapes a web map, besides the options of its scenes and its encoding. Those say
 * which objects are markers and which layers have a switch. */
#pragma once

#include "game/doors.h"

/* What becomes of the markers on invisible layers that have no switch. */
enum hidden_markers { HIDDEN_MARKERS_REFUSED, HIDDEN_MARKERS_INCLUDED, HIDDEN_MARKERS_OMITTED };

/* All zero is the default. */
struct pyramid_options {
    int64_t piece_side;
    bool limits_zoom;
    int first_zoom, last_zoom;
    const char *title;
    string_list marker_properties; /* Only the properties that match these globs are published. */
    enum hidden_markers hidden_markers;
    struct door_options doors;
};
