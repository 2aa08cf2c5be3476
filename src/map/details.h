/* details.h: all that a file says of a map, layer, tileset, tile, object or world, as text, in one
 * form for TMX and JSON. The model has it only if it was loaded with `keeps_details`; otherwise,
 * and in a bare grid, each `details` member is NULL. The functions here take NULL as empty. */
#pragma once

#include "map/map.h"

/* Names are those of TMX. The attributes of a child that occurs once have its name in front, as in
 * "image.source". An object's outline is "shape" and "points", and a tile's frames "animation". */
struct named_value {
    const char *name;
    const char *value; /* Flags are 0 or 1, and colours are #rrggbb or #aarrggbb. */
    const char *path;  /* If the value names a file, this is where it leads. Otherwise NULL. */
    int line;
};

typedef LIST(struct named_value) attribute_list;
typedef LIST(struct property) property_list;

/* A custom property, a member of a class, or an item of a list. */
struct property {
    const char *name;        /* It is "" for an item. */
    const char *type;        /* string, int, float, bool, color, file, object, class or list */
    const char *custom_type; /* It names the project's class or enum, or is NULL. */
    bool type_is_guessed;    /* JSON does not give the types of a class's members. */
    const char *value;       /* A bool is "true" or "false". A class and a list have "". */
    const char *path;        /* For a file that is named, this is where it leads. Otherwise NULL. */
    int line;
    property_list members; /* A class's are sorted by name, and a list's are in order. */
};

typedef LIST(struct details) details_list;

struct details {
    const char *kind; /* It is the element's name in TMX, or the key in a world. */
    const char *file;
    int line;
    bool is_json;
    int64_t id;                     /* It is 0 if there is none. */
    attribute_list attributes;      /* These are its own, sorted by name. */
    property_list properties;       /* So are these. */
    const struct details *template; /* An object may have one. */
    /* These are what the model has no details for, in order: Wang sets with their colours and
     * tiles, collision shapes, a world's entries, and other programs' elements. */
    details_list parts;
};

/* Its own attribute of that name, or NULL. */
const struct named_value *details_find(const struct details *details, const char *name);
/* The same one's value, or `fallback`. */
const char *details_string(const struct details *details, const char *name, const char *fallback);
/* What Tiled assumes where a file leaves an attribute out, or NULL. */
const char *attribute_default(const char *kind, const char *name);
/* Whether the value is a name or a text, and so is not a number even if it looks like one. */
bool attribute_is_text(const char *name);

/* These three lists are sorted by name, and last as long as both `arena` and the model. */

/* Its attributes and its template's, without those that have their default values. */
attribute_list details_attributes(struct arena *arena, const struct details *details);
/* Its properties and its template's. */
property_list details_properties(struct arena *arena, const struct details *details);
/* The same, and also those of the object's tile. */
property_list object_properties(struct arena *arena, const struct object *object);

/* Searches a list that is sorted by name. Returns NULL if there is no such property. */
const struct property *property_find(property_list properties, const char *name);
bool property_has_type(const struct property *property, const char *type);
/* Whether its type is int, float or object. */
bool property_is_number(const struct property *property);
/* Whether it is a class or a list, even an empty one. */
bool property_has_members(const struct property *property);

/* The rest put things into words. The text is not escaped, and belongs to `arena`. */

/* The value in quotes, unless it is a number, true or false. NULL gives "none". */
const char *value_text(struct arena *arena, const char *value);
/* Gives its plain value. A class gives "{hp: 3, name: 'Bo'}", and a list "[1, 2]". */
const char *property_text(struct arena *arena, const struct property *property);
/* Gives its type, as in "int" or "class Stats". */
const char *property_type_text(struct arena *arena, const struct property *property);
/* The attribute that tells a part from others of its kind, or NULL. */
const char *part_key(const struct details *part);
/* Names one of the `parts` of some details, as in "wangset 'Paths'". */
const char *part_title(struct arena *arena, const struct details *part);
/* Gives the attributes, properties and parts on one line. */
const char *details_text(struct arena *arena, const struct details *details);
/* Names a tile, as in "terrain 12, flipped horizontally". Returns NULL for no tile. */
const char *tile_text(struct arena *arena, const struct map *map,
                      const struct tileset_list *tilesets, uint32_t gid);
/* The name with those of its groups, as in "Group/Layer". */
const char *layer_path(struct arena *arena, const struct layer *layer);
/* Names an object for a message, as in "object 3 'door'". */
const char *object_title(struct arena *arena, const struct object *object);
