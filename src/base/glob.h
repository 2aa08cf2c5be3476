/* glob.h: the shell's patterns, on UTF-8 text and with no locale. */
#pragma once

#include <stdbool.h>

enum glob_mode {
    GLOB_ANY_TEXT,
    GLOB_PATH, /* Only a slash matches a slash. */
};

/* Whether all of `text` matches. The pattern may hold *, ?, [sets] and backslashes that quote. */
bool glob_matches(const char *pattern, const char *text, enum glob_mode mode);
