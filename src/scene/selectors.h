/* selectors.h: matches what users type against the names and classes in a world. */
#pragma once

#include "base/error.h"
#include "map/map.h"

/* A selector is a whole name in any letter case, a glob, or for layers a Group/Layer path. */
typedef LIST(const char *) selector_list;

struct selector {
    const char *folded; /* This is what was typed, with its letter case folded. */
    bool is_glob;
};

struct selectors {
    struct selector *items;
    size_t count;
};

/* A name to match: of a layer, with the group that holds it, or of an object or a class. */
struct named {
    const char *name;
    const struct layer *group;
};

typedef LIST(struct named) named_list;

struct world_names {
    named_list layers, objects;
    named_list layer_classes, classes; /* The second has those of objects too. */
    named_list markers;                /* These are all the names that can select a marker. */
};

/* The names of layers are always listed, and these say which others are. */
struct wanted_names {
    bool objects, classes, markers;
};

/* Returns the object's own class or else its tile's, or NULL if it has none. */
const char *object_class(const struct object *object);
struct world_names world_list_names(struct arena *arena, struct wanted_names wanted,
                                    const struct world *world);
/* Lists the names and classes of all objects. */
named_list world_list_object_keys(struct arena *arena, const struct world *world);

/* A selector that is something's whole name is not a glob, so "Roof [old]" means what it says. */
struct selector selector_fit(struct arena *arena, const char *typed, const named_list *things);
struct selectors selectors_fit(struct arena *arena, const selector_list *typed,
                               const named_list *things);

/* Tries the name, then the name under one enclosing group after another. */
bool selector_matches(struct selector selector, struct named thing);
bool selector_matches_some(struct selector selector, const named_list *things);
bool selectors_match(struct selectors selectors, struct named thing);
bool selectors_match_some(struct selectors selectors, const named_list *things);
/* `class_name` may be NULL. */
bool selectors_match_class(struct selectors selectors, const char *class_name);
bool selectors_match_name_or_class(struct selectors selectors, const struct object *object);
/* These two try the groups round the layer too. */
bool selectors_match_layer(struct selectors selectors, const struct layer *layer);
bool selectors_match_layer_class(struct selectors selectors, const struct layer *layer);
/* Returns true if there are no selectors, or one of them matches a layer. */
bool selectors_show_something(struct selectors show, const named_list *layers);

/* Returns NULL if none is close. */
const char *selector_nearest_name(const char *typed, const named_list *things);
/* `nearest` may be NULL. */
void selector_describe_miss(const char *option, const char *typed, const char *noun,
                            const char *nearest, struct error *miss);
