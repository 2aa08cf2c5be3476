/* view_options.h: what the options that add to a picture still need after parsing. */
#pragma once

#include "cli/options/options.h"

/* Reads the project, if one is named. Call it once --root is in force. */
bool view_options_read_files(struct options *options, struct error *err);
