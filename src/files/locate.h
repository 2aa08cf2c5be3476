/* locate.h: finds the files that maps and patterns name, however the names are spelled. */
#pragma once

#include "files/file_source.h"

/* Whether there is surely no such file, as opposed to one that cannot be reached. */
bool file_is_absent(const struct file_source *files, const char *path);
/* Names the same file with no "./", and with no "folder/../" unless the folder is a link. */
const char *file_tidy_path(struct arena *arena, const struct file_source *files, const char *path);
/* The absolute path of a file on the disk, with no symbolic link in it and a slash after it. It
 * then starts with that of each folder that holds the file. It is NULL if there is no such file. */
const char *real_path_with_slash(struct arena *arena, const char *path);
/* Finds the file that a map means by `path`. It tries the path as written, then with '\' as '/',
 * then in another letter case or form of accents. If none of these exists, it returns `path`. */
const char *file_locate_whole_name(struct arena *arena, const struct file_source *files,
                                   const char *path);
/* The same for a name that may be an image's. As in Tiled, that may lack its extension, and then
 * means the file with the first of `implied_extensions` that exists. */
const char *file_locate(struct arena *arena, const struct file_source *files, const char *path);
/* The same, but returns NULL unless that is a file that file_open() would try. */
const char *file_locate_readable(struct arena *arena, const struct file_source *files,
                                 const char *path);

/* The endings that file_locate() tries, in order: "", then each extension with its dot. NULL ends
 * the list. */
extern const char *const implied_extensions[];
/* The place in that list of the ending that file_locate() put on `path` to get `found`. A file that
 * arrives with an earlier ending would be found instead. */
size_t implied_extension_index(const char *path, const char *found);

/* The files on the disk that a shell finds for `pattern`, in any letter case. */
string_list file_expand_glob(struct arena *arena, const char *pattern);
