/* path.h: file names, and finding and opening the files that maps name. */
#pragma once

#include "base/error.h"
#include "base/memory.h"

#include <stdint.h>

/* What follows the last slash. */
const char *path_name(const char *path);
/* What follows the last dot of the name, or "". */
const char *path_extension(const char *path);
/* `path` less the dot and extension, unless that leaves nothing but dots. */
const char *path_stem(struct arena *arena, const char *path);
/* With one slash between, unless `folder` is empty. */
char *path_join(struct arena *arena, const char *folder, const char *name);
/* The same file with no "./", and no "folder/../" but through a symlink. */
const char *path_tidy(struct arena *arena, const char *path);
/* "." for a bare name. */
char *path_folder(struct arena *arena, const char *path);
/* Where `reference` leads when it is written in the file `owner`. */
char *path_beside(struct arena *arena, const char *owner, const char *reference);
/* `path` as written, else with '\' as '/', else in another letter case: the first that exists.
 * If none does, `path`. */
const char *path_locate(struct arena *arena, const char *path);
/* The names in a folder, sorted ignoring case, in a NULL-terminated list. */
const char **path_list_folder(struct arena *arena, const char *folder);
bool path_is_folder(const char *path);
/* 0 if there is no such file. */
int64_t file_size(const char *path);

/* Tells files apart however they are named. Usable as a dictionary key. */
struct file_identity {
    uint64_t device, inode;
};

/* False, with errno set, if there is no such file. */
bool path_identify(const char *path, struct file_identity *identity);
/* That identity as text, or NULL. */
const char *path_identity_key(struct arena *arena, const char *path);

/* A descriptor for reading, or -1. Refuses devices and pipes, which a map could use to hang us.
 * The error names the path. This one is for looking at what an output would replace. */
int file_open_unconfined(const char *path, struct error *err);
/* The same for an input, which the confinement must allow. */
int file_open_regular(const char *path, struct error *err);
/* path_locate(), but NULL unless that is a file that file_open_regular() would try. */
const char *file_locate_readable(struct arena *arena, const char *path);
/* Appends the next part of the file, of up to `count` bytes, and tells whether the file ended. */
bool file_read_more(int descriptor, size_t count, struct bytes *bytes, bool *ended,
                    struct error *err);
/* Appends all of an input of under 2 GiB. The error names the path. */
bool file_read_whole(const char *path, struct bytes *bytes, struct error *err);
