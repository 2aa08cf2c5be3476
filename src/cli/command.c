#include "cli/command.h"

#include "cli/options/option_groups.h"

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

size_t command_groups(const struct command *command, const struct option_group *groups[MAX_GROUPS])
{
    static const struct option_group *const common[] = {PICTURE_GROUPS, &force_options,
                                                        &general_options};
    size_t count = 0;
    for (; command->groups[count]; count++)
        groups[count] = command->groups[count];
    if (groups[count - 1] == &general_options)
        return count;
    for (size_t i = 0; i < COUNT_OF(common); i++)
        groups[count++] = common[i];
    return count;
}

size_t command_options(const struct command *command, const struct option_spec *specs[MAX_OPTIONS])
{
    const struct option_group *groups[MAX_GROUPS];
    size_t group_count = command_groups(command, groups), count = 0;
    for (size_t i = 0; i < group_count; i++)
        for (const struct option_spec *spec = groups[i]->specs; spec->name; spec++)
            specs[count++] = spec;
    specs[count] = NULL;
    return count;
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
    const struct option_spec *specs[MAX_OPTIONS], **spec = specs;
    command_options(command, specs);
    while (*spec && strcmp((*spec)->name, name) != 0)
        spec++;
    return *spec;
}
