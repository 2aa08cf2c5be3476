/* The rules about files that cannot be read, and about the paths that lead to files. */
#include "base/text.h"
#include "files/path.h"
#include "files/url.h"
#include "lint/checker.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

/* The loader's messages hold "FILE:LINE: ", which becomes the problem's place. */
static void add_failure(struct checker *checker, enum rule rule, struct element element,
                        const char *failure)
{
    const char *prefix = arena_format(&checker->scratch, "%s:", element.file);
    const char *found = strstr(failure, prefix);
    element.line = 0;
    if (found) {
        failure = found + strlen(prefix);
        if (isdigit((unsigned char)*failure)) {
            char *rest;
            element.line = (int)strtol(failure, &rest, 10);
            failure = rest;
        }
        failure += strspn(failure, ": ");
    }
    /* The message about a whole file may hold paths and positions. */
    const char *key = element.details ? NULL : "";
    add_problem(checker, rule, &element, key, "%s", failure);
}

/* `unreadable` is the model's message about one of the element's values, or NULL if it is sound. */
static void check_value(struct checker *checker, const struct element *element,
                        const char *unreadable)
{
    if (!unreadable)
        return;
    /* A value that comes from a template is the template's fault. */
    if (text_starts_with(unreadable, arena_format(&checker->scratch, "%s:", element->file)))
        add_failure(checker, RULE_UNREADABLE, *element, unreadable);
}

/* A canvas that is too large has the message that drawing would give. */
void check_size(struct checker *checker, const struct element *element)
{
    struct placed_map only = {.map = element->map};
    struct world world =
        element->world ? *element->world
                       : (struct world){.path = only.map->path, .maps = &only, .map_count = 1};
    for (size_t i = 0; i < world.map_count; i++)
        if (!world.maps[i].map->details)
            return;
    struct scene_request request = {checker->session, world, .options = {.allow_missing = true}};
    struct error cause;
    if (world.map_count && !view_of_request(&checker->scratch, &request, &cause))
        check_value(checker, &(struct element){.file = world.path}, cause.message);
}

void check_map_values(struct checker *checker, const struct element *element)
{
    const struct map *map = element->map;
    check_value(checker, element, map->unreadable.render_order);
    check_value(checker, element, map->unreadable.stagger);
    check_value(checker, element, map->unreadable.background);
    check_value(checker, element, map->unreadable.parallax_origin);
}

void check_layer_values(struct checker *checker, const struct element *element)
{
    const struct layer *layer = element->layer;
    check_value(checker, element, layer->unreadable.visible);
    check_value(checker, element, layer->unreadable.mode);
    check_value(checker, element, layer->unreadable.parallax);
    check_value(checker, element, layer->unreadable.repeat);
    check_value(checker, element, layer->unreadable.color);
    if (layer->image)
        check_value(checker, element, layer->image->unreadable);
}

void check_object_values(struct checker *checker, const struct element *element)
{
    const struct object *object = element->object;
    check_value(checker, element, object->unreadable);
    if (object->text)
        check_value(checker, element, object->text->unreadable);
}

void check_tileset_values(struct checker *checker, const struct element *element)
{
    const struct tileset *tileset = element->tileset;
    if (tileset->failure)
        add_problem(checker, RULE_UNREADABLE, element, tileset->name, "%s", tileset->failure);
    check_value(checker, element, tileset->unreadable.alignment);
    check_value(checker, element, tileset->unreadable.render_size);
    check_value(checker, element, tileset->unreadable.fill_mode);
    if (tileset->atlas)
        check_value(checker, element, tileset->atlas->unreadable);
}

void check_failure(struct checker *checker, const struct element *element)
{
    if (element->line)
        add_problem(checker, RULE_UNREADABLE, element, "", "%s", element->failure);
    else
        add_failure(checker, RULE_UNREADABLE, *element, element->failure);
}

/* The loader warns, with a line, of each part of a file that it passes over. */
void check_warnings(struct checker *checker, const struct element *element)
{
    const char *prefix = arena_format(&checker->scratch, "%s:", element->file);
    for (size_t i = 0; i < checker->warnings.count; i++) {
        const char *warning = checker->warnings.items[i];
        if (text_starts_with(warning, prefix) && isdigit((unsigned char)warning[strlen(prefix)]))
            add_failure(checker, RULE_MALFORMED, *element, warning);
    }
}

void check_malformed(struct checker *checker, const struct element *element)
{
    /* Tiled ignores a tint that is no colour, and so does drawing. */
    const char *failure = element->layer ? element->layer->unreadable.tint : element->failure;
    if (failure)
        add_failure(checker, RULE_MALFORMED, *element, failure);
}

void check_missing_file(struct checker *checker, const struct element *element)
{
    const char *thing = element->reference->thing, *written = element->reference->written;
    const struct path_facts *target = element->reference->target;
    bool is_property = element->kind == A_FILE_PROPERTY;
    enum rule unreadable = is_property ? RULE_MISSING_PROPERTY_FILE : RULE_UNREADABLE;
    enum rule missing = is_property ? RULE_MISSING_PROPERTY_FILE : RULE_MISSING_FILE;
    /* The rest of the path changes when its owner moves to another folder. */
    const char *key = path_name(written);
    if (!target)
        add_problem(checker, unreadable, element, key, "%s '%.60s': " URL_REFUSAL, thing, written);
    else if (target->refusal)
        add_problem(checker, unreadable, element, key, "%s %s", thing, target->refusal);
    else if (!target->file)
        add_problem(checker, missing, element, key, "%s '%s' is not there", thing, written);
}

/* A drive or a backslash at the start makes a path absolute on Windows. */
static bool is_absolute_anywhere(const char *path)
{
    bool has_drive = isalpha((unsigned char)path[0]) && path[1] == ':';
    return path[0] == '/' || path[0] == '\\' || has_drive;
}

void check_unportable_path(struct checker *checker, const struct element *element)
{
    const char *thing = element->reference->thing, *written = element->reference->written;
    const struct path_facts *target = element->reference->target;
    if (!target || target->refusal)
        return;
    const char *key = path_name(written);
    if (is_absolute_anywhere(written))
        add_problem(checker, RULE_UNPORTABLE_PATH, element, key, "%s '%s' is an absolute path",
                    thing, written);
    else if (target->file && strchr(written, '\\'))
        add_problem(checker, RULE_UNPORTABLE_PATH, element, key,
                    "%s '%s' has backslashes, which only Windows takes for slashes", thing,
                    written);
    else if (target->is_misspelt)
        add_problem(checker, RULE_UNPORTABLE_PATH, element, key,
                    "%s '%s' is not spelled as the file is: %s", thing, written, target->file);
}
