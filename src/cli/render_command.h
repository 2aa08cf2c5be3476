/* render_command.h: `tmrender MAP -o IMAGE`. */
#pragma once

#include "cli/options.h"

bool render_command(const struct options *options, struct error *err);
