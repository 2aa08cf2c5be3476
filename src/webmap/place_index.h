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
    const char *path; /* It is where `map` leads if that is a file property, or else NULL. */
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
    /* The caller sets these. The folder is the map's own in the site, or "" for a lone map. */
    const char *path, *folder;
    bool has_page;

    bool is_world;
    LIST(struct indexed_member) members;
    LIST(struct landmark) markers, named_objects;
};

typedef LIST(struct place_index *) place_index_list;

/* The session must have its details. The index is empty if the input cannot be drawn. */
struct place_index *place_index_new(const struct session *session,
                                    const struct pyramid_options *options);
void place_index_free(void *context); /* It suits arena_defer(). */
/* Warns of each property to publish, and the one that makes doors, if no marker has it. It is
 * silent if there are no markers. */
void warn_of_unknown_properties(const place_index_list *maps, const struct pyramid_options *options,
                                const struct warning_sink *warnings);
