/* change_log.h: lists the attributes and properties that differ, each with its owner. */
#pragma once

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
