/* The rules that hold classes and properties to the project's types. */
#include "base/color.h"
#include "base/names.h"
#include "base/text.h"
#include "lint/checker.h"
#include "lint/spelling.h"
#include "load/tree/document.h"
#include "scene/selectors.h"

#include <math.h>
#include <stdlib.h>

/* The message about an enum lists its values if it has no more than this. */
enum { MAX_LISTED_VALUES = 8 };

/* A property, and how messages name it, as in "stats.speed". */
struct value {
    const struct property *property;
    const char *name;
};

/* `names` is one of the schema's lists. */
static const char *suggest_among(struct checker *checker, string_list names, const char *name)
{
    const void **spelling = dictionary_slot(checker->spellings, &names.items, sizeof names.items);
    if (!*spelling)
        *spelling = spelling_of(checker->arena, names);
    return suggestion(&checker->scratch, spelling_find(*spelling, name));
}

/* Returns the type of that name that may be used so, or else reports the name and returns NULL. */
static const struct custom_type *expect_type(struct checker *checker, const struct element *element,
                                             const char *name, const char *use)
{
    const struct custom_type *type = schema_find(checker->schema, name, use);
    if (type || !rule_is_on(checker->request->options, RULE_UNKNOWN_CLASS))
        return type;
    if (schema_find(checker->schema, name, NULL))
        add_problem(checker, RULE_UNKNOWN_CLASS, element, name,
                    "the project does not allow '%s' as the class of this %s", name, use);
    else
        add_problem(checker, RULE_UNKNOWN_CLASS, element, name, "the project has no %s '%s'%s",
                    strcmp(use, "property") ? "class" : "class or enum", name,
                    suggest_among(checker, checker->schema->names, name));
    return NULL;
}

/* JSON does not tell a colour or a file from a string, nor an object from a number. */
static bool can_serve_as(const struct property *property, const char *type)
{
    if (property_has_type(property, type))
        return true;
    /* A reference to an object is its id. */
    if (property_has_type(property, "object"))
        return !strcmp(type, "int");
    if (property_has_type(property, "int"))
        return !strcmp(type, "float") || (property->type_is_guessed && !strcmp(type, "object"));
    if (property_has_type(property, "string") && (!strcmp(type, "color") || !strcmp(type, "file")))
        return property->type_is_guessed;
    return property->type_is_guessed && property_has_type(property, "float") &&
           !strcmp(type, "int");
}

/* An empty value stands for the type's default. */
static bool is_of_type(const char *value, const char *type)
{
    uint32_t color;
    if (!value[0])
        return true;
    if (!strcmp(type, "bool"))
        return !strcmp(value, "true") || !strcmp(value, "false");
    if (!strcmp(type, "color"))
        return color_parse_loosely(value, &color);
    bool is_whole = !strcmp(type, "int") || !strcmp(type, "object");
    if (!is_whole && strcmp(type, "float") != 0)
        return true;
    char *end;
    double number = strtod(value, &end);
    return !*end && (!is_whole || number == floor(number));
}

static void check_enum(struct checker *checker, const struct element *element, struct value value,
                       const struct custom_type *type)
{
    const char *text = value.property->value;
    if (enum_allows(type, text))
        return;
    const char *help = suggest_among(checker, type->values, text);
    size_t count = type->values.count;
    if (!help[0] && !type->is_stored_as_number && count && count <= MAX_LISTED_VALUES) {
        const char *values[MAX_LISTED_VALUES + 1] = {0};
        memcpy(values, type->values.items, count * sizeof *values);
        help = arena_format(&checker->scratch, "; use %s",
                            name_alternatives(&checker->scratch, values));
    }
    add_problem(checker, RULE_BAD_VALUE, element,
                arena_format(&checker->scratch, "%s=%s", value.property->name, text),
                "property '%s' is '%.200s', which is not in the enum '%s'%s", value.name, text,
                type->name, help);
}

static void check_members(struct checker *checker, const struct element *element,
                          const char *outer_name, property_list properties,
                          const struct custom_type *class);

/* `expected` is the type that a class gives to the property, or NULL if only its own counts. */
static void check_value(struct checker *checker, const struct element *element, struct value value,
                        const struct value_type *expected)
{
    const struct property *property = value.property;
    struct value_type wanted =
        expected ? *expected : (struct value_type){property->type, property->custom_type};
    const struct custom_type *custom =
        wanted.custom_type ? expect_type(checker, element, wanted.custom_type, "property") : NULL;
    if (custom && custom->is_enum)
        wanted.type = custom->is_stored_as_number ? "int" : "string";
    else if (custom)
        wanted.type = "class";
    /* A plain value may well be older than the enum that it belongs to. */
    bool has_other_custom_type = wanted.custom_type && property->custom_type &&
                                 strcmp(property->custom_type, wanted.custom_type) != 0;
    if (has_other_custom_type || !can_serve_as(property, wanted.type))
        add_problem(checker, RULE_BAD_VALUE, element, property->name,
                    "property '%s' has the type %s, but must have %s", value.name,
                    has_other_custom_type ? property->custom_type : property->type,
                    has_other_custom_type ? wanted.custom_type : wanted.type);
    else if (custom && custom->is_enum)
        check_enum(checker, element, value, custom);
    else if (!is_of_type(property->value, wanted.type))
        add_problem(checker, RULE_BAD_VALUE, element, property->name,
                    "property '%s' is '%.200s', which is no %s", value.name, property->value,
                    wanted.type);
    else
        check_members(checker, element, value.name, property->members, custom);
}

/* `class` may be NULL. A property that `is_inherited` is no stranger to the class. */
static void check_member(struct checker *checker, struct element element, struct value value,
                         const struct custom_type *class, bool is_inherited)
{
    const char *name = value.property->name;
    const struct value_type *expected = class_find_member(class, name);
    element.line = value.property->line;
    if (class && !expected && !is_inherited &&
        rule_is_on(checker->request->options, RULE_UNKNOWN_PROPERTY))
        add_problem(checker, RULE_UNKNOWN_PROPERTY, &element, name,
                    "property '%s' is no member of the class '%s'%s", value.name, class->name,
                    suggest_among(checker, class->member_names, name));
    check_value(checker, &element, value, expected);
}

/* These are the members of a class's value, or the items of a list. `class` may be NULL. */
static void check_members(struct checker *checker, const struct element *element,
                          const char *outer_name, property_list properties,
                          const struct custom_type *class)
{
    for (size_t i = 0; i < properties.count; i++) {
        const struct property *member = &properties.items[i];
        struct value value = {
            member, member->name[0]
                        ? arena_format(&checker->scratch, "%.200s.%s", outer_name, member->name)
                        : arena_format(&checker->scratch, "%.200s.%zu", outer_name, i + 1)};
        check_member(checker, *element, value, class, false);
    }
}

/* An inherited value is checked where it is written, unless the object gives it another class. */
static void check_reclassed(struct checker *checker, const struct element *element,
                            property_list inherited, const struct custom_type *class)
{
    for (size_t i = 0; i < inherited.count; i++) {
        struct property property = inherited.items[i];
        const struct value_type *expected = class_find_member(class, property.name);
        /* The lines of its members are those of another file. */
        property.members.count = 0;
        if (expected && !property_find(element->details->properties, property.name))
            check_value(checker, element, (struct value){&property, property.name}, expected);
    }
}

void check_classes(struct checker *checker, const struct element *element)
{
    if (!checker->schema)
        return;
    const struct details *details = element->details;
    const char *name = details_string(details, "class", NULL);
    const char *use = name_find(layer_kinds, details->kind) >= 0 ? "layer" : details->kind;
    const struct custom_type *class = name ? expect_type(checker, element, name, use) : NULL;
    property_list inherited = {0};
    if (element->kind == AN_OBJECT) {
        /* This is what the object would be with only its template and its tile. */
        struct object parent = *element->object;
        parent.details = details->template;
        parent.class_name = details_string(parent.details, "class", NULL);
        const char *parent_class = object_class(&parent);
        inherited = object_properties(&checker->scratch, &parent);
        if (!name && parent_class)
            class = schema_find(checker->schema, parent_class, "object");
        if (name && texts_differ(name, parent_class))
            check_reclassed(checker, element, inherited, class);
    }
    for (size_t i = 0; i < details->properties.count; i++) {
        struct value value = {&details->properties.items[i], details->properties.items[i].name};
        check_member(checker, *element, value, class, property_find(inherited, value.name));
    }
}
