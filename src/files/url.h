/* url.h: tells URLs from paths, where a file names another. No URL is ever opened. */
#pragma once

#include "base/memory.h"

#include <stdbool.h>

#define URL_REFUSAL "it is a URL, and only files are read; give the path of a file"

/* Whether it starts with "data:", "file:" or any "SCHEME://". A drive's letter is no scheme. */
bool reference_is_url(const char *reference);
/* What follows "file://", or all of `reference` if it does not start so. */
const char *reference_without_file_scheme(const char *reference);
/* Replaces each escape, such as "%20", with its byte. */
const char *url_unescaped(struct arena *arena, const char *url);
/* As much of it as a message should show. */
const char *url_shortened(struct arena *arena, const char *url);
