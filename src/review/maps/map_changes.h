/* map_changes.h: all that differs between two versions of a map or world, drawn or not, as plain
 * data. change_output.h puts it into words and JSON. */
#pragma once

#include "review/maps/cell_changes.h"
#include "review/maps/change_log.h"

enum change_kind { CHANGE_ADDED, CHANGE_REMOVED, CHANGE_EDITED };

/* Names are those of the later version, if it has the thing. */
struct place {
    const char *map;   /* It is NULL unless a world is compared. */
    const char *layer; /* It includes the groups, as in "Group/Layer". */
};

/* A layer or an object that was added or removed, or edited in a way that a picture can show. */
struct change {
    enum change_kind kind;
    struct place place;
    struct subject subject;
    string_list fields; /* These name what was edited, as in "x" and "visible". */
};

typedef LIST(struct change) change_list;

struct map_changes {
    change_list layers, objects;
    /* Every tile layer is listed, for visit_changed_cells(), since changed cells may be too many to
     * keep. */
    LIST(struct tile_layer_pair {
        struct place place;
        struct layer_versions versions;
    }) tile_layers;
    attribute_change_list attributes;
};

/* The sessions have loaded their worlds with `keeps_details`. Either may be NULL, which is an empty
 * world. Images whose files differ are decoded. The result belongs to `arena`, and points into the
 * sessions. Calls for maps of the same two trees may share `atlas_changes`, and then compare each
 * atlas once. It may be NULL, and must not be the sessions' own cache. */
struct map_changes map_changes_find(struct arena *arena, struct shared_cache *atlas_changes,
                                    const struct session *const sessions[VERSION_COUNT]);
/* Whether anything differs other than art, which shows in the picture if it matters. */
bool map_changes_has_edits(const struct map_changes *changes);
