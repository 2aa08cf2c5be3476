#include "base/dictionary.h"
#include "base/names.h"
#include "base/path.h"
#include "load/parse.h"
#include "load/readers.h"

#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>
#include <unistd.h>

struct loader *loader_new(const struct load_options *options, struct shared_cache *cache)
{
    struct loader *loader = allocate(1, sizeof *loader);
    loader->paths = dictionary_new(&loader->model);
    loader->outcomes_by_path = dictionary_new(&loader->model);
    loader->outcomes_by_file = dictionary_new(&loader->model);
    loader->options = *options;
    loader->cache = cache;
    return loader;
}

void loader_free(struct loader *loader)
{
    arena_free(&loader->model);
    free(loader->known_paths.items);
    free(loader);
}

const char *loader_remember(struct loader *loader, const char *path)
{
    const char **copy = (const char **)dictionary_slot(loader->paths, path, strlen(path));
    if (!*copy)
        *copy = LIST_APPEND(loader->known_paths, arena_string(&loader->model, path));
    return *copy;
}

const char *loader_resolve(struct loader *loader, struct document *document, const char *reference)
{
    return loader_remember(loader, path_beside(&document->arena, document->path, reference));
}

static void require_kind(struct document *document, const char *kind)
{
    const char *found = document->root->name;
    if (name_find(document_kinds, found) < 0)
        document_fail(document, 0, "not a Tiled %s", kind);
    else if (strcmp(found, kind) != 0)
        document_fail(document, 0, "this is a %s, not a %s", found, kind);
}

/* Closes `descriptor`. A NULL `kind` leaves the check to the reader. */
static const void *read_descriptor(struct loader *loader, const char *path, int descriptor,
                                   const char *kind, document_reader read, struct error *err)
{
    struct document document = {
        .path = loader_remember(loader, path), .model = &loader->model, .err = err};
    bool parsed = document_parse(&document, descriptor);
    close(descriptor);
    if (parsed && kind)
        require_kind(&document, kind);
    const void *result = document.failed ? NULL : read(loader, &document);
    arena_free(&document.arena);
    return document.failed ? NULL : result;
}

/* One of the two is NULL. */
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

/* Reads the file unless it has been read under another name. */
static struct outcome *find_and_read(struct loader *loader, const char *path, const char *kind,
                                     document_reader read)
{
    /* The folder counts because a file's own paths start from there, even if it is a link. */
    struct {
        struct file_identity file, folder;
        int64_t kind;
    } key = {.kind = name_find(document_kinds, kind)};
    struct error err;
    path = path_locate(&loader->model, path);
    if (!path_identify(path, &key.file) ||
        !path_identify(path_folder(&loader->model, path), &key.folder)) {
        error_set(&err, "%s: %s", path, strerror(errno));
        return keep_outcome(loader, NULL, &err);
    }
    void **known = dictionary_slot(loader->outcomes_by_file, &key, sizeof key);
    if (!*known) {
        int descriptor = file_open_regular(path, &err);
        const void *result =
            descriptor < 0 ? NULL : read_descriptor(loader, path, descriptor, kind, read, &err);
        *known = keep_outcome(loader, result, &err);
    }
    return *known;
}

const void *loader_read_file(struct loader *loader, const char *path, const char *kind,
                             document_reader read, struct error *err)
{
    /* Thousands of objects may name one template, so a name is looked for on disk only once. */
    path = loader_remember(loader, path);
    uintptr_t key[] = {(uintptr_t)path, (uintptr_t)name_find(document_kinds, kind)};
    struct outcome **known =
        (struct outcome **)dictionary_slot(loader->outcomes_by_path, key, sizeof key);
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
    struct world world = {map->path, arena_copy(&loader->model, &only, 1, sizeof only), 1, false};
    return arena_copy(&loader->model, &world, 1, sizeof world);
}

static const void *read_map_or_world(struct loader *loader, struct document *document)
{
    if (document->is_json && node_is(document->root, "world"))
        return read_world(loader, document);
    require_kind(document, "map");
    return document->failed ? NULL : world_of_one(loader, read_map(loader, document));
}

const struct world *loader_read_input(struct loader *loader, const char *path, struct error *err)
{
    int descriptor = strcmp(path, "-") ? open(path, O_RDONLY | O_CLOEXEC) : dup(0);
    if (descriptor < 0) {
        error_set(err, "%s: %s", path, strerror(errno));
        return NULL;
    }
    if (!is_bare_grid(loader, path))
        return read_descriptor(loader, path, descriptor, NULL, read_map_or_world, err);
    const struct map *map = read_bare_grid(loader, loader_remember(loader, path), descriptor, err);
    close(descriptor);
    return map ? world_of_one(loader, map) : NULL;
}

const char *const *loader_known_files(const struct loader *loader, size_t *count)
{
    *count = loader->known_paths.count;
    return loader->known_paths.items;
}

static const char *kind_by_content(const char *path)
{
    struct error ignored;
    struct arena model = {0};
    struct document document = {.path = path, .model = &model, .err = &ignored};
    int descriptor = file_open_regular(path, &ignored);
    bool whole = document_parse(&document, descriptor);
    int kind = document.root ? name_find(document_kinds, document.root->name) : -1;
    arena_free(&document.arena);
    arena_free(&model);
    close(descriptor);
    /* A damaged map is still someone's work. XML tells what it is by its root, but JSON cannot. */
    return kind >= 0 ? document_kinds[kind] : document.is_json && !whole ? "map" : NULL;
}

const char *tiled_file_kind(const char *path)
{
    static const char *const by_extension[][2] = {
        {"tmx", "map"},     {"tmj", "map"},     {"tsx", "tileset"}, {"tsj", "tileset"},
        {"tx", "template"}, {"tj", "template"}, {"world", "world"}};
    for (size_t i = 0; i < COUNT_OF(by_extension); i++)
        if (!strcasecmp(path_extension(path), by_extension[i][0]))
            return by_extension[i][1];
    return file_looks_like_document(path) ? kind_by_content(path) : NULL;
}
