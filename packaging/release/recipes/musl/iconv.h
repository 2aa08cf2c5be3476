/* iconv.h: musl's iconv(), under names that cannot clash with the C library's. */
#pragma once

#include <stddef.h>

#define iconv_open musl_iconv_open
#define iconv musl_iconv
#define iconv_close musl_iconv_close

typedef void *iconv_t;

iconv_t iconv_open(const char *to, const char *from);
size_t iconv(iconv_t converter, char **in, size_t *in_left, char **out, size_t *out_left);
int iconv_close(iconv_t converter);
