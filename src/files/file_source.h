/* file_source.h: the one way in for files. A source is a tree of files: the disk, the disk inside
 * one folder, or anything else that can answer the questions below. Any thread may use a source. */
#pragma once

#include "base/digest.h"
#include "files/byte_source.h"
#include "platform/file_system.h"

/* Each kind of source starts with this. Only files/ calls its functions, which set errno when they
 * fail; all other code uses those that follow the struct. */
struct file_source {
    const char *name; /* Sources of one name agree on identities and versions. */
    bool (*status)(const struct file_source *files, const char *path, enum link_rule rule,
                   struct file_status *status);
    bool (*list)(const struct file_source *files, const char *folder, name_visitor visit,
                 void *context);
    /* Returns NULL on failure, and gives the cause alone. */
    struct byte_source *(*open)(const struct file_source *files, const char *path,
                                struct error *err);
    /* It is NULL if the source refuses nothing. See file_is_allowed(). */
    bool (*allows)(const struct file_source *files, const char *path, struct error *err);
};

extern const struct file_source disk_files;

typedef bool (*file_test)(const struct file_source *files, const char *path);

/* The disk, with no file readable that lies outside `folder` once symbolic links are resolved.
 * Returns NULL on failure. */
const struct file_source *confined_files_new(struct arena *arena, const char *folder,
                                             struct error *err);

/* `files` as it looks from `folder`. Relative paths start from there, and may lead out of it. This
 * and the next borrow their arguments. */
const struct file_source *subtree_files_new(struct arena *arena, const struct file_source *files,
                                            const char *folder);
/* `files`, but with the one file `path` taken from `donor`, which has the same name as a source. */
const struct file_source *swapped_files_new(struct arena *arena, const struct file_source *files,
                                            const char *path, const struct file_source *donor);

/* Whether the source lets `path` be read. The answer does not reveal whether the file exists. */
bool file_is_allowed(const struct file_source *files, const char *path, struct error *err);

/* Returns false, with errno set, if there is no such file. */
bool file_get_status(const struct file_source *files, const char *path, enum link_rule rule,
                     struct file_status *status);
bool file_exists(const struct file_source *files, const char *path);
bool file_has_type(const struct file_source *files, const char *path, enum link_rule rule,
                   enum file_type type);
bool file_is_folder(const struct file_source *files, const char *path);
/* Returns false, with errno set, if there is no such file. */
bool file_identify(const struct file_source *files, const char *path,
                   struct file_identity *identity);
/* Returns 0 if there is no such file. */
int64_t file_size(const struct file_source *files, const char *path);
/* Text that is the same for all names of one file, or NULL if there is no such file. */
const char *file_identity_key(struct arena *arena, const struct file_source *files,
                              const char *path);
/* The same, and it differs for each version of the file, so it can be a cache's key. */
const char *file_version_key(struct arena *arena, const struct file_source *files,
                             const char *path);
/* Fails, naming the cause, unless the folder is allowed and can be listed and entered. */
bool file_can_search_folder(const struct file_source *files, const char *folder, struct error *err);
/* The names in a folder, sorted ignoring case, in a NULL-terminated list. The list is empty if the
 * folder cannot be read. */
const char **file_list_folder(struct arena *arena, const struct file_source *files,
                              const char *folder);

/* Opens a regular file. Devices and pipes are refused, since a map could use one to hang us.
 * Returns NULL on failure, and the error names the path. */
struct byte_source *file_open(const struct file_source *files, const char *path, struct error *err);
/* The same for a file that the user named, which may be a pipe, or "-" for standard input. */
struct byte_source *file_open_input(const struct file_source *files, const char *path,
                                    struct error *err);
/* Appends all of a regular file to `bytes`. The error names the path. */
bool file_read_whole(const struct file_source *files, const char *path, struct bytes *bytes,
                     struct error *err);
/* The same for a file that the user named, as in file_open_input(). */
bool file_read_input(const struct file_source *files, const char *path, struct bytes *bytes,
                     struct error *err);
/* Fills `start` from the start of a regular file. Returns how many bytes there were, or -1. */
ptrdiff_t file_read_start(const struct file_source *files, const char *path, void *start,
                          size_t size);
/* Hashes the bytes of an open file from `start` up to `end`, or as many as can be read, and returns
 * their number. */
int64_t file_hash_range(struct hasher *hasher, struct byte_source *source, int64_t start,
                        int64_t end);
