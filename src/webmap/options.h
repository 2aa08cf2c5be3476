/* options.h: what shapes a web map, besides the options of its scenes and its encoding. Those say
 * which objects are markers and which layers have a switch. */
#pragma once

#include "base/memory.h"

#include <stdbool.h>
#include <stdint.h>

/* All zero is the default. */
struct pyramid_options {
    int64_t piece_side;
    bool limits_zoom;
    int first_zoom, last_zoom;
    const char *title;
    string_list marker_properties; /* Only the properties that match these globs are published. */
    /* These properties name the map that a door leads to, and the object there. */
    const char *link_map_property, *link_object_property;
};
