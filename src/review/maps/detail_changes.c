#include "review/maps/detail_changes.h"

#include "base/digest.h"
#include "base/names.h"
#include "base/text.h"
#include "map/detail_text.h"
#include "review/maps/equal_values.h"
#include "review/maps/order_changes.h"
#include "review/maps/property_changes.h"

#include <stdlib.h>
#include <string.h>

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
    /* The rest are old forms, which it brings up to date. */
    if (!strcmp(name, "width") || !strcmp(name, "height"))
        return details_find(tmx, "gid") && !details_find(tmx, name);
    if (!strcmp(name, "animation"))
        return !details_find(tmx, name) && property_find(tmx->properties, "animation-frame0");
    return !strcmp(name, "terrain");
}

/* The model tells what a gid means, and where a world's maps are. */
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
    bool formats_differ = have_different_formats(owners[BEFORE], owners[AFTER]);
    enum version in_tmx = owners[BEFORE]->is_json ? AFTER : BEFORE;
    if (formats_differ && is_made_by_export(owners[in_tmx], name))
        return;
    if (a && b && lead_to_same_file(log, a->path, b->path))
        return;
    const char *before = a ? a->value : attribute_default(kind, name);
    const char *after = b ? b->value : attribute_default(kind, name);
    bool may_be_rounded = formats_differ && before && after && !attribute_is_text(name);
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

/* Parts */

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

/* A renamed part is at last paired with the next of its kind, unless its title is all it is. */
static candidate_list list_parts(struct arena *arena, const struct details *owner)
{
    candidate_list list = {0};
    size_t counts[COUNT_OF(ordered_kinds)] = {0};
    for (size_t i = 0; i < owner->parts.count; i++) {
        const struct details *part = &owner->parts.items[i];
        const char *title = part_title(arena, part);
        const char *content = details_content_key(arena, part);
        bool is_its_title = part->id || details_find(part, "tileid") || !strcmp(part->kind, "maps");
        struct candidate candidate = {.thing = part,
                                      .label = title,
                                      .keys = {arena_format(arena, "%s %s", content, title),
                                               arena_format(arena, "%s %s", content, part->kind),
                                               title, is_its_title ? NULL : part->kind}};
        int kind = name_find(ordered_kinds, part->kind);
        if (kind >= 0)
            candidate.place = counts[kind]++;
        ARENA_APPEND(arena, list, candidate);
    }
    return list;
}

/* The model tells which maps a world has. An export turns old terrains into one Wang set. */
static bool may_come_and_go(const struct details *part, bool formats_differ)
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
    if (!lists[BEFORE].count && !lists[AFTER].count)
        return;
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
            LIST_APPEND(order, (struct ranked_item){
                                   inner, (size_t)group, {pair->of[BEFORE]->place, latest->place}});
        if (a && b)
            compare_details(inner, a, b);
        else if (!may_come_and_go(latest->thing, have_different_formats(before, after)))
            log_change(log, latest->label, a ? details_text(arena, a) : NULL,
                       b ? details_text(arena, b) : NULL);
    }
    compare_order(order);
    free(order.items);
}

void compare_details(struct change_log log, const struct details *before,
                     const struct details *after)
{
    if (!before || !after)
        return;
    compare_attributes(log, before, after);
    compare_properties(log, before, after);
    compare_parts(log, before, after);
}
