#include "cli/help.h"

#include <stdio.h>
#include <string.h>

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

static void print_manual_page(const struct command *command, struct byte_sink *out)
{
    if (command == commands[0])
        sink_text(out, "'man tmrender' has the details.\n");
    else
        sink_format(out, "'man tmrender-%s' has the details.\n", command->name);
}

void help_print_first_screen(const struct command *command, struct byte_sink *out)
{
    print_opening(command, out);
    sink_text(out, "\nCommon options:\n");
    for (size_t i = 0; i < MAX_FIRST_SCREEN && command->first_screen[i]; i++)
        print_option(command_find_option(command, command->first_screen[i]), out);
    sink_text(out, "\n--help-all lists every option, and ");
    print_manual_page(command, out);
}

void help_print_all(const struct command *command, struct byte_sink *out)
{
    print_opening(command, out);
    for (const struct option_group *const *group = command->groups; *group; group++)
        print_group(*group, out);
    for (size_t i = 1; command == commands[0] && commands[i]; i++)
        if (commands[i]->is_rare)
            sink_format(out, "\nThe command %s:\n  %s\n%s", commands[i]->name, commands[i]->summary,
                        commands[i]->examples);
    sink_text(out, "\nThe exit status is 0 for success, 1 for a finding, and 2 for any error.\n");
    print_manual_page(command, out);
}

static const struct option_spec *find_letter(const struct command *command, int letter)
{
    for (const struct option_group *const *group = command->groups; *group; group++)
        for (const struct option_spec *spec = (*group)->specs; spec->name; spec++)
            if (spec->letter == letter)
                return spec;
    return NULL;
}

/* The option that `word` names, if the next word is its value. */
static const struct option_spec *awaiting_value(const struct command *command, const char *word)
{
    if (word[0] != '-' || !word[1])
        return NULL;
    const struct option_spec *spec = NULL;
    if (word[1] == '-')
        spec = command_find_option(command, word + 2);
    else if (!word[2])
        spec = find_letter(command, word[1]);
    return spec && spec->value_name ? spec : NULL;
}

static void print_values(const struct option_spec *spec, struct byte_sink *out)
{
    if (!strcmp(spec->value_name, "FILE") || !strcmp(spec->value_name, "IMAGE"))
        sink_text(out, "files\n");
    else
        sink_text(out, !strcmp(spec->value_name, "DIR") ? "folders\n" : "none\n");
    struct arena scratch = {0};
    for (const char *const *choice = option_choices(&scratch, spec); choice && *choice; choice++)
        sink_format(out, "%s\t\n", *choice);
    arena_free(&scratch);
}

static void print_candidates(const struct option_group *group, struct byte_sink *out)
{
    struct arena scratch = {0};
    for (const struct option_spec *spec = group->specs; spec->name; spec++) {
        const char *help = option_help(&scratch, spec);
        if (help)
            sink_format(out, "--%s\t%s\n", spec->name, help);
        if (help && spec->letter)
            sink_format(out, "-%c\t%s\n", spec->letter, help);
    }
    arena_free(&scratch);
}

void completion_print(char *const *words, size_t count, struct byte_sink *out)
{
    const struct command *command = count > 1 ? command_find(words[0]) : NULL;
    if (!command)
        command = commands[0];

    const struct option_spec *awaiting = NULL;
    bool options_ended = false;
    for (size_t i = 0; i + 1 < count && !options_ended; i++) {
        options_ended = !awaiting && !strcmp(words[i], "--");
        awaiting = awaiting ? NULL : awaiting_value(command, words[i]);
    }

    if (awaiting) {
        print_values(awaiting, out);
    } else if (count && !options_ended && words[count - 1][0] == '-') {
        sink_text(out, "none\n");
        for (const struct option_group *const *group = command->groups; *group; group++)
            print_candidates(*group, out);
    } else {
        bool follows_help = count == 2 && !strcmp(words[0], "help");
        sink_text(out, follows_help ? "none\n" : "files\n");
        for (size_t i = 0; (count <= 1 || follows_help) && commands[i]; i++)
            sink_format(out, "%s\t%s\n", commands[i]->name, commands[i]->summary);
    }
}
