#include "base/error.h"

#include <stdio.h>
#include <string.h>

/* Formats the variable arguments that follow `format` into `err`, from byte `start` on. */
#define FORMAT_INTO(err, start, format)                                                            \
    do {                                                                                           \
        va_list arguments;                                                                         \
        va_start(arguments, format);                                                               \
        vsnprintf((err)->message + (start), sizeof(err)->message - (start), format, arguments);    \
        va_end(arguments);                                                                         \
    } while (0)

void error_set(struct error *err, const char *format, ...)
{
    err->kind = ERROR_OTHER;
    FORMAT_INTO(err, 0, format);
}

void error_vset(struct error *err, const char *format, va_list arguments)
{
    err->kind = ERROR_OTHER;
    vsnprintf(err->message, sizeof err->message, format, arguments);
}

void error_classify(struct error *err, enum error_kind kind)
{
    err->kind = kind;
    error_append(err, "%s", advice_for(kind));
}

void error_append(struct error *err, const char *format, ...)
{
    size_t length = strlen(err->message);
    FORMAT_INTO(err, length, format);
}

void error_prefix(struct error *err, const char *format, ...)
{
    /* In a long chain of files, the cause matters more than one more link. */
    if (strlen(err->message) > sizeof err->message * 3 / 4)
        return;
    struct error cause = *err;
    FORMAT_INTO(err, 0, format);
    error_append(err, ": %s", cause.message);
}

void warn(const struct warning_sink *sink, const char *format, ...)
{
    struct error warning;
    FORMAT_INTO(&warning, 0, format);
    if (sink)
        sink->receive(sink->context, warning.message);
}
