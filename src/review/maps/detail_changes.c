/* Compares what two versions of a file say of one thing, and logs each value whose meaning differs.
 */
#include "base/color.h"
#include "base/digest.h"
#include "base/names.h"
#include "base/text.h"
#include "files/locate.h"
#include "map/details.h"
#include "review/maps/change_log.h"
#include "review/maps/tile_identity.h"

#include <stdio.h>
#include <stdlib.h>

/* Values that are written differently and mean the same */

bool have_different_formats(const struct details *a, const struct details *b)
{
    return a && b && a->is_json != b->is_json;
}

static double rounded_as_in_tmx(double value)
{
    char digits[32];
    snprintf(digits, sizeof digits, "%.6g", value);
    return strtod(digits, NULL);
}

bool numbers_differ(double a, double b)
{
    return a != b && a != rounded_as_in_tmx(b) && rounded_as_in_tmx(a) != b;
}

/* Whether both are lists of numbers that only the rounding of TMX tells apart. */
static bool are_rounded_alike(const char *a, const char *b)
{
    for (;;) {
        char *end_a, *end_b;
        double value_a = strtod(a, &end_a), value_b = strtod(b, &end_b);
        if (end_a == a || end_b == b || *end_a != *end_b || numbers_differ(value_a, value_b))
            return false;
        if (!*end_a)
            return true;
        a = end_a + 1;
        b = end_b + 1;
    }
}

/* Whether two references that are written differently lead to one file, or to the same place
 * beside their maps. */
static bool lead_to_same_file(struct change_log log, const char *before, const char *after)
{
    if (!before || !after || !log.maps)
        return false;
    const char *paths[] = {before, after}, *written[VERSION_COUNT], *identities[VERSION_COUNT];
    for (enum version version = BEFORE; version < VERSION_COUNT; version++) {
        const struct file_source *files = log.sessions[version]->files;
        const char *path = file_tidy_path(log.arena, files, paths[version]);
        written[version] = path_as_written(log.maps[version]->path, path);
        identities[version] = file_identity_key(log.arena, files, path);
    }
    if (identities[BEFORE] && !texts_differ(identities[BEFORE], identities[AFTER]))
        return true;
    return !strcmp(written[BEFORE], written[AFTER]);
}

/* Properties */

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

static bool mean_the_same(struct change_log log, const struct property *a, const struct property *b)
{
    if (property_has_members(a) || property_has_members(b))
        return false;
    if (!strcmp(a->value, b->value))
        return true;
    if (either_has_type(a, b, "color"))
        return are_same_color(a->value, b->value);
    if (either_has_type(a, b, "float"))
        return log.formats_differ && are_rounded_alike(a->value, b->value);
    return lead_to_same_file(log, a->path, b->path);
}

static void log_property(struct change_log log, const char *name, const char *before,
                         const char *after)
{
    log_change(log, name, before, after)->is_property = true;
}

static void compare_property(struct change_log log, const char *name, const struct property *a,
                             const struct property *b);

/* `outer` names the property that they are members of, and is NULL for an owner's own. */
static void compare_members(struct change_log log, const char *outer, property_list a,
                            property_list b)
{
    for (size_t i = 0, j = 0; i < a.count || j < b.count;) {
        int order =
            merge_order(i < a.count ? a.items[i].name : NULL, j < b.count ? b.items[j].name : NULL);
        const char *name = order <= 0 ? a.items[i].name : b.items[j].name;
        if (outer)
            name = arena_format(log.arena, "%.200s.%s", outer, name);
        compare_property(log, name, order <= 0 ? &a.items[i] : NULL,
                         order >= 0 ? &b.items[j] : NULL);
        i += order <= 0;
        j += order >= 0;
    }
}

static void compare_items(struct change_log log, const char *outer, property_list a,
                          property_list b)
{
    for (size_t i = 0; i < a.count || i < b.count; i++)
        compare_property(log, arena_format(log.arena, "%.200s[%zu]", outer, i),
                         i < a.count ? &a.items[i] : NULL, i < b.count ? &b.items[i] : NULL);
}

static void compare_property(struct change_log log, const char *name, const struct property *a,
                             const struct property *b)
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
        compare_members(log, name, a->members, b->members);
    else if (property_has_type(a, "list") && property_has_type(b, "list"))
        compare_items(log, name, a->members, b->members);
    else if (!mean_the_same(log, a, b))
        log_property(log, name, property_text(arena, a), property_text(arena, b));
}

void compare_properties(struct change_log log, const struct details *before,
                        const struct details *after)
{
    struct arena scratch = {0};
    log.formats_differ = have_different_formats(before, after);
    compare_members(log, NULL, details_properties(&scratch, before),
                    details_properties(&scratch, after));
    arena_free(&scratch);
}

/* Attributes */

/* Tiled works these out, so files that leave them out say the same. */
static bool is_measured(const char *name)
{
    static const char *const names[] = {"tilecount", "columns", "image.width", "image.height",
                                        NULL};
    return name_find(names, name) >= 0;
}

/* Whether Tiled itself makes this difference when it exports `tmx` as JSON. */
static bool is_made_by_export(const struct details *tmx, const char *name)
{
    static const char *const of_storage[] = {"encoding", "compression", "overrides", "tileorder",
                                             NULL};
    if (is_measured(name) || text_starts_with(name, "export.") || name_find(of_storage, name) >= 0)
        return true;
    /* A collection's tile size is that of its largest image, and the old size becomes its grid. */
    bool is_collection = !strcmp(tmx->kind, "tileset") && !details_find(tmx, "image.source");
    if (!strcmp(name, "tilewidth") || !strcmp(name, "tileheight"))
        return is_collection;
    if (!strcmp(name, "grid.width") || !strcmp(name, "grid.height"))
        return is_collection && !details_find(tmx, name);
    /* The rest are old forms, which Tiled brings up to date. */
    if (!strcmp(name, "width") || !strcmp(name, "height"))
        return details_find(tmx, "gid") && !details_find(tmx, name);
    if (!strcmp(name, "animation"))
        return !details_find(tmx, name) && property_find(tmx->properties, "animation-frame0");
    return !strcmp(name, "terrain");
}

/* map_changes.c compares objects' tiles and the places of a world's maps, by what they mean. */
static bool is_compared_elsewhere(const char *kind, const char *name)
{
    if (!strcmp(kind, "maps"))
        return !strcmp(name, "x") || !strcmp(name, "y");
    return !strcmp(kind, "object") && !strcmp(name, "gid");
}

/* One of `a` and `b` may be NULL. */
static void compare_attribute(struct change_log log,
                              const struct details *const owners[VERSION_COUNT],
                              const struct named_value *a, const struct named_value *b)
{
    const char *name = a ? a->name : b->name;
    if (a && b && !strcmp(a->value, b->value))
        return;
    const char *kind = owners[AFTER]->kind;
    bool is_optional = is_measured(name) || !strcmp(name, "id");
    if (is_compared_elsewhere(kind, name) || (is_optional && !(a && b)))
        return;
    enum version in_tmx = owners[BEFORE]->is_json ? AFTER : BEFORE;
    if (log.formats_differ && is_made_by_export(owners[in_tmx], name))
        return;
    if (a && b && lead_to_same_file(log, a->path, b->path))
        return;
    const char *before = a ? a->value : attribute_default(kind, name);
    const char *after = b ? b->value : attribute_default(kind, name);
    bool may_be_rounded = log.formats_differ && before && after && !attribute_is_text(name);
    if (may_be_rounded && are_rounded_alike(before, after))
        return;
    log_change(log, name, before ? arena_string(log.arena, before) : NULL,
               after ? arena_string(log.arena, after) : NULL);
}

static void compare_attributes(struct change_log log, const struct details *before,
                               const struct details *after)
{
    struct arena scratch = {0};
    attribute_list a = details_attributes(&scratch, before);
    attribute_list b = details_attributes(&scratch, after);
    const struct details *const owners[] = {before, after};
    for (size_t i = 0, j = 0; i < a.count || j < b.count;) {
        int order =
            merge_order(i < a.count ? a.items[i].name : NULL, j < b.count ? b.items[j].name : NULL);
        compare_attribute(log, owners, order <= 0 ? &a.items[i] : NULL,
                          order >= 0 ? &b.items[j] : NULL);
        i += order <= 0;
        j += order >= 0;
    }
    arena_free(&scratch);
}

/* Parts: Wang sets, collision shapes, a world's entries and other programs' elements */

static void hash_properties(struct hasher *hasher, property_list properties)
{
    for (size_t i = 0; i < properties.count; i++) {
        const struct property *property = &properties.items[i];
        hasher_add_text(hasher, property->name);
        hasher_add_text(hasher, property_has_type(property, "object") ? "" : property->value);
        hash_properties(hasher, property->members);
    }
    hasher_add_text(hasher, "");
}

const char *details_content_key(struct arena *arena, const struct details *details)
{
    struct arena scratch = {0};
    struct hasher *hasher = hasher_new();
    attribute_list attributes = details_attributes(&scratch, details);
    for (size_t i = 0; i < attributes.count; i++) {
        const struct named_value *attribute = &attributes.items[i];
        if (!strcmp(attribute->name, "id") || !strcmp(attribute->name, "gid"))
            continue;
        hasher_add_text(hasher, attribute->name);
        hasher_add_text(hasher, attribute->value);
    }
    hash_properties(hasher, details_properties(&scratch, details));
    arena_free(&scratch);
    return arena_string(arena, digest_to_text(hasher_finish(hasher)).digits);
}

/* The order of these matters, each among its own kind. */
static const char *const ordered_kinds[] = {"wangset", "wangcolor", "terrain",
                                            "object",  "patterns",  NULL};

/* Parts are paired by content and then by title. One that is left is taken to be the next of its
 * kind, renamed, unless its title is an id or a path, which a user does not edit. */
static candidate_list list_parts(struct arena *arena, const struct details *owner)
{
    candidate_list list = {0};
    size_t counts[COUNT_OF(ordered_kinds)] = {0};
    for (size_t i = 0; i < owner->parts.count; i++) {
        const struct details *part = &owner->parts.items[i];
        const char *title = part_title(arena, part);
        const char *content = details_content_key(arena, part);
        bool has_fixed_title =
            part->id || details_find(part, "tileid") || !strcmp(part->kind, "maps");
        struct candidate candidate = {.thing = part,
                                      .label = title,
                                      .keys = {arena_format(arena, "%s %s", content, title),
                                               arena_format(arena, "%s %s", content, part->kind),
                                               title, has_fixed_title ? NULL : part->kind}};
        int kind = name_find(ordered_kinds, part->kind);
        if (kind >= 0)
            candidate.place = counts[kind]++;
        ARENA_APPEND(arena, list, candidate);
    }
    return list;
}

/* Whether to say nothing of a part that only one version has. map_changes.c lists the maps of a
 * world, and an export turns old terrains into one Wang set. */
static bool may_be_absent(const struct details *part, bool formats_differ)
{
    bool is_terrain =
        !strcmp(part->kind, "terrain") || !strcmp(details_string(part, "name", ""), "Terrains");
    return !strcmp(part->kind, "maps") || (formats_differ && is_terrain);
}

static void compare_parts(struct change_log log, const struct details *before,
                          const struct details *after)
{
    struct arena *arena = log.arena;
    candidate_list lists[] = {list_parts(arena, before), list_parts(arena, after)};
    pair_list pairs = pair_up(arena, lists);
    ranking order = {0};
    for (size_t i = 0; i < pairs.count; i++) {
        const struct pair *pair = &pairs.items[i];
        const struct details *a = pair_thing(pair, BEFORE), *b = pair_thing(pair, AFTER);
        const struct candidate *latest = pair_latest(pair);
        const char *kind = ((const struct details *)latest->thing)->kind;
        struct change_log inner = log_within(log, latest->label);
        int group = name_find(ordered_kinds, kind);
        if (a && b && group >= 0)
            ranking_add(&order, inner, (size_t)group, pair);
        if (a && b)
            compare_details(inner, a, b);
        else if (!may_be_absent(latest->thing, log.formats_differ))
            log_change(log, latest->label, a ? details_text(arena, a) : NULL,
                       b ? details_text(arena, b) : NULL);
    }
    log_moved_items(order);
}

void compare_details(struct change_log log, const struct details *before,
                     const struct details *after)
{
    if (!before || !after)
        return;
    log.formats_differ = have_different_formats(before, after);
    compare_attributes(log, before, after);
    compare_properties(log, before, after);
    compare_parts(log, before, after);
}
