/* loader_private.h: what the parts of the loader share. The readers turn a tree into the model, and
 * report faults through the document. */
#pragma once

#include "load/loader.h"
#include "load/tree/document.h"
#include "map/details.h"

struct loader {
    struct arena model;
    /* These hold what reading each file gave, by its name and by its identity on the disk. */
    struct dictionary *outcomes_by_path, *outcomes_by_file;
    struct dictionary *paths;        /* It finds each of `known_paths`, even by an untidy form. */
    struct dictionary *documents;    /* It has the paths that were tried as files of Tiled's. */
    struct dictionary *real_folders; /* It has those that were found not to be links. */
    bool input_is_map;
    const char *pattern_folder;
    string_list known_paths;
    string_list property_files; /* The input's properties name these. */
    const struct file_source *files;
    struct load_options options;
    struct shared_cache *cache;
    struct outcome *shared_tileset; /* A loader in the cache holds only this. */
};

typedef const void *(*document_reader)(struct loader *loader, struct document *document);

/* What `read` makes of the file at `path`, whose root must be `kind`. Returns NULL on failure.
 * The result, or the failure, is remembered for each reader. */
const void *loader_read_file(struct loader *loader, const char *path, const char *kind,
                             document_reader read, struct error *err);
/* The path of the file that `document` refers to, which becomes a known file. */
const char *loader_resolve(struct loader *loader, struct document *document, const char *reference);

struct shared_file {
    const struct loader *asker;
    const char *path;
};

/* Returns what `make` makes of a struct shared_file, which lasts as long as the loader. Loaders
 * with one cache make each `kind` of thing only once for each version of a file. */
const void *loader_share(struct loader *loader, const char *kind, const char *path,
                         struct cached (*make)(void *shared_file));

/* Each of these is a document_reader. */
const void *read_map(struct loader *loader, struct document *document);
const void *read_tileset_file(struct loader *loader, struct document *document);
const void *read_world(struct loader *loader, struct document *document);

struct tileset_list read_tilesets(struct loader *loader, struct document *document,
                                  const struct node *owner);
/* Reads the <image> of `owner`. Returns NULL if it has none. */
const struct image_reference *read_image(struct loader *loader, struct document *document,
                                         const struct node *owner);
/* Tiled saves an object whose geometry is not a number, and draws nothing of it. */
bool object_has_nan(const struct node *node);
struct object read_object(struct loader *loader, struct document *document, const struct node *node,
                          const struct tileset_list *tilesets);
void read_collision_shapes(struct loader *loader, struct document *document,
                           const struct node *node, struct tile *tile);

/* Returns NULL unless the document keeps details. The element's layers, objects, tilesets and
 * tiles are left to their own readers. Neither this nor the next can fail a document. */
struct details *read_details(struct document *document, const struct node *node);
/* Gives `tileset` the details of its tiles, if the document keeps details. */
void read_tile_details(struct document *document, const struct node *node, struct tileset *tileset);

/* `path` is an input that the user named, which may be a pipe or "-". */
bool is_bare_grid(const struct loader *loader, const char *path, struct byte_source *source);
/* Returns NULL on failure. The caller closes `source`. */
const struct map *read_bare_grid(struct loader *loader, const char *path,
                                 struct byte_source *source, struct error *err);
