#include "game/schema.h"

#include "base/names.h"
#include "load/tiled/read_project.h"

#include <stdlib.h>
#include <string.h>

/* Tiled keeps a set of flags in a signed 32-bit number. */
enum { MAX_FLAGS = 31 };

static string_list read_texts(struct arena *arena, const struct node *owner, const char *name)
{
    string_list texts = {0};
    FOR_EACH_CHILD (item, owner, name)
        ARENA_APPEND(arena, texts, arena_string(arena, item->text ? item->text : ""));
    return texts;
}

static void read_enum(struct arena *arena, const struct node *node, struct custom_type *type)
{
    type->is_stored_as_number = !strcmp(node_string(node, "storageType", ""), "int");
    type->has_flags = !strcmp(node_string(node, "valuesAsFlags", ""), "1");
    type->values = read_texts(arena, node, "values");
    type->value_set = dictionary_new(arena);
    for (size_t i = 0; i < type->values.count; i++)
        dictionary_add_key(type->value_set, type->values.items[i]);
    ARENA_APPEND(arena, type->uses, "property");
}

static void read_class(struct arena *arena, const struct node *node, struct custom_type *type)
{
    type->uses = read_texts(arena, node, "useAs");
    type->has_any_use = !node_has(node, "useAs");
    FOR_EACH_CHILD (member, node, "members") {
        const char *name = arena_string(arena, node_string(member, "name", ""));
        const char *custom_type = node_string(member, "propertyType", NULL);
        struct value_type value = {arena_string(arena, node_string(member, "type", "string")),
                                   custom_type ? arena_string(arena, custom_type) : NULL};
        dictionary_put(type->members, name, arena_copy(arena, &value, 1, sizeof value));
        ARENA_APPEND(arena, type->member_names, name);
    }
}

static const struct schema *read_types(struct arena *arena, const struct node *project)
{
    struct schema *schema = ARENA_NEW(arena, struct schema);
    schema->types = dictionary_new(arena);
    FOR_EACH_CHILD (node, project, "propertyTypes") {
        struct custom_type *type = ARENA_NEW(arena, struct custom_type);
        type->name = arena_string(arena, node_string(node, "name", ""));
        type->members = dictionary_new(arena);
        /* The first projects had only enums, and did not say so. */
        type->is_enum = !strcmp(node_string(node, "type", "enum"), "enum");
        if (type->is_enum)
            read_enum(arena, node, type);
        else
            read_class(arena, node, type);
        void **slot = dictionary_text_slot(schema->types, type->name);
        type->namesake = *slot;
        *slot = type;
        ARENA_APPEND(arena, schema->names, type->name);
    }
    return schema;
}

const struct schema *schema_read(struct arena *arena, const struct file_source *files,
                                 const char *path, struct error *err)
{
    struct document document = {.path = path, .model = arena, .err = err};
    const struct schema *schema =
        project_parse(&document, files) ? read_types(arena, document.root) : NULL;
    arena_free(&document.arena);
    return schema;
}

const struct custom_type *schema_find(const struct schema *schema, const char *name,
                                      const char *use)
{
    const struct custom_type *type = dictionary_get(schema->types, name);
    for (; type; type = type->namesake)
        if (!use || type->has_any_use || name_is_among(use, type->uses.items, type->uses.count))
            return type;
    return NULL;
}

const struct value_type *class_find_member(const struct custom_type *class, const char *name)
{
    return class ? dictionary_get(class->members, name) : NULL;
}

/* The number is a value's index, or has a bit for each flag. */
static bool allows_number(const struct custom_type *type, const char *value)
{
    char *end;
    int64_t number = strtoll(value, &end, 10);
    int64_t count = (int64_t)type->values.count;
    int64_t limit = type->has_flags ? INT64_C(1) << min64(count, MAX_FLAGS) : count;
    return end != value && !*end && number >= 0 && number < limit;
}

bool enum_allows(const struct custom_type *type, const char *value)
{
    if (type->is_stored_as_number)
        return allows_number(type, value);
    if (!type->has_flags)
        return dictionary_get(type->value_set, value);
    while (*value) {
        size_t length = strcspn(value, ",");
        if (length && !dictionary_find(type->value_set, value, length))
            return false;
        value += length + (value[length] == ',');
    }
    return true;
}
