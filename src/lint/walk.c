#include "files/locate.h"
#include "files/path.h"
#include "lint/checker.h"
#include "load/file_kind.h"
#include "load/tree/parse.h"

#include <string.h>

#define MANY_RULES RULE_COUNT

static const struct {
    element_check *check;
    enum rule rule; /* The check is passed over if this is off. */
    unsigned kinds; /* These are the bits of `enum element_kind` for which it is called. */
} checks[] = {
    {check_failure, RULE_UNREADABLE, A_FAILURE | A_BROKEN_MAP},
    {check_size, RULE_UNREADABLE, A_WORLD | A_MAP},
    {check_map_values, RULE_UNREADABLE, A_MAP},
    {check_layer_values, RULE_UNREADABLE, A_LAYER},
    {check_object_values, RULE_UNREADABLE, AN_OBJECT},
    {check_tileset_values, RULE_UNREADABLE, A_TILESET},
    {check_warnings, RULE_MALFORMED, A_WORLD | A_MAP},
    {check_malformed, RULE_MALFORMED, A_DOUBTFUL_FILE | A_LAYER},
    {check_missing_file, MANY_RULES, A_REFERENCE | A_FILE_PROPERTY},
    {check_unportable_path, RULE_UNPORTABLE_PATH, A_REFERENCE | A_FILE_PROPERTY},
    {check_cells, RULE_MISSING_TILE, A_LAYER},
    {check_tile_object, RULE_MISSING_TILE, AN_OBJECT},
    {check_frames, RULE_MISSING_TILE, A_TILE},
    {check_atlas_resized, RULE_ATLAS_RESIZED, A_TILESET},
    {check_overlapping_gids, RULE_OVERLAPPING_GIDS, A_MAP},
    {check_unused_tileset, RULE_UNUSED_TILESET, A_MAP},
    {check_object_ids, MANY_RULES, A_MAP},
    {check_outside_map, RULE_OUTSIDE_MAP, AN_OBJECT},
    {check_duplicate_layers, RULE_DUPLICATE_LAYER, A_MAP},
    {check_required_layers, RULE_MISSING_LAYER, A_MAP},
    {check_empty_world, RULE_EMPTY_WORLD, A_WORLD},
    {check_classes, MANY_RULES,
     A_WORLD | A_MAP | A_LAYER | AN_OBJECT | A_TILESET | A_TILE | A_PART},
    {note_names, RULE_MISSPELT_NAME, A_MAP | AN_OBJECT},
    {note_doors, MANY_RULES, A_WORLD | A_MAP | A_BROKEN_MAP},
};

static void apply_checks(struct checker *checker, const struct element *element)
{
    for (size_t i = 0; i < COUNT_OF(checks); i++)
        if (checks[i].kinds & element->kind &&
            (checks[i].rule == MANY_RULES || rule_is_on(checker->request->options, checks[i].rule)))
            checks[i].check(checker, element);
}

static void visit_failure(struct checker *checker, enum element_kind kind, const char *file,
                          const char *failure)
{
    apply_checks(checker, &(struct element){.kind = kind, .file = file, .failure = failure});
}

static void visit_path(struct checker *checker, struct element owner, enum element_kind kind,
                       int line, const struct reference *reference)
{
    owner.kind = kind;
    owner.line = line;
    owner.reference = reference;
    apply_checks(checker, &owner);
}

/* Visits the path in an attribute of `owner`. Returns the file that it leads to, or NULL. */
static const char *visit_reference(struct checker *checker, const struct element *owner,
                                   const char *attribute_name, const char *thing)
{
    const struct named_value *attribute = details_find(owner->details, attribute_name);
    if (!attribute)
        return NULL;
    struct reference reference = {.thing = thing, .written = attribute->value};
    if (attribute->path)
        reference.target =
            examine_path(checker, attribute->path, attribute->value, !strcmp(thing, "image"));
    visit_path(checker, *owner, A_REFERENCE, attribute->line, &reference);
    return reference.target ? reference.target->file : NULL;
}

/* `outer_name` is that of the property that holds these, since a list's items have no names. */
static void visit_file_properties(struct checker *checker, const struct element *owner,
                                  const char *outer_name, property_list properties)
{
    for (size_t i = 0; i < properties.count; i++) {
        const struct property *property = &properties.items[i];
        const char *name = property->name[0] ? property->name : outer_name;
        visit_file_properties(checker, owner, name, property->members);
        if (!property->path)
            continue;
        struct reference reference = {
            .thing = arena_format(&checker->scratch, "property '%.200s': file", name),
            .written = property->value,
            .target = examine_path(checker, property->path, property->value, false)};
        visit_path(checker, *owner, A_FILE_PROPERTY, property->line, &reference);
    }
}

/* Visits an element that has details, with its properties and its parts. */
static void visit(struct checker *checker, const struct element *element)
{
    apply_checks(checker, element);
    const struct details *details = element->details;
    visit_file_properties(checker, element, "", details->properties);
    for (size_t i = 0; i < details->parts.count; i++) {
        struct element part = element_in(element, A_PART, &details->parts.items[i]);
        visit(checker, &part);
    }
}

/* `image` may be NULL. */
static void visit_image(struct checker *checker, const struct element *owner,
                        const struct image_reference *image)
{
    if (!image)
        return;
    const char *file =
        image->data ? NULL : visit_reference(checker, owner, "image.source", "image");
    if (!file && !image->data)
        return;
    const char *failure = examine_image(checker, image)->failure;
    if (!*failure)
        return;
    struct element element = file ? (struct element){.file = file} : *owner;
    element.kind = A_FAILURE;
    element.failure = failure;
    apply_checks(checker, &element);
}

static void visit_tileset(struct checker *checker, const struct tileset *tileset)
{
    struct element element =
        element_in(&(struct element){.tileset = tileset}, A_TILESET, tileset->details);
    visit(checker, &element);
    visit_image(checker, &element, tileset->atlas);
    for (size_t i = 0; i < tileset->tile_details_count; i++) {
        struct element of_tile = element_in(&element, A_TILE, &tileset->tile_details[i]);
        of_tile.tile = of_tile.details;
        visit(checker, &of_tile);
        const struct tile *tile = tileset_find_tile(tileset, of_tile.details->id);
        visit_image(checker, &of_tile, tile ? tile->image : NULL);
    }
}

static void visit_tileset_entry(struct checker *checker, struct tileset_entry entry)
{
    if (!entry.reference) {
        visit_tileset(checker, entry.tileset);
        return;
    }
    if (tileset_is_built_in(details_string(entry.reference, "source", "")))
        return;
    struct element owner = {.file = entry.reference->file, .details = entry.reference};
    const char *file = visit_reference(checker, &owner, "source", "tileset");
    if (!file || !claim_file(checker, file))
        return;
    if (entry.tileset->details)
        visit_tileset(checker, entry.tileset);
    else
        visit_failure(checker, A_FAILURE, file, entry.tileset->failure);
}

static void visit_tileset_file(struct checker *checker, const char *path)
{
    if (!claim_file(checker, path))
        return;
    struct error cause;
    const struct tileset *tileset = loader_read_tileset(checker->session->loader, path, &cause);
    if (tileset)
        visit_tileset(checker, tileset);
    else
        visit_failure(checker, A_FAILURE, path, cause.message);
}

static void visit_template_file(struct checker *checker, const char *path)
{
    if (!claim_file(checker, path))
        return;
    struct error cause;
    const struct object *object = loader_read_template(checker->session->loader, path, &cause);
    if (!object) {
        visit_failure(checker, A_FAILURE, path, cause.message);
        return;
    }
    for (size_t i = 0; object->tilesets && i < object->tilesets->count; i++)
        visit_tileset_entry(checker, object->tilesets->entries[i]);
    struct element element = object_element(&(struct element){0}, object);
    visit(checker, &element);
}

static void visit_layer(struct checker *checker, const struct element *element)
{
    const struct layer *layer = element->layer;
    visit(checker, element);
    visit_image(checker, element, layer->image);
    for (size_t i = 0; i < layer->object_count; i++) {
        struct element object = object_element(element, &layer->objects[i]);
        visit(checker, &object);
        const char *template = visit_reference(checker, &object, "template", "template");
        if (template)
            visit_template_file(checker, template);
    }
}

static void visit_map(struct checker *checker, const struct map *map)
{
    struct element element = element_in(&(struct element){.map = map}, A_MAP, map->details);
    visit(checker, &element);
    for (size_t i = 0; i < map->tilesets.count; i++)
        visit_tileset_entry(checker, map->tilesets.entries[i]);
    for (const struct layer *layer = map->layers; layer; layer = layer->next) {
        struct element of_layer = layer_element(&element, layer);
        visit_layer(checker, &of_layer);
    }
}

/* A map that is not there is the fault of the world's entry that names it. */
static void visit_member(struct checker *checker, const char *named)
{
    const char *path = file_locate_readable(&checker->scratch, checker->session->files, named);
    if (!path || !claim_file(checker, path))
        return;
    struct error cause;
    const struct map *map = loader_read_map(checker->session->loader, named, &cause);
    if (map)
        visit_map(checker, map);
    else
        visit_failure(checker, A_BROKEN_MAP, path, cause.message);
}

static void visit_world(struct checker *checker, const struct world *world)
{
    struct element element = element_in(&(struct element){.world = world}, A_WORLD, world->details);
    visit(checker, &element);
    for (size_t i = 0; i < world->details->parts.count; i++) {
        struct element entry = element_in(&element, A_PART, &world->details->parts.items[i]);
        visit_reference(checker, &entry, "fileName", "map");
    }
    for (size_t i = 0; i < world->map_count; i++)
        visit_member(checker, world->maps[i].map->path);
}

/* `world` is the loader's reading of the file, or NULL if that failed with `cause`. A bare grid has
 * no details, and nothing to check. */
static void visit_map_or_world(struct checker *checker, const char *path, const struct world *world,
                               const struct error *cause)
{
    if (!world)
        visit_failure(checker, A_BROKEN_MAP, path, cause->message);
    else if (world->details)
        visit_world(checker, world);
    else if (world->maps[0].map->details)
        visit_map(checker, world->maps[0].map);
}

/* Returns false if the file is neither a tileset nor a template. */
static bool visit_shared_file(struct checker *checker, const char *path)
{
    const char *kind = tiled_file_kind(checker->session->files, path);
    bool is_tileset = kind && !strcmp(kind, "tileset");
    bool is_template = kind && !strcmp(kind, "template");
    if (is_tileset)
        visit_tileset_file(checker, path);
    else if (is_template)
        visit_template_file(checker, path);
    return is_tileset || is_template;
}

/* Most such files that are Tiled's are maps, so that is tried first, and they are parsed once. */
static void visit_possibly_foreign(struct checker *checker, const char *path)
{
    const struct file_source *files = checker->session->files;
    struct error cause;
    const struct world *world = loader_read_input(checker->session->loader, path, &cause);
    if (loader_input_is_map(checker->session->loader)) {
        if (claim_file(checker, path))
            visit_map_or_world(checker, path, world, &cause);
        return;
    }
    /* TypeScript's files end in .tsx too, so the extension is not enough. */
    bool may_be_tileds = file_looks_like_document(files, path) || file_is_placeholder(files, path);
    if (may_be_tileds && visit_shared_file(checker, path))
        return;
    if (!world && !has_tiled_extension(path) && file_may_be_broken_map(files, path))
        visit_failure(checker, A_DOUBTFUL_FILE, path, cause.message);
}

void walk_input(struct checker *checker, struct input_file input)
{
    const char *path = file_tidy_path(&checker->scratch, checker->session->files, input.path);
    if (input.failure) {
        visit_failure(checker, A_FAILURE, input.path, input.failure);
    } else if (input.may_be_foreign) {
        visit_possibly_foreign(checker, path);
    } else if (!visit_shared_file(checker, path) &&
               claim_file(checker, strcmp(path, "-") ? path : "standard input")) {
        struct error cause;
        const struct world *world = loader_read_input(checker->session->loader, path, &cause);
        visit_map_or_world(checker, path, world, &cause);
    }
}
