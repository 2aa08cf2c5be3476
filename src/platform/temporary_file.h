/* temporary_file.h: files and folders that are removed if the process ends first. Each belongs to
 * one thread. After a failure, errno gives the cause. */
#pragma once

#include "platform/child_process.h"
#include "platform/file_system.h"

enum { MAX_TEMPORARY_FILES = 64 }; /* Any more wait for a place. */

struct temporary_file {
    int descriptor; /* It is open for both writing and reading. */
    int place;      /* The number by which this module knows it. */
};

/* Creates a hidden file beside `target`, with the permissions and owner of the regular file that it
 * `replaces` there, if it does. */
bool temporary_file_create(struct temporary_file *file, const char *target, bool replaces);
/* Closes the file and renames it. If that fails, the file is removed. */
bool temporary_file_commit(struct temporary_file *file, const char *target);
void temporary_file_discard(struct temporary_file *file);

/* Removes all temporary files, for a process that is about to end. It is safe in a signal handler.
 * Other threads stop when they next need one of the functions above. */
void temporary_files_abandon(void);

/* A place for the scratch files of child processes. */
struct temporary_folder {
    char path[MAX_PATH_SIZE];     /* It is absolute. */
    struct child_process remover; /* Windows has none. */
};

/* Makes an empty folder that only this user can enter, among the system's temporary files. Except
 * on Windows, it goes even if this process is interrupted or killed. */
bool temporary_folder_create(struct temporary_folder *folder);
/* Removes it with all that it holds. */
void temporary_folder_remove(struct temporary_folder *folder);
