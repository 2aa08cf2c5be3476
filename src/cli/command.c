#include "cli/command.h"

#include <string.h>

const struct command *const commands[MAX_COMMANDS] = {
    &render_command, &check_command,   &diff_command,     &lint_command,
    &info_command,   &pyramid_command, &generate_command, NULL};

const struct command *command_find(const char *name)
{
    size_t i = 0;
    while (commands[i] && strcmp(commands[i]->name, name) != 0)
        i++;
    return commands[i];
}

enum outcome command_run(struct options *options, struct error *err)
{
    if (!options_open_files(options, err))
        return OUTCOME_ERROR;
    enum outcome outcome = options->command->run(options, err);
    if (outcome == OUTCOME_SUCCESS || outcome == OUTCOME_DIFFERENT)
        warn_of_idle_options(options);
    return outcome;
}

const struct option_spec *command_find_option(const struct command *command, const char *name)
{
    for (const struct option_group *const *group = command->groups; *group; group++)
        for (const struct option_spec *spec = (*group)->specs; spec->name; spec++)
            if (!strcmp(spec->name, name))
                return spec;
    return NULL;
}
