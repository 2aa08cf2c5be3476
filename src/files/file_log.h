/* file_log.h: remembers all that a run asked of its file sources, so that a watch can wait until an
 * answer has changed. So a missing file counts, and so do the names in a folder that was listed. A
 * file's content counts only if the file was opened. */
#pragma once

#include "files/file_source.h"

struct dictionary;
struct file_log;

/* It lasts as long as `arena`. */
struct file_log *file_log_new(struct arena *arena);
/* A source that answers as `files` does, and notes each question in the log. `files` must be the
 * disk, or a part of it. It lasts until the log is refreshed. */
const struct file_source *file_log_wrap(struct file_log *log, const struct file_source *files);

/* These two are for when no thread is using the log's sources. The first fails only if the system
 * cannot watch the files. */
bool file_log_await_change(const struct file_log *log, struct error *err);
/* Asks the questions again. If only the content of files has changed, it notes the new answers and
 * returns the set of those paths. Otherwise it empties the log, and returns NULL. */
const struct dictionary *file_log_refresh(struct file_log *log, struct arena *arena);
