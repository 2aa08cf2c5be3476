/* output_file.h: writes a file that appears whole or not at all.
 * The bytes go to a temporary file beside the target, which is renamed over it at the end. A
 * symlink is followed; a device or pipe is written to directly. Each belongs to one thread,
 * which may have two open at a time. */
#pragma once

#include "base/error.h"
#include "base/memory.h"

struct output_file;

/* The file that writing to `path` would make or replace, past symlinks and missing folders. */
const char *output_file_destination(struct arena *arena, const char *path);
/* Text that is the same for any two paths with one destination, and differs for all others. */
const char *output_file_place(struct arena *arena, const char *path);
/* Whether `path` is written to rather than replaced: "-", a device or a pipe. */
bool output_file_is_stream(const char *path);

/* "-" is standard output. Makes missing folders, and refuses a terminal. NULL on failure. */
struct output_file *output_file_open(const char *path, struct error *err);
bool output_file_write(struct output_file *file, const void *data, size_t size, struct error *err);
/* Both free `file`. After a failed commit, as after a discard, the old file is as it was. */
bool output_file_commit(struct output_file *file, struct error *err);
void output_file_discard(struct output_file *file);
/* Commits if the file `is_whole`, and else discards it and fails. */
bool output_file_finish(struct output_file *file, bool is_whole, struct error *err);
/* Opens, writes and commits. */
bool output_file_save(const char *path, const void *data, size_t size, struct error *err);

/* Removes all temporary files. Safe in a signal handler, for a process about to end. */
void output_file_abandon(void);
