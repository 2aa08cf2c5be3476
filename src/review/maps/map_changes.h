/* map_changes.h: all that differs between two versions of a map or world, drawn or not, as plain
 * data. change_output.h puts it into words and JSON. */
#pragma once

#include "render/session.h"
#include "review/maps/cell_changes.h"

enum change_kind { CHANGE_ADDED, CHANGE_REMOVED, CHANGE_EDITED };

/* Names are those of the later version, if it has the thing. */
struct place {
    const char *map;   /* It is NULL unless a world is compared. */
    const char *layer; /* It includes the groups, as in "Group/Layer". */
};

/* What a change is about, in the later version that has it. What does not apply is NULL. */
struct subject {
    enum version version;
    const struct map *map;
    const struct layer *layer;
    const struct object *object;
};

/* A layer or an object. The fields are those that a picture can depend on. */
struct change {
    enum change_kind kind;
    struct place place;
    struct subject subject;
    LIST(const char *) fields; /* It names those that were edited. */
};

typedef LIST(struct change) change_list;

/* One value that differs. */
struct attribute_change {
    const char *owner;          /* An example is "layer 'Things': object 3 'door'". */
    const char *name;           /* Examples are "opacity", "stats.hp" and "loot[2]". */
    const char *before, *after; /* Each is NULL if that version has no such value. */
    bool is_property;
    bool is_art;         /* The pixels of an image differ. The values are hashes of its files. */
    LIST(int64_t) tiles; /* These are the ids of the tiles whose art that is. */
    struct subject subject;
};

struct map_changes {
    change_list layers, objects;
    /* Every tile layer is listed, for visit_changed_cells(), since changed cells may be too many to
     * keep. */
    LIST(struct tile_layer_pair {
        struct place place;
        struct layer_versions versions;
    }) tile_layers;
    LIST(struct attribute_change) attributes;
};

/* The sessions have loaded their worlds with `keeps_details`. Either may be NULL, which is an empty
 * world. Images whose files differ are decoded. The result belongs to `arena`, and points into the
 * sessions. Calls for maps of the same two trees may share `atlas_changes`, and then compare each
 * atlas once. It may be NULL, and must not be the sessions' own cache. */
struct map_changes map_changes_find(struct arena *arena, struct shared_cache *atlas_changes,
                                    const struct session *const sessions[VERSION_COUNT]);
/* Whether anything differs other than art, which shows in the picture if it matters. */
bool map_changes_has_edits(const struct map_changes *changes);
