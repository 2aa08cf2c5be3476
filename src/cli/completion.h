/* completion.h: answers the shell scripts in completions/ from the option tables. */
#pragma once

#include "files/byte_sink.h"

/* `words` follow the program's name, and the last is the one being typed. An option and its value
 * are separate words. The first line printed says which names the shell should offer: "files",
 * "folders" or "none". Each further line is a candidate, a tab and its description. The shell
 * picks those that match. */
void completion_print(char *const *words, size_t count, struct byte_sink *out);
