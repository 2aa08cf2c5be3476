/* idle_options.h: warnings of options that can have had no effect on a run. */
#pragma once

#include "cli/options/options.h"

/* Call it after the command, which finds out what kinds of input there are. */
void warn_of_idle_options(const struct options *options);
