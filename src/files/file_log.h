/* file_log.h: remembers all that a run asked of its file sources, to tell later whether any answer
 * has changed. So a missing file counts, and so do the names in a folder that was listed. A file's
 * content counts only if the file was opened. */
#pragma once

#include "files/file_source.h"

struct dictionary;
struct file_log;

/* It lives as long as `arena`. */
struct file_log *file_log_new(struct arena *arena);
/* A source that answers as `files` does, and notes each question in the log. `files` must be the
 * disk, or a part of it. */
const struct file_source *file_log_wrap(struct file_log *log, const struct file_source *files);

/* The rest are for when no thread is using the log's sources. */
bool file_log_has_changed(const struct file_log *log);
/* Asks the questions of `earlier` again, and notes them in `log`, which must be empty. If only the
 * content of files has changed, it returns a set of their paths, which lives as long as `log`.
 * Otherwise it leaves `log` empty, and returns NULL. */
const struct dictionary *file_log_take_over(struct file_log *log, const struct file_log *earlier);

enum logged_kind { LOGGED_NAME, LOGGED_CONTENT, LOGGED_LISTING };

struct logged_path {
    const char *path;
    enum logged_kind kind;
};

size_t file_log_count(const struct file_log *log);
struct logged_path file_log_path(const struct file_log *log, size_t index);
