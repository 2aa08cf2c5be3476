/* output_file.h: writes a file that appears whole or not at all.
 * The bytes go to a temporary file beside the target, which is renamed over it at the end. A
 * symbolic link is followed, and a device or pipe is written to directly. Each output belongs to
 * one thread, which may have two open at a time. */
#pragma once

#include "base/digest.h"
#include "files/byte_sink.h"
#include "platform/file_system.h"

struct output_file;

/* The file that writing to a path would make or replace, past links and missing folders. */
struct destination {
    const char *path;
    bool exists;
    /* It is that of a link only in a loop, or if that stands for an open file, like /dev/stdout. */
    struct file_status status;
};

/* If the file does not exist, errno gives the cause. */
struct destination output_file_look_up(struct arena *arena, const char *path);
/* Gives just the destination's path. */
const char *output_file_destination(struct arena *arena, const char *path);
/* Text that is the same for any two paths with one destination, and differs for all others. */
const char *output_file_place(struct arena *arena, const char *path);
/* Fails, naming both settings, if the paths have one destination. Either path may be NULL. */
bool outputs_are_apart(const char *setting, const char *path, const char *other_setting,
                       const char *other_path, struct error *err);
/* Whether `path` is written to rather than replaced, as are "-", devices and pipes. */
bool output_file_is_stream(const char *path);

/* Makes a folder, and any that are missing above it. */
bool output_folder_make(const char *folder, struct error *err);

/* "-" is standard output. It makes missing folders, and refuses a terminal. Returns NULL on
 * failure. */
struct output_file *output_file_open(const char *path, struct error *err);
/* The same for a file in an existing folder, that is to be named after its content. */
struct output_file *output_file_open_unnamed(const char *folder, struct error *err);
/* Gives the digest of all that has been flushed to such a file. Call it exactly once. */
struct digest output_file_digest(struct output_file *file);
/* Gives such a file its path, which must lie in that folder. A link there is not followed. */
void output_file_rename(struct output_file *file, const char *path);
struct byte_sink *output_file_sink(struct output_file *file);
/* Puts the file in place if it `is_whole`, and otherwise discards it and fails. After a failure the
 * old file is as it was. Either way `file` is freed. */
bool output_file_finish(struct output_file *file, bool is_whole, struct error *err);
/* Opens, writes and finishes. */
bool output_file_save(const char *path, const void *data, size_t size, struct error *err);
