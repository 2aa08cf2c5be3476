/* command.h: the commands, each of which has a file of its own. */
#pragma once

#include "cli/options/option_spec.h"
#include "files/byte_sink.h"

/* The first three are the exit statuses. */
enum outcome {
    OUTCOME_SUCCESS = 0,
    OUTCOME_DIFFERENT = 1,
    OUTCOME_REPORTED_ERRORS = 2,
    OUTCOME_ERROR, /* It is described in `err`, which main() has yet to print. */
};

enum { MAX_COMMANDS = 12, MAX_GROUPS = 28, MAX_FIRST_SCREEN = 14 };

struct command {
    const char *name;
    const char *summary;          /* It is one short sentence. */
    const char *examples, *usage; /* These two are whole, indented lines. */
    /* These are all the groups that it takes, in the order of --help-all, and then NULL. */
    const struct option_group *groups[MAX_GROUPS];
    /* These name the options that --help shows. The others are left to --help-all. */
    const char *first_screen[MAX_FIRST_SCREEN];
    bool is_rare; /* Only --help-all names it. */
    /* Checks the operands too. The caller flushes standard output, and reports if that fails. */
    enum outcome (*run)(const struct options *options, struct error *err);
};

extern const struct command render_command, check_command, diff_command, lint_command, info_command,
    pyramid_command, generate_command;
/* The list ends in NULL. The first is the default. */
extern const struct command *const commands[MAX_COMMANDS];

/* Opens the options' files, runs their command, and warns of options that had no effect. */
enum outcome command_run(struct options *options, struct error *err);
/* Each of these returns NULL if there is no such command or option. */
const struct command *command_find(const char *name);
const struct option_spec *command_find_option(const struct command *command, const char *name);
