#include "cli/completion.h"

#include "cli/command.h"

#include <string.h>

/* The option that `word` names, if the next word is its value. */
static const struct option_spec *awaiting_value(const struct command *command, const char *word)
{
    if (word[0] != '-' || !word[1])
        return NULL;
    const struct option_group *groups[MAX_GROUPS];
    for (size_t i = 0, count = command_groups(command, groups); i < count; i++)
        for (const struct option_spec *spec = groups[i]->specs; spec->name; spec++)
            if (word[1] == '-' ? !strcmp(word + 2, spec->name)
                               : word[1] == spec->letter && !word[2])
                return spec->value_name ? spec : NULL;
    return NULL;
}

static void print_values(const struct option_spec *spec, struct byte_sink *out)
{
    if (!strcmp(spec->value_name, "FILE") || !strcmp(spec->value_name, "IMAGE"))
        sink_text(out, "files\n");
    else
        sink_text(out, !strcmp(spec->value_name, "DIR") ? "folders\n" : "none\n");
    for (const char *const *choice = spec->choices; choice && *choice; choice++)
        sink_format(out, "%s\t\n", *choice);
}

static void print_options(const struct command *command, struct byte_sink *out)
{
    sink_text(out, "none\n");
    const struct option_group *groups[MAX_GROUPS];
    for (size_t i = 0, count = command_groups(command, groups); i < count; i++) {
        for (const struct option_spec *spec = groups[i]->specs; spec->name; spec++) {
            if (spec->help)
                sink_format(out, "--%s\t%s\n", spec->name, spec->help);
            if (spec->help && spec->letter)
                sink_format(out, "-%c\t%s\n", spec->letter, spec->help);
        }
    }
}

void completion_print(char *const *words, size_t count, struct byte_sink *out)
{
    const struct command *command = commands[0];
    for (size_t i = 0; count > 1 && commands[i]; i++)
        if (!strcmp(words[0], commands[i]->name))
            command = commands[i];

    const struct option_spec *awaiting = NULL;
    bool options_ended = false;
    for (size_t i = 0; i + 1 < count && !options_ended; i++) {
        options_ended = !awaiting && !strcmp(words[i], "--");
        awaiting = awaiting ? NULL : awaiting_value(command, words[i]);
    }

    if (awaiting) {
        print_values(awaiting, out);
    } else if (count && !options_ended && words[count - 1][0] == '-') {
        print_options(command, out);
    } else {
        sink_text(out, "files\n");
        for (size_t i = 0; count <= 1 && commands[i]; i++)
            sink_format(out, "%s\t%s\n", commands[i]->name, commands[i]->summary);
    }
}
