#include "map/details.h"

#include "base/names.h"
#include "base/text.h"
#include "files/byte_sink.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

/* What Tiled assumes for the attributes of any kind of element. */
static const struct {
    const char *value;
    const char *const *names;
} defaults[] = {
    {"0", NAMES("x", "y", "rotation", "locked", "offsetx", "offsety", "repeatx", "repeaty",
                "infinite", "hexsidelength", "skewx", "skewy", "parallaxoriginx", "parallaxoriginy",
                "margin", "spacing", "tileoffset.x", "tileoffset.y", "transformations.hflip",
                "transformations.vflip", "transformations.rotate",
                "transformations.preferuntransformed", "text.wrap", "text.bold", "text.italic",
                "text.underline", "text.strikeout", "onlyShowAdjacentMaps", "offsetX", "offsetY")},
    {"1", NAMES("visible", "opacity", "parallaxx", "parallaxy", "probability", "text.kerning",
                "multiplierX", "multiplierY")},
    {"-1", NAMES("compressionlevel", "tile")},
    {"16", NAMES("chunksize.width", "chunksize.height", "text.pixelsize")},
    {"normal", NAMES("mode")},
    {"csv", NAMES("encoding")},
    {"topdown", NAMES("draworder")},
    {"right-down", NAMES("renderorder")},
    {"y", NAMES("staggeraxis")},
    {"odd", NAMES("staggerindex")},
    {"unspecified", NAMES("objectalignment")},
    {"tile", NAMES("tilerendersize")},
    {"stretch", NAMES("fillmode")},
    {"orthogonal", NAMES("grid.orientation")},
    {"sans-serif", NAMES("text.fontfamily")},
    {"#000000", NAMES("text.color")},
    {"left", NAMES("text.halign")},
    {"top", NAMES("text.valign")},
};

const char *attribute_default(const char *kind, const char *name)
{
    bool is_object = !strcmp(kind, "object");
    if (is_object && (!strcmp(name, "width") || !strcmp(name, "height")))
        return "0";
    if (is_object && !strcmp(name, "shape"))
        return "rectangle";
    for (size_t i = 0; i < COUNT_OF(defaults); i++)
        for (const char *const *known = defaults[i].names; *known; known++)
            if (**known == *name && !strcmp(*known, name))
                return defaults[i].value;
    return NULL;
}

bool attribute_is_text(const char *name)
{
    static const char *const names[] = {"name",   "class",         "text",     "text.fontfamily",
                                        "source", "image.source",  "template", "fileName",
                                        "regexp", "export.target", NULL};
    return name_find(names, name) >= 0;
}

/* Attributes and properties both start with their name, so they compare as texts do. */
static const void *find_by_name(const char *name, const void *items, size_t count, size_t size)
{
    return count ? bsearch(&name, items, count, size, compare_texts) : NULL;
}

const struct named_value *details_find(const struct details *details, const char *name)
{
    if (!details)
        return NULL;
    const attribute_list *own = &details->attributes;
    return find_by_name(name, own->items, own->count, sizeof *own->items);
}

const char *details_string(const struct details *details, const char *name, const char *fallback)
{
    const struct named_value *attribute = details_find(details, name);
    return attribute ? attribute->value : fallback;
}

const struct property *property_find(property_list properties, const char *name)
{
    return find_by_name(name, properties.items, properties.count, sizeof *properties.items);
}

bool property_has_type(const struct property *property, const char *type)
{
    return !strcmp(property->type, type);
}

bool property_is_number(const struct property *property)
{
    static const char *const types[] = {"int", "float", "object", NULL};
    return name_find(types, property->type) >= 0;
}

bool property_has_members(const struct property *property)
{
    return property_has_type(property, "class") || property_has_type(property, "list");
}

static bool needs_quotes(const char *value)
{
    if (!strcmp(value, "true") || !strcmp(value, "false"))
        return false;
    return !*value || value[strspn(value, "0123456789.-")];
}

const char *value_text(struct arena *arena, const char *value)
{
    if (!value)
        return "none";
    return needs_quotes(value) ? arena_format(arena, "'%s'", value) : value;
}

static void print_property(struct byte_sink *out, const struct property *property)
{
    if (!property_has_members(property)) {
        sink_format(out, needs_quotes(property->value) ? "'%s'" : "%s", property->value);
        return;
    }
    bool is_class = property_has_type(property, "class");
    sink_text(out, is_class ? "{" : "[");
    for (size_t i = 0; i < property->members.count; i++) {
        const struct property *member = &property->members.items[i];
        sink_text(out, i ? ", " : "");
        if (is_class)
            sink_format(out, "%s: ", member->name);
        print_property(out, member);
    }
    sink_text(out, is_class ? "}" : "]");
}

const char *property_text(struct arena *arena, const struct property *property)
{
    if (!property_has_members(property))
        return property->value;
    struct byte_sink text = {0};
    print_property(&text, property);
    return bytes_into_string(arena, &text.held);
}

/* An object never takes these attributes from its template. */
static bool is_always_own(const char *name)
{
    static const char *const names[] = {"id", "x", "y", "template", NULL};
    return name_find(names, name) >= 0;
}

/* An object with a shape of its own takes no part of its template's. */
static bool is_inherited(const struct details *object, const char *name)
{
    bool is_of_shape = !strcmp(name, "points") || text_starts_with(name, "text");
    if (is_of_shape && details_find(object, "shape"))
        return false;
    return !is_always_own(name) && !details_find(object, name);
}

/* Lists the template's values that the object replaces. Without this, an edit to one of them would
 * show nowhere, and nor would an override that repeats the template's value. */
static const char *describe_overrides(struct arena *arena, const struct details *object)
{
    struct byte_sink text = {0};
    for (size_t i = 0; i < object->attributes.count; i++) {
        const char *name = object->attributes.items[i].name;
        const char *value =
            details_string(object->template, name, attribute_default(object->kind, name));
        if (value && !is_always_own(name))
            sink_format(&text, "%s%s=%s", text.held.count ? ", " : "", name, value);
    }
    for (size_t i = 0; i < object->properties.count; i++) {
        const char *name = object->properties.items[i].name;
        const struct property *property = property_find(object->template->properties, name);
        if (property)
            sink_format(&text, "%sproperty %s=%s", text.held.count ? ", " : "", name,
                        property_text(arena, property));
    }
    return bytes_into_string(arena, &text.held);
}

static void add_unless_default(struct arena *arena, attribute_list *list, const char *kind,
                               struct named_value attribute)
{
    const char *assumed = attribute_default(kind, attribute.name);
    if (!assumed || strcmp(assumed, attribute.value) != 0)
        ARENA_APPEND(arena, *list, attribute);
}

attribute_list details_attributes(struct arena *arena, const struct details *details)
{
    attribute_list list = {0};
    if (!details)
        return list;
    for (size_t i = 0; i < details->attributes.count; i++)
        add_unless_default(arena, &list, details->kind, details->attributes.items[i]);
    if (!details->template)
        return list;
    const attribute_list *inherited = &details->template->attributes;
    for (size_t i = 0; i < inherited->count; i++)
        if (is_inherited(details, inherited->items[i].name))
            add_unless_default(arena, &list, details->kind, inherited->items[i]);
    const char *overrides = describe_overrides(arena, details);
    if (*overrides)
        ARENA_APPEND(arena, list,
                     (struct named_value){"overrides", overrides, NULL, details->line});
    LIST_SORT(list, compare_texts);
    return list;
}

static property_list inherit(struct arena *arena, property_list own, const struct details *parent)
{
    if (!parent || !parent->properties.count)
        return own;
    if (!own.count)
        return parent->properties;
    property_list all = {0};
    for (size_t i = 0; i < own.count; i++)
        ARENA_APPEND(arena, all, own.items[i]);
    for (size_t i = 0; i < parent->properties.count; i++)
        if (!property_find(own, parent->properties.items[i].name))
            ARENA_APPEND(arena, all, parent->properties.items[i]);
    LIST_SORT(all, compare_texts);
    return all;
}

property_list details_properties(struct arena *arena, const struct details *details)
{
    return details ? inherit(arena, details->properties, details->template) : (property_list){0};
}

static int compare_id_with_details(const void *id, const void *details)
{
    return COMPARE(*(const int64_t *)id, ((const struct details *)details)->id);
}

property_list object_properties(struct arena *arena, const struct object *object)
{
    property_list properties = details_properties(arena, object->details);
    const struct tileset_entry *entry =
        object->gid ? tileset_list_find(object->tilesets, object->gid) : NULL;
    if (!entry || !entry->tileset->tile_details_count)
        return properties;
    int64_t id = (object->gid & ~GID_FLAGS) - entry->first_gid;
    const struct details *tile =
        bsearch(&id, entry->tileset->tile_details, entry->tileset->tile_details_count, sizeof *tile,
                compare_id_with_details);
    return inherit(arena, properties, tile);
}

const char *property_type_text(struct arena *arena, const struct property *property)
{
    if (!property->custom_type)
        return property->type;
    return arena_format(arena, "%s %s", property->type, property->custom_type);
}

const char *part_key(const struct details *part)
{
    static const char *const keys[] = {"id", "tileid", "name", "fileName", "regexp"};
    /* A tile has only one group of collision shapes. */
    if (!strcmp(part->kind, "objectgroup"))
        return NULL;
    for (size_t i = 0; i < COUNT_OF(keys); i++)
        if (details_find(part, keys[i]))
            return keys[i];
    return NULL;
}

const char *part_title(struct arena *arena, const struct details *part)
{
    static const char *const words[][2] = {{"objectgroup", "collision"},
                                           {"object", "shape"},
                                           {"maps", "map"},
                                           {"patterns", "pattern"}};
    const char *title = part->kind;
    for (size_t i = 0; i < COUNT_OF(words); i++)
        if (!strcmp(part->kind, words[i][0]))
            title = words[i][1];
    const char *key = part_key(part);
    if (!key)
        return title;
    return arena_format(arena, "%s %s", title, value_text(arena, details_string(part, key, "")));
}

static void print_details(struct arena *scratch, struct byte_sink *out,
                          const struct details *details)
{
    size_t start = out->held.count;
    attribute_list attributes = details_attributes(scratch, details);
    for (size_t i = 0; i < attributes.count; i++)
        sink_format(out, "%s%s %s", i ? ", " : "", attributes.items[i].name,
                    value_text(scratch, attributes.items[i].value));
    struct property all = {.type = "class", .members = details_properties(scratch, details)};
    if (all.members.count)
        sink_format(out, "%sproperties %s", attributes.count ? ", " : "",
                    property_text(scratch, &all));
    for (size_t i = 0; i < details->parts.count; i++) {
        sink_format(out, "%s%s (", out->held.count > start ? ", " : "",
                    details->parts.items[i].kind);
        print_details(scratch, out, &details->parts.items[i]);
        sink_text(out, ")");
    }
}

const char *details_text(struct arena *arena, const struct details *details)
{
    struct arena scratch = {0};
    struct byte_sink text = {0};
    print_details(&scratch, &text, details);
    arena_free(&scratch);
    return bytes_into_string(arena, &text.held);
}

const char *tile_text(struct arena *arena, const struct map *map,
                      const struct tileset_list *tilesets, uint32_t gid)
{
    uint32_t number = gid & ~GID_FLAGS;
    if (!number)
        return NULL;
    const struct tileset_entry *entry = tileset_list_find(tilesets, gid);
    const char *name = "gid";
    if (entry) {
        name = entry->tileset->name[0] ? entry->tileset->name : "tile";
        number -= entry->first_gid;
    }
    const char *transposed =
        map->grid.orientation == HEXAGONAL ? ", turned 60 degrees" : ", flipped diagonally";
    return arena_format(arena, "%s %" PRIu32 "%s%s%s%s", name, number,
                        gid & GID_MIRROR_X ? ", flipped horizontally" : "",
                        gid & GID_MIRROR_Y ? ", flipped vertically" : "",
                        gid & GID_TRANSPOSE ? transposed : "",
                        gid & GID_TURN_120 ? ", turned 120 degrees" : "");
}

const char *layer_path(struct arena *arena, const struct layer *layer)
{
    struct arena scratch = {0};
    const char *path = layer->name;
    for (const struct layer *group = layer->group; group; group = group->group)
        path = arena_format(group->group ? &scratch : arena, "%s/%s", group->name, path);
    arena_free(&scratch);
    return path;
}

const char *object_title(struct arena *arena, const struct object *object)
{
    const char *title = object->id ? arena_format(arena, "object %" PRId64, object->id) : "object";
    return object->name[0] ? arena_format(arena, "%s '%s'", title, object->name) : title;
}
