/* schema.h: the classes and enums of a .tiled-project file. Any thread may read a schema. */
#pragma once

#include "base/dictionary.h"
#include "files/file_source.h"

/* The type of a property or a member, as in `struct property`. */
struct value_type {
    const char *type;
    const char *custom_type; /* It may be NULL. */
};

struct custom_type {
    const char *name;
    bool is_enum;

    /* Classes */
    string_list uses;           /* These are Tiled's words, such as "object". */
    bool has_any_use;           /* Old projects do not list the uses. */
    string_list member_names;   /* Each is a key of `members`. */
    struct dictionary *members; /* Its values are of `struct value_type`. */

    /* Enums */
    string_list values;
    struct dictionary *value_set;
    bool is_stored_as_number, has_flags;

    const struct custom_type *namesake; /* Classes that have different uses may share a name. */
};

struct schema {
    string_list names;        /* Each is a key of `types`. */
    struct dictionary *types; /* Its values are of `struct custom_type`. */
};

/* The schema belongs to `arena`. Returns NULL on failure. */
const struct schema *schema_read(struct arena *arena, const struct file_source *files,
                                 const char *path, struct error *err);
/* Returns the type of that name that may be used as `use`, or NULL. An enum's only use is
 * "property", and NULL stands for any use. */
const struct custom_type *schema_find(const struct schema *schema, const char *name,
                                      const char *use);
/* Returns NULL if the class has no such member, or is itself NULL. */
const struct value_type *class_find_member(const struct custom_type *class, const char *name);
/* Whether `value` is one of the enum's, or a set of its flags, in the form that it is stored in. */
bool enum_allows(const struct custom_type *type, const char *value);
