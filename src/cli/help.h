/* help.h: what --help prints, and the answers to the shell scripts in completions/. Both come from
 * the option tables. */
#pragma once

#include "cli/command.h"

/* One screen: examples, and the options that most people need. */
void help_print_first_screen(const struct command *command, struct byte_sink *out);
void help_print_all(const struct command *command, struct byte_sink *out);

/* `words` follow the program's name, and the last is the one being typed. An option and its value
 * are separate words. The first line printed says which names the shell should offer: "files",
 * "folders" or "none". Each further line is a candidate, a tab and its description. The shell
 * picks those that match. */
void completion_print(char *const *words, size_t count, struct byte_sink *out);
