#include "map/details.h"

#include "base/names.h"
#include "base/text.h"

#include <stdlib.h>
#include <string.h>

/* A row with no kind holds for every kind that has no earlier row. */
static const struct {
    const char *kind, *name, *value;
} defaults[] = {
    {NULL, "x", "0"},
    {NULL, "y", "0"},
    {"object", "width", "0"},
    {"object", "height", "0"},
    {NULL, "rotation", "0"},
    {NULL, "visible", "1"},
    {NULL, "opacity", "1"},
    {"object", "shape", "rectangle"},
    {NULL, "locked", "0"},
    {NULL, "offsetx", "0"},
    {NULL, "offsety", "0"},
    {NULL, "parallaxx", "1"},
    {NULL, "parallaxy", "1"},
    {NULL, "mode", "normal"},
    {NULL, "encoding", "csv"},
    {NULL, "draworder", "topdown"},
    {NULL, "repeatx", "0"},
    {NULL, "repeaty", "0"},
    {NULL, "probability", "1"},
    {NULL, "renderorder", "right-down"},
    {NULL, "compressionlevel", "-1"},
    {NULL, "infinite", "0"},
    {NULL, "hexsidelength", "0"},
    {NULL, "staggeraxis", "y"},
    {NULL, "staggerindex", "odd"},
    {NULL, "skewx", "0"},
    {NULL, "skewy", "0"},
    {NULL, "parallaxoriginx", "0"},
    {NULL, "parallaxoriginy", "0"},
    {NULL, "chunksize.width", "16"},
    {NULL, "chunksize.height", "16"},
    {NULL, "margin", "0"},
    {NULL, "spacing", "0"},
    {NULL, "objectalignment", "unspecified"},
    {NULL, "tilerendersize", "tile"},
    {NULL, "fillmode", "stretch"},
    {NULL, "tileoffset.x", "0"},
    {NULL, "tileoffset.y", "0"},
    {NULL, "grid.orientation", "orthogonal"},
    {NULL, "transformations.hflip", "0"},
    {NULL, "transformations.vflip", "0"},
    {NULL, "transformations.rotate", "0"},
    {NULL, "transformations.preferuntransformed", "0"},
    {NULL, "tile", "-1"},
    {NULL, "text.fontfamily", "sans-serif"},
    {NULL, "text.pixelsize", "16"},
    {NULL, "text.color", "#000000"},
    {NULL, "text.wrap", "0"},
    {NULL, "text.bold", "0"},
    {NULL, "text.italic", "0"},
    {NULL, "text.underline", "0"},
    {NULL, "text.strikeout", "0"},
    {NULL, "text.kerning", "1"},
    {NULL, "text.halign", "left"},
    {NULL, "text.valign", "top"},
    {NULL, "onlyShowAdjacentMaps", "0"},
    {NULL, "multiplierX", "1"},
    {NULL, "multiplierY", "1"},
    {NULL, "offsetX", "0"},
    {NULL, "offsetY", "0"},
};

const char *attribute_default(const char *kind, const char *name)
{
    for (size_t i = 0; i < COUNT_OF(defaults); i++) {
        if (defaults[i].name[0] != name[0] || strcmp(defaults[i].name, name) != 0)
            continue;
        if (!defaults[i].kind || !strcmp(defaults[i].kind, kind))
            return defaults[i].value;
    }
    return NULL;
}

bool attribute_is_text(const char *name)
{
    static const char *const names[] = {"name",   "class",         "text",     "text.fontfamily",
                                        "source", "image.source",  "template", "fileName",
                                        "regexp", "export.target", NULL};
    return name_find(names, name) >= 0;
}

/* Attributes and properties both start with their name. */
static int compare_name_with_item(const void *name, const void *item)
{
    return strcmp(name, *(const char *const *)item);
}

static const void *find_by_name(const char *name, const void *items, size_t count, size_t size)
{
    return count ? bsearch(name, items, count, size, compare_name_with_item) : NULL;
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

static void append_property(struct bytes *text, const struct property *property);

static void append_members(struct bytes *text, property_list members, bool are_named)
{
    bytes_append_text(text, are_named ? "{" : "[");
    for (size_t i = 0; i < members.count; i++) {
        bytes_append_text(text, i ? ", " : "");
        bytes_append_text(text, are_named ? members.items[i].name : "");
        bytes_append_text(text, are_named ? ": " : "");
        append_property(text, &members.items[i]);
    }
    bytes_append_text(text, are_named ? "}" : "]");
}

static void append_value(struct bytes *text, const char *value)
{
    const char *quote = needs_quotes(value) ? "'" : "";
    bytes_append_text(text, quote);
    bytes_append_text(text, value);
    bytes_append_text(text, quote);
}

static void append_property(struct bytes *text, const struct property *property)
{
    if (property_has_members(property))
        append_members(text, property->members, property_has_type(property, "class"));
    else
        append_value(text, property->value);
}

const char *property_text(struct arena *arena, const struct property *property)
{
    if (!property_has_members(property))
        return property->value;
    struct bytes text = {0};
    append_property(&text, property);
    return bytes_into_string(arena, &text);
}

static int compare_attributes(const void *left, const void *right)
{
    const struct named_value *a = left, *b = right;
    return strcmp(a->name, b->name);
}

static int compare_properties(const void *left, const void *right)
{
    const struct property *a = left, *b = right;
    return strcmp(a->name, b->name);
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

static void append_override(struct bytes *text, const char *prefix, const char *name,
                            const char *value)
{
    const char *const words[] = {text->count ? ", " : "", prefix, name, "=", value};
    for (size_t i = 0; i < COUNT_OF(words); i++)
        bytes_append_text(text, words[i]);
}

/* Lists the template's values that the object replaces. Without this, an edit to one of them would
 * show nowhere, and nor would an override that repeats the template's value. */
static const char *describe_overrides(struct arena *arena, const struct details *object)
{
    struct bytes text = {0};
    for (size_t i = 0; i < object->attributes.count; i++) {
        const char *name = object->attributes.items[i].name;
        const char *value =
            details_string(object->template, name, attribute_default(object->kind, name));
        if (value && !is_always_own(name))
            append_override(&text, "", name, value);
    }
    for (size_t i = 0; i < object->properties.count; i++) {
        const char *name = object->properties.items[i].name;
        const struct property *property = property_find(object->template->properties, name);
        if (property)
            append_override(&text, "property ", name, property_text(arena, property));
    }
    return bytes_into_string(arena, &text);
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
    if (list.count)
        qsort(list.items, list.count, sizeof *list.items, compare_attributes);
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
    qsort(all.items, all.count, sizeof *all.items, compare_properties);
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

static const struct details *find_tile_details(const struct tileset *tileset, int64_t id)
{
    if (!tileset->tile_details_count)
        return NULL;
    return bsearch(&id, tileset->tile_details, tileset->tile_details_count,
                   sizeof *tileset->tile_details, compare_id_with_details);
}

property_list object_properties(struct arena *arena, const struct object *object)
{
    property_list properties = details_properties(arena, object->details);
    const struct tileset_entry *entry =
        object->gid ? tileset_list_find(object->tilesets, object->gid) : NULL;
    if (!entry)
        return properties;
    int64_t id = (object->gid & ~GID_FLAGS) - entry->first_gid;
    return inherit(arena, properties, find_tile_details(entry->tileset, id));
}
