/* temporary_file.h: a hidden file that is to take the place of another in its folder, and that is
 * removed if the process ends first. Each belongs to one thread. After a failure, errno gives the
 * cause. */
#pragma once

#include <stdbool.h>

enum { MAX_TEMPORARY_FILES = 64 }; /* Any more wait for a place. */

struct temporary_file {
    int descriptor; /* It is open for both writing and reading. */
    int place;      /* The number by which this module knows it. */
};

/* Creates a file beside `target`, with the permissions and owner of the regular file that it
 * `replaces` there, if it does. */
bool temporary_file_create(struct temporary_file *file, const char *target, bool replaces);
/* Closes the file and renames it. If that fails, the file is removed. */
bool temporary_file_commit(struct temporary_file *file, const char *target);
void temporary_file_discard(struct temporary_file *file);

/* Removes all temporary files, for a process that is about to end. It is safe in a signal handler.
 * Other threads stop when they next need one of the functions above. */
void temporary_files_abandon(void);
