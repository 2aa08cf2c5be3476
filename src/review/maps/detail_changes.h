/* detail_changes.h: compares details, and logs each value that differs. */
#pragma once

#include "map/details.h"
#include "review/maps/map_changes.h"

/* Where changes go, and whose they are. It is a value: a caller changes a copy to go deeper. */
struct change_log {
    struct arena *arena;
    struct map_changes *changes;
    const struct session *const *sessions;
    struct shared_cache *atlas_changes; /* It may be NULL. */
    const struct map *const *maps;      /* It is NULL for a world's own changes. */
    const char *owner;                  /* It is NULL at the top. */
    struct subject subject;
};

/* The log for a part of the owner. */
struct change_log log_within(struct change_log log, const char *title);
/* The entry is valid until the next is logged. */
struct attribute_change *log_change(struct change_log log, const char *name, const char *before,
                                    const char *after);
/* Logs only if the texts differ. Either may be NULL. */
void log_if_different(struct change_log log, const char *name, const char *before,
                      const char *after);

/* Compares attributes, properties and parts, but not an object's gid. Does nothing if either
 * is NULL, as in a bare grid. */
void compare_details(struct change_log log, const struct details *before,
                     const struct details *after);
/* Here NULL has no properties. */
void compare_properties(struct change_log log, const struct details *before,
                        const struct details *after);
/* A key that things share if they are equal but for their id, gid and references to objects. */
const char *details_content_key(struct arena *arena, const struct details *details);

/* A thing that is in one list, which `group` numbers, in both versions. */
struct ranked_thing {
    struct change_log log;
    size_t group;
    size_t places[VERSION_COUNT];
};

typedef LIST(struct ranked_thing) ranking;

/* Logs the fewest things whose moving explains the new order. It sorts `things`. */
void compare_order(ranking things);

/* Tiled writes six digits in TMX and many more in JSON, so a number equals its rounded self. */
bool numbers_differ(double a, double b);
