#include "base/dictionary.h"
#include "base/names.h"
#include "codec/format.h"
#include "codec/svg_document.h"
#include "files/locate.h"
#include "files/path.h"
#include "files/url.h"
#include "load/file_kind.h"
#include "load/loader_private.h"
#include "load/tree/parse.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>

struct loader *loader_new(const struct file_source *files, const struct load_options *options,
                          struct shared_cache *cache)
{
    struct loader *loader = allocate(1, sizeof *loader);
    loader->paths = dictionary_new(&loader->model);
    loader->real_folders = dictionary_new(&loader->model);
    loader->documents = dictionary_new(&loader->model);
    loader->outcomes_by_path = dictionary_new(&loader->model);
    loader->outcomes_by_file = dictionary_new(&loader->model);
    loader->options = *options;
    loader->files = files;
    loader->cache = cache;
    return loader;
}

void loader_free(struct loader *loader)
{
    arena_free(&loader->model);
    free(loader);
}

const char *loader_remember(struct loader *loader, const char *path)
{
    const char **copy = dictionary_text_slot(loader->paths, path);
    if (!*copy) {
        *copy = arena_string(&loader->model, path);
        ARENA_APPEND(&loader->model, loader->known_paths, *copy);
    }
    return *copy;
}

/* A map may name dozens of images through one "folder/..", so the disk is asked only once. */
static bool is_real_folder(const void *context, const char *folder)
{
    const struct loader *loader = context;
    void **known = dictionary_text_slot(loader->real_folders, folder);
    if (!*known && file_has_type(loader->files, folder, KEEP_LINK, FILE_FOLDER))
        *known = known;
    return *known;
}

const char *loader_resolve(struct loader *loader, struct document *document, const char *reference)
{
    const char *path = path_beside(&document->arena, document->base, reference);
    const char **known = dictionary_text_slot(loader->paths, path);
    struct detour_test test = {is_real_folder, loader};
    if (!*known)
        *known = loader_remember(loader, path_normalize(&document->arena, path, test));
    return *known;
}

static void require_kind(struct document *document, const char *kind)
{
    const char *found = document->root->name;
    if (name_find(document_kinds, found) < 0)
        document_fail(document, 0, "not a Tiled %s", kind);
    else if (strcmp(found, kind) != 0)
        document_fail(document, 0, "this is a %s, not a %s", found, kind);
}

/* Other programs' files have <map> and "layers" too, and a damaged JSON map has only its start. */
static bool is_meant_as_map(const struct document *document)
{
    const struct node *root = document->root;
    bool has_size = node_has(root, "height") || node_has(root, "tilewidth");
    if (document->is_foreign)
        return false;
    if (!document->is_json)
        return node_is(root, "map") && has_size;
    if (node_has(root, "type"))
        return !strcmp(node_string(root, "type", ""), "map");
    return node_has(root, "compressionlevel") || (node_has(root, "layers") && has_size);
}

/* The files that a broken document names are still someone's, and must not be overwritten. */
static void salvage_references(struct loader *loader, struct document *document,
                               const struct node *node)
{
    static const char *const references[] = {"source", "image", "template", "fileName"};
    for (size_t i = 0; i < COUNT_OF(references); i++)
        if (node_has(node, references[i]))
            loader_resolve(loader, document, node_string(node, references[i], ""));
    for (const struct node *child = node->first_child; child; child = child->next)
        salvage_references(loader, document, child);
}

static void add_property_file(struct loader *loader, const struct document *document,
                              const char *name)
{
    name = reference_without_file_scheme(name);
    if (name[0])
        ARENA_APPEND(&loader->model, loader->property_files,
                     path_beside(&loader->model, document->base, name));
}

/* JSON does not give the types of a class's members, so any text among them may be a file. Old
 * versions keep all properties as the members of one object. */
static void add_property_files(struct loader *loader, const struct document *document,
                               const struct node *node, bool is_in_class)
{
    is_in_class |= node_is(node, "value");
    bool has_members = is_in_class || (node_is(node, "properties") && !node->in_array);
    for (const struct attribute *member = node->attributes; member && has_members;
         member = member->next)
        if (member->json_type == JSON_STRING)
            add_property_file(loader, document, member->value);
    const char *value = node_string(node, "value", NULL);
    if (value && (!strcmp(node_string(node, "type", ""), "file") ||
                  !strcmp(node_string(node, GUESSED_TYPE, ""), "string")))
        add_property_file(loader, document, value);
    for (const struct node *child = node->first_child; child; child = child->next)
        add_property_files(loader, document, child, is_in_class);
}

/* Closes `source`. `document` has its path and base. A NULL `kind` is for the input, and leaves
 * the check to the reader. */
static const void *read_source(struct loader *loader, struct document document,
                               struct byte_source *source, const char *kind, document_reader read,
                               struct error *err)
{
    document.model = &loader->model;
    document.err = err;
    document.skips_cells = loader->options.skips_cells;
    document.keeps_details = loader->options.keeps_details;
    document.keeps_few_attributes = loader->options.keeps_few_attributes;
    bool parsed = document_parse(&document, source);
    byte_source_close(source);
    if (parsed && kind)
        require_kind(&document, kind);
    if (parsed)
        check_names(&document, document.root, loader->options.warnings);
    const void *result = document.failed ? NULL : read(loader, &document);
    if (document.root && !kind) {
        loader->input_is_map = is_meant_as_map(&document);
        add_property_files(loader, &document, document.root, false);
    }
    if (document.root && document.failed)
        salvage_references(loader, &document, document.root);
    arena_free(&document.arena);
    return document.failed ? NULL : result;
}

/* What reading a file gave. One of the two members is NULL. */
struct outcome {
    const void *result;
    const char *failure;
};

static struct outcome *keep_outcome(struct loader *loader, const void *result,
                                    const struct error *err)
{
    struct outcome outcome = {result, result ? NULL : arena_string(&loader->model, err->message)};
    return arena_copy(&loader->model, &outcome, 1, sizeof outcome);
}

static struct outcome *open_and_read(struct loader *loader, const char *path, const char *kind,
                                     document_reader read)
{
    struct error err;
    struct document document = {.path = loader_remember(loader, path)};
    document.base = document.path;
    struct byte_source *source = file_open(loader->files, path, &err);
    const void *result = source ? read_source(loader, document, source, kind, read, &err) : NULL;
    return keep_outcome(loader, result, &err);
}

const void *loader_share(struct loader *loader, const char *kind, const char *path,
                         struct cached (*make)(void *shared_file))
{
    /* The key also names the path and the source, since the file may lead to others. */
    const char *version = file_version_key(&loader->model, loader->files, path);
    const char *key = arena_format(&loader->model, "%s %p %s %s", kind, (const void *)loader->files,
                                   version ? version : "", path);
    struct cache_entry *entry =
        shared_cache_hold(loader->cache, key, make, &(struct shared_file){loader, path});
    arena_defer(&loader->model, cache_entry_drop, entry);
    return cache_entry_value(entry);
}

static void free_loader(void *loader)
{
    loader_free(loader);
}

/* A tileset that loaders share has a loader of its own. */
static struct cached make_shared_tileset(void *context)
{
    const struct shared_file *file = context;
    struct load_options options = {.keeps_details = file->asker->options.keeps_details};
    struct loader *loader = loader_new(file->asker->files, &options, NULL);
    loader->shared_tileset = open_and_read(loader, file->path, "tileset", read_tileset_file);
    return (struct cached){loader, sizeof *loader + loader->model.total_size, free_loader};
}

static struct outcome *read_shared_tileset(struct loader *loader, const char *path)
{
    const char *kind = loader->options.keeps_details ? "detailed tileset" : "tileset";
    const struct loader *owner = loader_share(loader, kind, path, make_shared_tileset);
    for (size_t i = 0; i < owner->known_paths.count; i++)
        loader_remember(loader, owner->known_paths.items[i]);
    return owner->shared_tileset;
}

/* Reads the file unless it has been read under another name. */
static struct outcome *find_and_read(struct loader *loader, const char *path, const char *kind,
                                     document_reader read)
{
    /* The folder counts because a file's own paths start from there, even if it is a link. */
    struct {
        struct file_identity file, folder;
        uint64_t reader;
    } key = {.reader = (uintptr_t)read};
    struct error err;
    dictionary_add_key(loader->documents, path);
    path = file_locate_whole_name(&loader->model, loader->files, path);
    dictionary_add_key(loader->documents, path);
    if (!file_is_allowed(loader->files, path, &err))
        return keep_outcome(loader, NULL, &err);
    if (!file_identify(loader->files, path, &key.file) ||
        !file_identify(loader->files, path_folder(&loader->model, path), &key.folder)) {
        error_set(&err, "%s: %s", path, strerror(errno));
        return keep_outcome(loader, NULL, &err);
    }
    void **known = dictionary_slot(loader->outcomes_by_file, &key, sizeof key);
    if (!*known && loader->cache && read == read_tileset_file)
        *known = read_shared_tileset(loader, path);
    else if (!*known)
        *known = open_and_read(loader, path, kind, read);
    return *known;
}

const void *loader_read_file(struct loader *loader, const char *path, const char *kind,
                             document_reader read, struct error *err)
{
    /* Thousands of objects may name one template, so a name is looked for on disk only once. */
    path = loader_remember(loader, path);
    uintptr_t key[] = {(uintptr_t)path, (uintptr_t)read};
    struct outcome **known = dictionary_slot(loader->outcomes_by_path, key, sizeof key);
    if (!*known)
        *known = find_and_read(loader, path, kind, read);
    if ((*known)->failure)
        error_set(err, "%s", (*known)->failure);
    return (*known)->result;
}

const struct map *loader_read_map(struct loader *loader, const char *path, struct error *err)
{
    return loader_read_file(loader, path, "map", read_map, err);
}

static const struct world *world_of_one(struct loader *loader, const struct map *map)
{
    struct placed_map only = {.map = map};
    struct world world = {.path = map->path, .map_count = 1};
    world.maps = arena_copy(&loader->model, &only, 1, sizeof only);
    return arena_copy(&loader->model, &world, 1, sizeof world);
}

static const void *read_map_or_world(struct loader *loader, struct document *document)
{
    if (document->is_json && node_is(document->root, "world"))
        return read_world(loader, document);
    require_kind(document, "map");
    return document->failed ? NULL : world_of_one(loader, read_map(loader, document));
}

static const struct world *read_named_file(struct loader *loader, const char *path,
                                           struct error *err)
{
    bool is_piped = !strcmp(path, "-");
    const char *name = is_piped ? "standard input" : loader_remember(loader, path);
    dictionary_add_key(loader->documents, name);
    struct byte_source *source = file_open_input(loader->files, path, err);
    if (!source)
        return NULL;
    bool is_grid = is_bare_grid(loader, path, source);
    struct input_kinds *kinds = loader->options.kinds_read;
    if (kinds)
        atomic_store(is_grid ? &kinds->has_bare_grid : &kinds->has_tiled_file, true);
    if (is_grid) {
        const struct map *map = read_bare_grid(loader, name, source, err);
        byte_source_close(source);
        return map ? world_of_one(loader, map) : NULL;
    }
    const char *folder = loader->options.base_folder;
    struct document document = {.path = name,
                                .base = folder ? path_join(&loader->model, folder, "map") : name};
    return read_source(loader, document, source, NULL, read_map_or_world, err);
}

/* Each path has a NUL after it, and an empty one ends the list. */
static struct cached list_links(void *context)
{
    const struct shared_file *svg = context;
    struct bytes links = {0};
    svg_file_list_links(svg->asker->files, svg->path, &links);
    LIST_APPEND(links, 0);
    return (struct cached){links.items, links.capacity, free};
}

static void remember_svg_links(struct loader *loader, const char *path)
{
    if (!path_may_name_svg(path))
        return;
    path = file_locate(&loader->model, loader->files, path);
    const char *link =
        path_may_name_svg(path) ? loader_share(loader, "links", path, list_links) : "";
    for (; *link; link += strlen(link) + 1)
        loader_remember(loader, link);
}

const struct world *loader_read_input(struct loader *loader, const char *path, struct error *err)
{
    const struct world *world = read_named_file(loader, path, err);
    /* An image may be a map or an SVG, which name further files, so the list grows meanwhile. */
    for (size_t i = 0; i < loader->known_paths.count; i++) {
        const char *named = loader->known_paths.items[i];
        if (dictionary_get(loader->documents, named))
            continue;
        bool may_be_map =
            !has_image_extension(named) &&
            may_be_map_as_image(loader->files, file_locate(&loader->model, loader->files, named));
        if (!may_be_map || !loader_read_map(loader, named, IGNORE_ERROR))
            remember_svg_links(loader, named);
    }
    return world;
}

bool loader_input_is_map(const struct loader *loader)
{
    return loader->input_is_map;
}

const char *loader_pattern_folder(const struct loader *loader)
{
    return loader->pattern_folder;
}

bool loader_knows(const struct loader *loader, const char *path)
{
    return dictionary_get(loader->paths, path);
}

string_list loader_known_files(const struct loader *loader)
{
    return loader->known_paths;
}

string_list loader_property_files(const struct loader *loader)
{
    return loader->property_files;
}
