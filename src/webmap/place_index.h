/* place_index.h: what a web map knows of one input without drawing it: its markers, and the places
 * that doors may lead to. It outlasts the input's session, so a site can hold one for each map.
 * Every place is in pixels of the top zoom. */
#pragma once

#include "render/session.h"
#include "webmap/options.h"

struct published_property {
    const char *name, *value;
};

/* What a marker's properties say of where it leads. */
struct link {
    const char *map, *object; /* `object` is NULL if it names none. */
    const char
        *path; /* If `map` is a file property, this is where it leads. It is NULL otherwise. */
    int line;
};

/* Where a link has been found to lead. */
struct door {
    const struct place_index *page; /* It is NULL if the marker is no door. */
    const char *name;
    const struct landmark *landmark; /* It is NULL for the whole page. */
};

/* A marker, an object with a name, or the middle of a world's member. */
struct landmark {
    const char *name;
    int64_t object_id;
    size_t member;
    struct point place;

    /* Only a marker has these. */
    const char *id; /* It is unique in the page and the same in each run, as users link to it. */
    const char *class_name;
    LIST(struct published_property) properties;
    const struct link *link; /* It may be NULL. */
    struct door door;        /* doors_connect() sets it. */
};

struct indexed_member {
    const char *path;
    struct landmark middle; /* It is set only in a world. */
};

struct place_index {
    struct arena arena;
    /* The caller sets these. The folder is the map's own in the site, or NULL for a lone map. */
    const char *path, *folder;
    bool has_page;

    bool is_world;
    LIST(struct indexed_member) members;
    LIST(struct landmark) markers, named_objects;
};

/* Whether the session must keep the details of its model. */
bool place_index_needs_details(const struct pyramid_options *options);
/* Fills in the rest of the place index. Either way the caller frees it. */
bool place_index_fill(struct place_index *place_index, const struct session *session,
                      const struct pyramid_options *options, struct error *err);
void place_index_free(struct place_index *place_index);
/* Warns of each property to publish, and the one that makes doors, if no marker has it. It is
 * silent if there are no markers. */
void warn_of_unknown_properties(const struct place_index *place_indexes, size_t count,
                                const struct pyramid_options *options,
                                const struct warning_sink *warnings);
