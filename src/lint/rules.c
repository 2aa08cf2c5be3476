#include "lint/rules.h"

#include <limits.h>

const struct rule rules[] = {
    {"unreadable", SEVERITY_ERROR, ANY_ELEMENT, check_unreadable},
    {"missing-file", SEVERITY_ERROR, A_REFERENCE, check_missing_file},
    {"missing-tile", SEVERITY_ERROR, A_LAYER | AN_OBJECT | A_TILE, check_missing_tile},
    {"atlas-resized", SEVERITY_ERROR, A_TILESET, check_atlas_resized},
    {"dangling-object", SEVERITY_ERROR, A_MAP, check_dangling_object},
    {"missing-property-file", SEVERITY_WARNING, A_FILE_PROPERTY, check_missing_property_file},
    {"unportable-path", SEVERITY_WARNING, A_REFERENCE | A_FILE_PROPERTY, check_unportable_path},
    {"unused-tileset", SEVERITY_WARNING, A_MAP, check_unused_tileset},
    {"outside-map", SEVERITY_WARNING, AN_OBJECT, check_outside_map},
    {"malformed", SEVERITY_WARNING, A_DOUBTFUL_FILE | A_LAYER, check_malformed},
    {0},
};

_Static_assert(COUNT_OF(rules) <= sizeof(unsigned) * CHAR_BIT, "a set of rules has too few bits");

const char *const *rule_names(struct arena *arena)
{
    const char **names = arena_allocate(arena, COUNT_OF(rules), sizeof *names);
    for (size_t i = 0; i < COUNT_OF(rules); i++)
        names[i] = rules[i].name;
    return names;
}
