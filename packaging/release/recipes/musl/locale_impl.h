/* locale_impl.h: stands in for musl's header of this name, so that its iconv() builds on any C
 * library. It gives musl's own UTF-8 functions, 32-bit characters and a locale that never varies. */
#pragma once

/* These come first, so that the names below change nothing in them. */
#include <errno.h>
#include <limits.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>
#include <wchar.h>

#define wchar_t int32_t
#define mbstate_t unsigned
#define mbrtowc musl_mbrtowc
#define wcrtomb musl_wcrtomb
#define wctomb musl_wctomb

size_t mbrtowc(wchar_t *character, const char *bytes, size_t count, mbstate_t *state);
size_t wcrtomb(char *bytes, wchar_t character, mbstate_t *state);
int wctomb(char *bytes, wchar_t character);

#undef MB_CUR_MAX
#define MB_CUR_MAX 4

/* iconv() saves, sets and restores the locale. Here it does so to a variable of its own. */
#define locale_t int
#define CURRENT_LOCALE ((int){0})
#define UTF8_LOCALE 0
