/* path.h: file names, and finding and opening the files that maps name. */
#pragma once

#include "base/error.h"
#include "base/memory.h"

#include <stdint.h>

/* What follows the last slash. */
const char *path_name(const char *path);
/* What follows the last dot of the name, or "". */
const char *path_extension(const char *path);
/* "." for a bare name. */
char *path_folder(struct arena *arena, const char *path);
/* Where `reference` leads when it is written in the file `owner`. */
char *path_beside(struct arena *arena, const char *owner, const char *reference);
/* `path` as written, else with '\' as '/', else in another letter case: the first that exists.
 * If none does, `path`. */
const char *path_locate(struct arena *arena, const char *path);
/* The names in a folder, sorted ignoring case, in a NULL-terminated list. */
const char **path_list_folder(struct arena *arena, const char *folder);

/* Tells files apart however they are named. Usable as a dictionary key. */
struct file_identity {
    uint64_t device, inode;
};

/* False, with errno set, if there is no such file. */
bool path_identify(const char *path, struct file_identity *identity);
/* That identity as text, or NULL. */
const char *path_identity_key(struct arena *arena, const char *path);

/* A descriptor for reading, or -1. Refuses devices and pipes, which a map could use to hang us.
 * The error names the path. */
int file_open_regular(const char *path, struct error *err);
/* Appends the next part of the file, of up to `count` bytes, and tells whether the file ended. */
bool file_read_more(int descriptor, size_t count, struct bytes *bytes, bool *ended,
                    struct error *err);
