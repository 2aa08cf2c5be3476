#include "cli/help.h"

#include <stdio.h>

enum { HELP_COLUMN = 29 };

static void print_option(const struct option_spec *spec, struct byte_sink *out)
{
    char letter[] = {'-', spec->letter, ',', ' ', 0};
    char usage[2 * HELP_COLUMN];
    snprintf(usage, sizeof usage, "  %s--%s %s", spec->letter ? letter : "", spec->name,
             spec->value_name ? spec->value_name : "");
    struct arena scratch = {0};
    const char *help = option_help(&scratch, spec);
    if (help)
        sink_format(out, "%-*s %s\n", HELP_COLUMN - 1, usage, help);
    arena_free(&scratch);
}

static void print_group(const struct option_group *group, struct byte_sink *out)
{
    sink_format(out, "\n%s:\n", group->heading);
    for (const struct option_spec *spec = group->specs; spec->name; spec++)
        print_option(spec, out);
}

static void print_opening(const struct command *command, struct byte_sink *out)
{
    sink_format(out, "%s\n\nExamples:\n%s\nUsage:\n%s", command->summary, command->examples,
                command->usage);
    if (command != commands[0])
        return;
    sink_text(out, "\nOther commands, each with its own --help:\n");
    for (size_t i = 1; commands[i]; i++)
        if (!commands[i]->is_rare)
            sink_format(out, "  %-10s%s\n", commands[i]->name, commands[i]->summary);
}

void help_print_first_screen(const struct command *command, struct byte_sink *out)
{
    print_opening(command, out);
    sink_text(out, "\nCommon options:\n");
    for (size_t i = 0; i < MAX_FIRST_SCREEN && command->first_screen[i]; i++)
        print_option(command_find_option(command, command->first_screen[i]), out);
    sink_text(out, "\n--help-all lists every option, and 'man tmrender' has the details.\n");
}

void help_print_all(const struct command *command, struct byte_sink *out)
{
    print_opening(command, out);
    const struct option_group *groups[MAX_GROUPS];
    size_t count = command_groups(command, groups);
    for (size_t i = 0; i < count; i++)
        print_group(groups[i], out);
    for (size_t i = 1; command == commands[0] && commands[i]; i++)
        if (commands[i]->is_rare)
            sink_format(out, "\nThe command %s:\n  %s\n%s", commands[i]->name, commands[i]->summary,
                        commands[i]->examples);
    sink_text(out, "\nThe exit status is 0 for success, 1 for a finding, and 2 for any error.\n"
                   "'man tmrender' has the details.\n");
}
