/* checker.h: what the parts of lint share. */
#pragma once

#include "lint/lint.h"
#include "map/details.h"

/* The work on one input. It belongs to one thread. */
struct checker {
    const struct session_options *options;
    unsigned disabled;
    struct shared_cache *memo; /* All threads share it, and it forgets nothing. */
    struct loader *loader;
    struct arena scratch; /* It lasts as long as the loader. */
    struct arena arena;   /* It holds `found`. */
    struct lint_result found;
};

void add_problem(struct checker *checker, enum rule rule, const char *file, int line,
                 const char *format, ...) PRINTF_LIKE(5);
/* `failure` is the loader's message about that file. */
void add_failure(struct checker *checker, enum rule rule, const char *file, const char *failure);
void add_unreadable(struct checker *checker, const char *file, const char *failure);
/* `unreadable` is the model's message about a value of `owner`, or NULL if that is sound. */
void check_value(struct checker *checker, const struct details *owner, const char *unreadable);
/* Returns true for only the first checker that asks about a file, which must then check it. */
bool take_file(struct checker *checker, const char *path);

/* Checks the path in an attribute of `owner`, which names a `thing`. Returns the file that it leads
 * to, or NULL if there is none to read. */
const char *check_reference(struct checker *checker, const struct details *owner, const char *name,
                            const char *thing);
/* Checks the files that its own properties name, and those of its parts. */
void check_property_files(struct checker *checker, const struct details *owner);
/* Returns the image's size, or 0 by 0 if it cannot be read. Each file is decoded once. */
struct position measure_image(struct checker *checker, const struct image_reference *image);
/* `owner` has the attribute "image.source", unless the image is embedded. It may be NULL. */
void check_image(struct checker *checker, const struct details *owner,
                 const struct image_reference *image);

void check_tileset(struct checker *checker, const struct tileset *tileset);
void check_tileset_entries(struct checker *checker, const struct tileset_list *tilesets);
/* Why the gid names no tile, or NULL if it does or its tileset cannot tell. */
const char *find_gid_fault(struct checker *checker, const struct tileset_list *tilesets,
                           uint32_t gid);

void check_map(struct checker *checker, const struct map *map);
void check_template_file(struct checker *checker, const char *path);
