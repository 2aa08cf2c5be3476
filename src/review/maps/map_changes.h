/* map_changes.h: the layers and objects that differ between two versions of a map or world, drawn
 * or not. Custom properties are not in the model, and so are not compared. */
#pragma once

#include "review/maps/cell_changes.h"

enum change_kind { CHANGE_ADDED, CHANGE_REMOVED, CHANGE_EDITED };

/* Names are those of the later version, if it has the thing. */
struct place {
    const char *map;   /* NULL unless a world is compared */
    const char *layer; /* with its groups, as in "Group/Layer" */
};

struct change {
    enum change_kind kind;
    struct place place;
    const struct object *object; /* NULL if the change is the layer's own */
    LIST(const char *) fields;   /* that were edited */
};

typedef LIST(struct change) change_list;

struct map_changes {
    change_list layers, objects;
    /* All of them, for visit_changed_cells(): changed cells may be too many to keep. */
    LIST(struct tile_layer_pair {
        struct place place;
        struct layer_versions versions;
    }) tile_layers;
};

/* Either world may be NULL, which is an empty one. The result belongs to `arena`. */
struct map_changes map_changes_find(struct arena *arena,
                                    const struct world *const worlds[VERSION_COUNT]);
/* Whether anything differs, other than the art of tiles, which shows in the picture if it matters.
 */
bool map_changes_has_edits(const struct map_changes *changes);
