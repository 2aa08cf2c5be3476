#include "cli/command.h"

#include "cli/options/option_groups.h"

#include <stdio.h>
#include <string.h>

enum { HELP_COLUMN = 29, MAX_GROUPS = MAX_OWN_GROUPS + 8 };

const struct command *const commands[MAX_COMMANDS] = {
    &render_command,  &check_command,    &diff_command, &info_command,
    &pyramid_command, &generate_command, NULL};

const struct command *command_find(const char *name)
{
    size_t i = 0;
    while (commands[i] && strcmp(commands[i]->name, name) != 0)
        i++;
    return commands[i];
}

/* Lists the groups that the command takes, in the order of --help, and returns their number. */
static size_t command_groups(const struct command *command,
                             const struct option_group *groups[MAX_GROUPS])
{
    static const struct option_group *const common[MAX_GROUPS - MAX_OWN_GROUPS] = {
        &size_options,    &selection_options, &framing_options, &projection_options,
        &overlay_options, &grid_options,      &input_options,   &general_options};
    size_t count = 0;
    for (; count < MAX_OWN_GROUPS && command->groups[count]; count++)
        groups[count] = command->groups[count];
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

const struct option_spec *command_find_option(const struct command *command, const char *name)
{
    const struct option_spec *specs[MAX_OPTIONS], **spec = specs;
    command_options(command, specs);
    while (*spec && strcmp((*spec)->name, name) != 0)
        spec++;
    return *spec;
}

const struct option_spec *command_find_letter(const struct command *command, int letter)
{
    const struct option_spec *specs[MAX_OPTIONS], **spec = specs;
    command_options(command, specs);
    while (*spec && (*spec)->letter != letter)
        spec++;
    return letter ? *spec : NULL;
}

static void print_group(const struct option_group *group, struct byte_sink *out)
{
    sink_format(out, "\n%s:\n", group->heading);
    struct arena scratch = {0};
    for (const struct option_spec *spec = group->specs; spec->name; spec++) {
        const char *help = option_help(&scratch, spec);
        if (!help)
            continue;
        char letter[] = {'-', spec->letter, ',', ' ', 0};
        char usage[2 * HELP_COLUMN];
        snprintf(usage, sizeof usage, "  %s--%s %s", spec->letter ? letter : "", spec->name,
                 spec->value_name ? spec->value_name : "");
        sink_format(out, "%-*s %s\n", HELP_COLUMN - 1, usage, help);
    }
    arena_free(&scratch);
}

void command_print_help(const struct command *command, struct byte_sink *out)
{
    sink_format(out, "%s\n\nExamples:\n%s\nUsage:\n%s", command->summary, command->examples,
                command->usage);
    if (command == commands[0]) {
        sink_text(out, "\nOther commands, each with its own --help:\n");
        for (size_t i = 1; commands[i]; i++)
            sink_format(out, "  %-10s%s\n", commands[i]->name, commands[i]->summary);
    }
    const struct option_group *groups[MAX_GROUPS];
    for (size_t i = 0, count = command_groups(command, groups); i < count; i++)
        print_group(groups[i], out);
    sink_text(out,
              "\nThe exit status is 0 for success, 1 if pictures differ, and 2 for any error.\n"
              "'man tmrender' has the details.\n");
}
