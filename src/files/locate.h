/* locate.h: finds the files that maps and patterns name, however the names are spelled. */
#pragma once

#include "files/file_source.h"

/* Whether there is surely no such file, as opposed to one that cannot be reached. */
bool file_is_absent(const struct file_source *files, const char *path);
/* Names the same file with no "./", and with no "folder/../" unless the folder is a link. */
const char *file_tidy_path(struct arena *arena, const struct file_source *files, const char *path);
/* Tries `path` as written, then with '\' as '/', then in another letter case, and returns the first
 * that exists. If none does, returns `path`. */
const char *file_locate(struct arena *arena, const struct file_source *files, const char *path);
/* The same, but returns NULL unless that is a file that file_open() would try. */
const char *file_locate_readable(struct arena *arena, const struct file_source *files,
                                 const char *path);

enum glob_case { GLOB_KEEPS_CASE, GLOB_IGNORES_CASE };

/* The files on the disk that a shell, or make's wildcard, finds for `pattern`. */
string_list file_expand_glob(struct arena *arena, const char *pattern, enum glob_case letter_case);
