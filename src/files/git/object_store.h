/* object_store.h: the objects of one repository, through one git process that lasts as long as the
 * store. Any thread may read. */
#pragma once

#include "base/error.h"
#include "base/memory.h"

struct object_store;

/* The store lasts as long as `arena`. Returns NULL on failure. */
struct object_store *object_store_new(struct arena *arena, const char *git_folder,
                                      struct error *err);
const char *object_store_folder(const struct object_store *store);

/* Asks for an object ahead of need, so that git can look for it while the caller works. It is then
 * kept until it is read. */
void object_store_prefetch(struct object_store *store, const char *id);
/* Fills `content`, which is empty, with the object that `name` gives. The name is an id in
 * hexadecimal, which may be followed by ^{tree}. */
bool object_store_read(struct object_store *store, const char *name, struct bytes *content,
                       struct error *err);
/* The same for a file, which may be kept by Git LFS. `path` is from the top of the repository. */
bool object_store_read_file(struct object_store *store, const char *id, const char *path,
                            struct bytes *content, struct error *err);
