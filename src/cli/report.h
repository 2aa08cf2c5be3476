/* report.h: all that goes to standard error: errors, warnings and the progress bar. */
#pragma once

#include <stdint.h>

/* Starts the progress clock. Warnings and progress are silent until this is called. */
void report_start(void);
/* Clears the progress bar and forgets the warnings. */
void report_end(void);

/* Control characters and bytes that are not UTF-8 are escaped. */
void report_error(const char *message);
/* The same, and each is shown only once. */
void report_warning(const char *message);

/* Says that coming fractions are of picture `index` out of `count`. */
void report_picture(int64_t index, int64_t count);
/* Shows a bar once the work has taken a second, on a terminal only. */
void report_progress(double fraction);
