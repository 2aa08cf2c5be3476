/* doors.h: which properties make an object a door, and where they say that it leads. */
#pragma once

#include "base/error.h"
#include "map/details.h"

enum door_part { DOOR_MAP, DOOR_OBJECT, DOOR_X, DOOR_Y, DOOR_PART_COUNT };

/* One way in which a game writes its doors. It has either `properties` or the two globs. */
struct link_pattern {
    const char *text;                        /* It is the whole pattern, for messages. */
    const char *properties[DOOR_PART_COUNT]; /* Each names the property of a part, or is NULL. */
    const char *name_glob, *value_glob;
};

/* Reads MAP[,OBJECT], MAP,X,Y or NAME=TEXT. On failure, `err` says what the text must be. */
bool link_pattern_parse(struct arena *arena, const char *text, struct link_pattern *pattern,
                        struct error *err);

/* All zero is a game with no doors. */
struct door_options {
    LIST(struct link_pattern) links;
    bool in_pixels;    /* Doors give pixels, and not cells. */
    const char *start; /* It names the map where the game begins, or is NULL. */
};

enum arrival {
    ARRIVES_ANYWHERE,
    ARRIVES_AT_OBJECT,
    ARRIVES_AT_CELL,
    ARRIVES_AT_PIXEL,     /* It is in the coordinates that the map's objects have. */
    ARRIVES_AT_NO_NUMBER, /* The properties of the position hold something else. */
};

/* What an object says of one of its doors. Nothing here has been looked up. */
struct door {
    const char *property; /* This one names the map. */
    const char *map;
    const char *path; /* It is where `map` leads if that is a file property, or else NULL. */
    enum arrival arrival;
    const char *place;     /* It is the object's name or id, or "X,Y" as written, or NULL. */
    struct point position; /* It is the cell or the pixel. */
    size_t link;           /* It is the index of the pattern that found it. */
    unsigned parts;        /* It has a bit for each `enum door_part` that the object gives. */
};

typedef LIST(struct door) door_list;

/* Returns a door for each property that names a map. The members of a class are called "exit.map",
 * and the items of a list "actions.1". All of the result belongs to `arena`. */
door_list doors_in_properties(struct arena *arena, const struct door_options *options,
                              property_list properties);
/* For a door that arrives at a cell or a pixel: that place in the pixels of the map. */
struct point door_arrival_pixel(const struct door *door, const struct grid *grid);
/* Whether a finite map has the cell or pixel where the door arrives. Any other arrival is inside.
 */
bool door_arrives_inside(const struct door *door, const struct grid *grid);
/* Fails if a pattern found no door, or names a property that none of its doors has, since it is
 * then mistyped. `parts_by_link` has the `parts` of all the doors of each pattern, together. */
bool links_check_use(const struct door_options *options, const unsigned *parts_by_link,
                     struct error *err);
