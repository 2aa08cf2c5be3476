/* loader.h: reads maps and worlds, with their tilesets and templates, into the model.
 * Each file is read once. Images are only named here. A loader belongs to one thread. */
#pragma once

#include "base/error.h"
#include "files/file_source.h"
#include "files/shared_cache.h"
#include "load/grid/grid_map.h"
#include "map/map.h"

#include <stdatomic.h>

struct loader;

/* What the inputs of a run have turned out to be. Loaders on any thread add to it. */
struct input_kinds {
    atomic_bool has_tiled_file, has_bare_grid;
};

/* All zero is the default. */
struct load_options {
    bool allow_missing; /* A world's unreadable maps are left out with a warning. */
    const struct warning_sink *warnings;
    const char *base_folder; /* If it is not NULL, the input's own paths start here. */
    bool skips_cells;        /* Tile layers are left empty, and their data is not checked. */
    bool keeps_details;      /* The model has all attributes and properties: see details.h. */
    /* Of the attributes, details need have only the class, the gid and those that name files. */
    bool keeps_few_attributes;
    /* A map of a world that cannot be read is there all the same, with nothing but its path, and a
     * world may have no maps. */
    bool keeps_broken_members;
    struct grid_options grid;
    struct input_kinds *kinds_read; /* It may be NULL. */
};

/* Loaders with the same `cache` share tilesets. It may be NULL. */
struct loader *loader_new(const struct file_source *files, const struct load_options *options,
                          struct shared_cache *cache);
/* Frees all that was loaded. */
void loader_free(struct loader *loader);

/* Reads the map or world that the user named, which may be a pipe, or "-" for standard input.
 * Returns NULL on failure. Either way, all that it names becomes known, even through maps that
 * serve as images. */
const struct world *loader_read_input(struct loader *loader, const char *path, struct error *err);
/* Whether that input was meant as a map of Tiled's, even if it is damaged. */
bool loader_input_is_map(const struct loader *loader);
/* The folder in which that input's patterns looked for maps, or NULL. */
const char *loader_pattern_folder(const struct loader *loader);
/* Reads a map that another file names. Returns NULL on failure. */
const struct map *loader_read_map(struct loader *loader, const char *path, struct error *err);
/* These do the same for a tileset, and for a template's object. */
const struct tileset *loader_read_tileset(struct loader *loader, const char *path,
                                          struct error *err);
const struct object *loader_read_template(struct loader *loader, const char *path,
                                          struct error *err);
/* Whether a map's reference to a tileset names one that is part of the Tiled editor. */
bool tileset_is_built_in(const char *source);

/* Makes `path` a known file, and returns a copy that lasts as long as the loader. */
const char *loader_remember(struct loader *loader, const char *path);
bool loader_knows(const struct loader *loader, const char *path);
/* The files that were read, and those that they name, even if missing. */
string_list loader_known_files(const struct loader *loader);
/* The files that the input's own properties may name. They are not among the known files, since no
 * picture depends on them. */
string_list loader_property_files(const struct loader *loader);
