/* help.h: what --help and --help-all print. */
#pragma once

#include "cli/command.h"

/* One screen: examples, and the options that most people need. */
void help_print_first_screen(const struct command *command, struct byte_sink *out);
void help_print_all(const struct command *command, struct byte_sink *out);
