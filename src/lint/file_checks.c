/* The rules about files that cannot be read, and about the paths that lead to files. */
#include "base/text.h"
#include "files/url.h"
#include "lint/checks.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

/* The loader's messages hold "FILE:LINE: ", which becomes the problem's place. */
static void add_failure(struct checker *checker, struct element element, const char *failure)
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
    add_problem(checker, &element, "%s", failure);
}

/* `unreadable` is the model's message about one of the element's values, or NULL if it is sound. */
static void check_value(struct checker *checker, const struct element *element,
                        const char *unreadable)
{
    if (!unreadable)
        return;
    /* A value that comes from a template is the template's fault. */
    if (text_starts_with(unreadable, arena_format(&checker->scratch, "%s:", element->file)))
        add_failure(checker, *element, unreadable);
}

static void check_map_values(struct checker *checker, const struct element *element)
{
    const struct map *map = element->map;
    check_value(checker, element, map->unreadable.render_order);
    check_value(checker, element, map->unreadable.stagger);
    check_value(checker, element, map->unreadable.background);
    check_value(checker, element, map->unreadable.parallax_origin);
}

static void check_layer_values(struct checker *checker, const struct element *element)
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

static void check_object_values(struct checker *checker, const struct element *element)
{
    const struct object *object = element->object;
    check_value(checker, element, object->unreadable);
    if (object->text)
        check_value(checker, element, object->text->unreadable);
}

static void check_tileset_values(struct checker *checker, const struct element *element)
{
    const struct tileset *tileset = element->tileset;
    if (tileset->failure)
        add_problem(checker, element, "%s", tileset->failure);
    check_value(checker, element, tileset->unreadable.alignment);
    check_value(checker, element, tileset->unreadable.render_size);
    check_value(checker, element, tileset->unreadable.fill_mode);
    if (tileset->atlas)
        check_value(checker, element, tileset->atlas->unreadable);
}

static void check_reference_is_allowed(struct checker *checker, const struct element *element)
{
    const struct reference *reference = element->reference;
    if (!reference->target)
        add_problem(checker, element, "%s '%.60s': " URL_REFUSAL, reference->thing,
                    reference->written);
    else if (reference->target->refusal)
        add_problem(checker, element, "%s %s", reference->thing, reference->target->refusal);
}

void check_unreadable(struct checker *checker, const struct element *element)
{
    if (element->kind == A_MAP)
        check_map_values(checker, element);
    else if (element->kind == A_LAYER)
        check_layer_values(checker, element);
    else if (element->kind == AN_OBJECT)
        check_object_values(checker, element);
    else if (element->kind == A_TILESET)
        check_tileset_values(checker, element);
    else if (element->kind == A_REFERENCE)
        check_reference_is_allowed(checker, element);
    else if (element->kind == A_FAILURE && element->line)
        add_problem(checker, element, "%s", element->failure);
    else if (element->kind == A_FAILURE)
        add_failure(checker, *element, element->failure);
}

void check_malformed(struct checker *checker, const struct element *element)
{
    /* Tiled ignores a tint that is no colour, and so does drawing. */
    const char *failure = element->layer ? element->layer->unreadable.tint : element->failure;
    if (failure)
        add_failure(checker, *element, failure);
}

void check_missing_file(struct checker *checker, const struct element *element)
{
    const struct reference *reference = element->reference;
    const struct path_facts *target = reference->target;
    if (target && !target->file && !target->refusal)
        add_problem(checker, element, "%s '%s' is not there", reference->thing, reference->written);
}

void check_missing_property_file(struct checker *checker, const struct element *element)
{
    check_reference_is_allowed(checker, element);
    check_missing_file(checker, element);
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
    if (is_absolute_anywhere(written))
        add_problem(checker, element, "%s '%s' is an absolute path", thing, written);
    else if (target->file && strchr(written, '\\'))
        add_problem(checker, element,
                    "%s '%s' has backslashes, which only Windows takes for slashes", thing,
                    written);
    else if (target->is_misspelt)
        add_problem(checker, element, "%s '%s' is not spelled as the file is: %s", thing, written,
                    target->file);
}
