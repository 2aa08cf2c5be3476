/* command.h: the commands, each of which has a file of its own. */
#pragma once

#include "cli/options/option_spec.h"
#include "files/byte_sink.h"

/* The exit statuses, and one that has yet to be reported. */
enum outcome {
    OUTCOME_SUCCESS = 0,
    OUTCOME_DIFFERENT = 1,
    OUTCOME_REPORTED_ERRORS = 2,
    OUTCOME_ERROR, /* described in `err` */
};

enum { MAX_COMMANDS = 8, MAX_OWN_GROUPS = 5, MAX_OPTIONS = 128 };

struct command {
    const char *name;
    const char *summary;                               /* one short sentence */
    const char *examples;                              /* whole lines, indented */
    const char *usage;                                 /* likewise */
    const struct option_group *groups[MAX_OWN_GROUPS]; /* besides those that all commands take */
    /* Checks the operands too. The caller flushes standard output, and reports if that fails. */
    enum outcome (*run)(const struct options *options, struct error *err);
};

extern const struct command render_command, check_command, diff_command, info_command,
    pyramid_command, generate_command;
/* NULL-terminated. The first is the default. */
extern const struct command *const commands[MAX_COMMANDS];

/* Lists all the command's options, with a NULL after the last, and returns their number. */
size_t command_options(const struct command *command, const struct option_spec *specs[MAX_OPTIONS]);
/* Each of these returns NULL if there is no such command or option. */
const struct command *command_find(const char *name);
const struct option_spec *command_find_option(const struct command *command, const char *name);
const struct option_spec *command_find_letter(const struct command *command, int letter);
void command_print_help(const struct command *command, struct byte_sink *out);
