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
/* Returns NULL if there is no such command. */
const struct command *command_find(const char *name);
/* Unless it `lists_all` options, the help is one screen with those that most people need. */
void command_print_help(const struct command *command, bool lists_all, struct byte_sink *out);
/* Answers the scripts in completions/. `words` follow the program's name, and the last is the one
 * being typed. An option and its value are separate words. The first line printed says which names
 * the shell should offer: "files", "folders" or "none". Each further line is a candidate, a tab and
 * its description. The shell picks those that match. */
void completion_print(char *const *words, size_t count, struct byte_sink *out);
