/* watch_loop.h: does some work, and does it again whenever a file that it looked at changes. */
#pragma once

#include "files/file_log.h"

/* Does the work once, reading its files through sources that it wraps with `log`. Those sources
 * need not outlast the call. It fails only to end the watch. Unless `edited` is NULL, nothing has
 * changed since the last round but the content of the paths in that set, and the log already holds
 * all that the last round asked. */
typedef bool (*watched_work)(void *context, struct file_log *log, const struct dictionary *edited,
                             struct error *err);

/* Returns only if the work fails, or the system cannot watch the files. */
void watch_loop_run(watched_work work, void *context, struct error *err);
