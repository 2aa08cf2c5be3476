/* object_store.h: the objects of one repository, through one git process that lasts as long as the
 * store. Any thread may read. */
#pragma once

#include "files/git/command.h"

struct object_store;

/* The store lasts as long as `arena`. `top` is the working tree, or "" for none. Returns NULL on
 * failure. */
struct object_store *object_store_new(struct arena *arena, struct git_target target,
                                      const char *top, struct error *err);

/* Asks for an object ahead of need, so that git can look for it while the caller works. It is then
 * kept until it is read. */
void object_store_prefetch(struct object_store *store, const char *id);
/* Fills `content`, which is empty, with the object that `name` gives. The name is an id in
 * hexadecimal, which may be followed by ^{tree}. */
bool object_store_read(struct object_store *store, const char *name, struct bytes *content,
                       struct error *err);
/* The same for a file, which goes through its filter, such as git-crypt's, as in a checkout. A Git
 * LFS pointer is left as it is. `path` is from the top of the repository. */
bool object_store_read_file(struct object_store *store, const char *id, const char *path,
                            struct bytes *content, struct error *err);
/* If `content` is an LFS pointer, replaces it with the file that it stands for. Any other content
 * is left as it is. */
bool object_store_resolve_lfs(struct object_store *objects, const char *path, struct bytes *content,
                              struct error *err);
