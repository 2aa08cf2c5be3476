/* spelling.h: finds the name that another misspells, in a time that does not grow with the number
 * of names. Two names are alike if they differ only in case, or by one slip of the keys: a
 * character that is added, dropped or replaced, or two that have changed places. Names of under
 * four characters have no slips, and a change to a digit is never one. */
#pragma once

#include "base/dictionary.h"

/* Makes an index in `arena`. It borrows the list of names, which is in order of preference. */
const struct dictionary *spelling_of(struct arena *arena, string_list names);
/* Returns the first of those names that is like `name`, which may be itself, or else NULL. */
const char *spelling_find(const struct dictionary *spelling, const char *name);
/* Returns "; did you mean 'NAME'?", or "" for NULL. */
const char *suggestion(struct arena *arena, const char *name);
