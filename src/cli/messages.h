/* messages.h: errors, warnings and the progress bar on standard error, and text that is safe on a
 * terminal. Any thread may report. */
#pragma once

#include "base/progress.h"
#include "base/tally.h"
#include "files/byte_sink.h"

/* These are for the text that a command prints, from one thread at a time. That goes to standard
 * error only when standard output carries a file. Both are flushed at the end of the run. */
extern struct byte_sink standard_output, standard_error;

/* Starts the progress clock. Warnings and progress are silent until this is called. */
void report_start(void);
/* Clears the progress bar and forgets the warnings. */
void report_end(void);

/* Control characters and bytes that are not UTF-8 are escaped. */
void report_error(const char *message);
/* Takes no lock and no memory, so it is safe inside any library call. */
void report_lack_of_memory(void);
/* It escapes as report_error() does, and shows each warning only once. */
extern const struct warning_sink warning_printer;

/* For a whole run. It shows a bar once the work has taken a second, on a terminal only. */
extern const struct progress progress_bar;
/* Takes the bar away, until the next progress, so that standard output can use the line. */
void report_clear_bar(void);

/* The line that ends a batch: what it wrote and left alone, and the time since report_start(). It
 * shows on a terminal only. */
void report_tally(const struct tally *tally);

/* Writes `prefix` as it is, and then `text` escaped and in quotes. */
void print_name(struct byte_sink *out, const char *prefix, const char *text);
