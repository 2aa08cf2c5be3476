/* error.h: how failures and warnings travel up to the command line, which alone prints.
 * The code that finds a fault describes it; callers add context. */
#pragma once

#include <stdbool.h>

#define PRINTF_LIKE(index) __attribute__((format(printf, (index), (index) + 1)))

struct error {
    char message[2048]; /* unescaped: it may quote any bytes of a file */
};

void error_set(struct error *err, const char *format, ...) PRINTF_LIKE(2);
/* Puts "CONTEXT: " before the message. */
void error_prefix(struct error *err, const char *format, ...) PRINTF_LIKE(2);
/* Adds text after the message. */
void error_append(struct error *err, const char *format, ...) PRINTF_LIKE(2);

/* These are false, so that `return FAIL(...)` both describes and reports a failure. */
#define FAIL(err, ...) (error_set((err), __VA_ARGS__), false)
#define FAIL_IN(err, ...) (error_prefix((err), __VA_ARGS__), false)

/* Receives warnings, always on the thread that started the work. NULL drops them. */
typedef void (*warning_sink)(const char *message);

void warn(warning_sink sink, const char *format, ...) PRINTF_LIKE(2);
