/* names.h: comparing the names of layers, files and options. */
#pragma once

#include "base/memory.h"

#include <stdbool.h>

/* Returns UTF-8 `text` in lower case, whatever the user's locale. Other bytes are kept. */
char *name_fold_case(struct arena *arena, const char *text);
/* Returns `text` with its accents composed (Unicode's form NFC), as git stores the names that macOS
 * gives decomposed. Text that is not UTF-8 is kept. */
char *name_compose(struct arena *arena, const char *text);
/* It is the same for names that differ only in letter case, or in how their accents are stored. */
char *name_loosened(struct arena *arena, const char *text);

/* Makes a list of strings that ends with NULL. */
#define NAMES(...) ((const char *const[]){__VA_ARGS__, NULL})

/* Returns the place of `name` in a NULL-terminated list, or -1. */
int name_find(const char *const *names, const char *name);
/* Whether `name` is among `count` names, in any ASCII letter case. */
bool name_is_among(const char *name, const char *const *names, size_t count);
/* Makes "a, b or c" from a NULL-terminated list. */
char *name_alternatives(struct arena *arena, const char *const *names);
/* Returns the candidate that `typed` most likely misspells, or NULL if none is close. */
const char *name_nearest(const char *typed, const char *const *candidates, size_t count);

/* Returns the text before the first of the `separators`, and overwrites that with a NUL. `*rest`
 * then points past it, or is NULL if there was none. */
char *take_field(char **rest, const char *separators);
