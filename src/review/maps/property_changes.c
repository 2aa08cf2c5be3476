#include "review/maps/property_changes.h"

#include "base/color.h"
#include "base/names.h"
#include "base/text.h"
#include "map/detail_text.h"
#include "review/maps/equal_values.h"

#include <string.h>

/* Returns as much of the type as JSON shows for a member of a class. */
static const char *json_type_of(const struct property *property)
{
    static const char *const others[] = {"bool", "class", "list", NULL};
    if (property_is_number(property))
        return "number";
    return name_find(others, property->type) >= 0 ? property->type : "string";
}

static bool types_differ(const struct property *a, const struct property *b)
{
    if (a->type_is_guessed || b->type_is_guessed)
        return strcmp(json_type_of(a), json_type_of(b)) != 0;
    return strcmp(a->type, b->type) != 0 || texts_differ(a->custom_type, b->custom_type);
}

static bool either_has_type(const struct property *a, const struct property *b, const char *type)
{
    return property_has_type(a, type) || property_has_type(b, type);
}

static bool are_same_color(const char *a, const char *b)
{
    uint32_t color_a = 0, color_b = 0;
    return color_parse(a, &color_a) && color_parse(b, &color_b) && color_a == color_b;
}

static bool mean_the_same(struct change_log log, bool formats_differ, const struct property *a,
                          const struct property *b)
{
    if (property_has_members(a) || property_has_members(b))
        return false;
    if (!strcmp(a->value, b->value))
        return true;
    if (either_has_type(a, b, "color"))
        return are_same_color(a->value, b->value);
    if (either_has_type(a, b, "float"))
        return formats_differ && are_rounded_alike(a->value, b->value);
    return lead_to_same_file(log, a->path, b->path);
}

static void log_property(struct change_log log, const char *name, const char *before,
                         const char *after)
{
    log_change(log, name, before, after)->is_property = true;
}

static void compare_property(struct change_log log, bool formats_differ, const char *name,
                             const struct property *a, const struct property *b);

/* `outer` names their class, and is NULL at the top. */
static void compare_members(struct change_log log, bool formats_differ, const char *outer,
                            property_list a, property_list b)
{
    for (size_t i = 0, j = 0; i < a.count || j < b.count;) {
        int order =
            merge_order(i < a.count ? a.items[i].name : NULL, j < b.count ? b.items[j].name : NULL);
        const char *name = order <= 0 ? a.items[i].name : b.items[j].name;
        if (outer)
            name = arena_format(log.arena, "%.200s.%s", outer, name);
        compare_property(log, formats_differ, name, order <= 0 ? &a.items[i] : NULL,
                         order >= 0 ? &b.items[j] : NULL);
        i += order <= 0;
        j += order >= 0;
    }
}

static void compare_items(struct change_log log, bool formats_differ, const char *outer,
                          property_list a, property_list b)
{
    for (size_t i = 0; i < a.count || i < b.count; i++)
        compare_property(log, formats_differ, arena_format(log.arena, "%.200s[%zu]", outer, i),
                         i < a.count ? &a.items[i] : NULL, i < b.count ? &b.items[i] : NULL);
}

static void compare_property(struct change_log log, bool formats_differ, const char *name,
                             const struct property *a, const struct property *b)
{
    struct arena *arena = log.arena;
    if (!a || !b) {
        log_property(log, name, a ? property_text(arena, a) : NULL,
                     b ? property_text(arena, b) : NULL);
        return;
    }
    if (types_differ(a, b))
        log_property(log, arena_format(arena, "%s (type)", name), property_type_text(arena, a),
                     property_type_text(arena, b));
    if (property_has_type(a, "class") && property_has_type(b, "class"))
        compare_members(log, formats_differ, name, a->members, b->members);
    else if (property_has_type(a, "list") && property_has_type(b, "list"))
        compare_items(log, formats_differ, name, a->members, b->members);
    else if (!mean_the_same(log, formats_differ, a, b))
        log_property(log, name, property_text(arena, a), property_text(arena, b));
}

void compare_properties(struct change_log log, const struct details *before,
                        const struct details *after)
{
    struct arena scratch = {0};
    compare_members(log, have_different_formats(before, after), NULL,
                    details_properties(&scratch, before), details_properties(&scratch, after));
    arena_free(&scratch);
}
