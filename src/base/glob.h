/* glob.h: the shell's patterns, on UTF-8 text and with no locale. */
#pragma once

#include <stdbool.h>

enum glob_mode {
    GLOB_ANY_TEXT,
    GLOB_PATH, /* Only a slash matches a slash. */
};

/* Whether all of `text` matches. The pattern may hold *, ?, [sets] and backslashes that quote. */
bool glob_matches(const char *pattern, const char *text, enum glob_mode mode);
/* Steps over one character of the text, and one part of the pattern that is not a star, and tells
 * whether they match. The text must not be empty. */
bool glob_take_match(const char **pattern, const char **text, enum glob_mode mode);
/* Whether a pattern selects a file or folder much as it would in .gitignore. It may match the name
 * or the whole path, or only the path if it starts with "./". A last slash asks for a folder, and
 * two stars stand for any number of folders. */
bool glob_matches_path(const char *pattern, const char *path, bool is_folder);
