/* change_log.h: collects the values that differ between two versions, each with its owner. The
 * comparisons of details and of tilesets, which write to it, are declared here too. */
#pragma once

#include "base/dictionary.h"
#include "map/details.h"
#include "render/session.h"
#include "review/maps/pairing.h"

/* What a change is about, in the later version that has it. What does not apply is NULL. */
struct subject {
    const struct map *map;
    const struct layer *layer;
    const struct object *object;
    bool is_unpaired; /* The layer or object was added or removed. */
};

/* One value that differs. */
struct attribute_change {
    const char *owner;          /* An example is "layer 'Things': object 3 'door'". */
    const char *name;           /* Examples are "opacity", "stats.hp" and "loot[2]". */
    const char *before, *after; /* Each is NULL if that version has no such value. */
    bool is_property;
    struct subject subject;
    /* If this is set, the pixels of an image differ, and the values are hashes of its files. The
     * art is that of `tiles` in `tilesets`, or else an image layer's `images`. */
    bool is_art;
    const char *image; /* It is the path of the later version's image. */
    LIST(int64_t) tiles;
    const struct tileset *tilesets[VERSION_COUNT];
    const struct image_reference *images[VERSION_COUNT];
};

typedef LIST(struct attribute_change) attribute_change_list;

/* Where changes go, and whose they are. It is a value: a caller changes a copy to go deeper. */
struct change_log {
    struct arena *arena;
    attribute_change_list *changes;
    const struct session *const *sessions; /* These are the two versions. */
    struct shared_cache *atlas_changes;    /* It keeps compared atlases, and may be NULL. */
    const struct map *const *maps;         /* It is NULL for a world's own changes. */
    bool formats_differ; /* One version of the owner is TMX, and the other JSON. */
    const char *owner;   /* It is NULL at the top. */
    struct subject subject;
};

/* Returns the log for a part of the owner. */
struct change_log log_within(struct change_log log, const char *title);
/* The entry is valid until the next is logged. */
struct attribute_change *log_change(struct change_log log, const char *name, const char *before,
                                    const char *after);

/* A layer, object, tileset or map that both versions have in the same list, which `group` numbers.
 */
struct ranked_item {
    struct change_log log;
    size_t group;
    size_t places[VERSION_COUNT];
};

typedef LIST(struct ranked_item) ranking;

void ranking_add(ranking *list, struct change_log log, size_t group, const struct pair *pair);
/* Logs the fewest items whose moving explains the new order, and frees the list. */
void log_moved_items(ranking list);

/* Compares attributes, properties and parts, but not an object's gid. Does nothing if either
 * is NULL, as in a bare grid. */
void compare_details(struct change_log log, const struct details *before,
                     const struct details *after);
/* Compares only the custom properties. Either may be NULL, which has none. */
void compare_properties(struct change_log log, const struct details *before,
                        const struct details *after);
/* A key that things share if they are equal but for their id, gid and references to objects. */
const char *details_content_key(struct arena *arena, const struct details *details);

/* Whether one is from TMX and the other from JSON. Either may be NULL, and then it is false. */
bool have_different_formats(const struct details *a, const struct details *b);
/* Tiled writes six digits in TMX and many more in JSON, so a number equals its rounded self. */
bool numbers_differ(double a, double b);

/* `log` has the map for its owner, and `map_name` is NULL unless that is in a world. The maps of a
 * world share `compared`, so that a change in a tileset's file is logged once. */
void compare_tilesets(struct change_log log, const char *map_name, pair_list pairs,
                      struct dictionary *compared);
/* Compares the images of an image layer. Either may be NULL. */
void compare_image_art(struct change_log log, const struct image_reference *before,
                       const struct image_reference *after);
