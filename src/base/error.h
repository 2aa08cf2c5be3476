/* error.h: how failures and warnings travel up to the command line, which alone prints.
 * The code that finds a fault describes it; callers add context. */
#pragma once

#include "base/wording.h"
#include "platform/traits.h"

#include <stdarg.h>
#include <stdbool.h>

#define PRINTF_LIKE(index) __attribute__((format(PRINTF_DIALECT, (index), (index) + 1)))

struct error {
    enum error_kind kind; /* Added context does not change it. */
    char message[2048];   /* It is unescaped, and may quote any bytes of a file. */
};

/* Stands for `err` in a call whose cause of failure is of no interest. */
#define IGNORE_ERROR (&(struct error){0})

/* These start an error. */
void error_set(struct error *err, const char *format, ...) PRINTF_LIKE(2);
void error_vset(struct error *err, const char *format, va_list arguments)
    __attribute__((format(PRINTF_DIALECT, 2, 0)));
/* Sets the kind, and appends the front end's advice for it. The advice is part of the message so
 * that it stays with its cause when that is quoted, stored, or written into JSON or a report. */
void error_classify(struct error *err, enum error_kind kind);
/* Puts "CONTEXT: " before the message. */
void error_prefix(struct error *err, const char *format, ...) PRINTF_LIKE(2);
/* Adds text after the message. */
void error_append(struct error *err, const char *format, ...) PRINTF_LIKE(2);

/* These are false, so that `return FAIL(...)` both describes and reports a failure. */
#define FAIL(err, ...) (error_set((err), __VA_ARGS__), false)
#define FAIL_AS(err, kind, ...)                                                                    \
    (error_set((err), __VA_ARGS__), error_classify((err), (kind)), false)
#define FAIL_IN(err, ...) (error_prefix((err), __VA_ARGS__), false)

/* Receives warnings, always on the thread that started the work. */
struct warning_sink {
    void (*receive)(void *context, const char *message);
    void *context;
};

/* A NULL sink drops the warning. */
void warn(const struct warning_sink *sink, const char *format, ...) PRINTF_LIKE(2);
