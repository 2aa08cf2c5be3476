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

enum { MAX_COMMANDS = 8, MAX_OWN_GROUPS = 5, MAX_GROUPS = MAX_OWN_GROUPS + 8 };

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

/* All the groups that the command takes, in the order of --help. Returns how many. */
size_t command_groups(const struct command *command, const struct option_group *groups[MAX_GROUPS]);
/* NULL if the command has no such long option. */
const struct option_spec *command_find_option(const struct command *command, const char *name);
void command_print_help(const struct command *command, struct byte_sink *out);
