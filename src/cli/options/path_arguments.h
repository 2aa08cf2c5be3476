/* path_arguments.h: turns what was typed into the paths that the program uses. On Windows, that
 * means slashes for backslashes, and expanding the globs that its shells leave alone. */
#pragma once

#include "cli/options/option_spec.h"

/* The option's value, converted if it is a path. `typed` is NULL for a flag. */
const char *option_value(struct arena *arena, const struct option_spec *spec, const char *typed);
/* Adds the path to the list. A glob adds its matches, or itself if it has none. */
void add_operand(struct arena *arena, string_list *operands, const char *typed);
