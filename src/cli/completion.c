#include "cli/completion.h"

#include "cli/command.h"

#include <string.h>

/* The option that `word` names, if the next word is its value. */
static const struct option_spec *awaiting_value(const struct command *command, const char *word)
{
    if (word[0] != '-' || !word[1])
        return NULL;
    const struct option_spec *spec = NULL;
    if (word[1] == '-')
        spec = command_find_option(command, word + 2);
    else if (!word[2])
        spec = command_find_letter(command, word[1]);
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

static void print_options(const struct command *command, struct byte_sink *out)
{
    sink_text(out, "none\n");
    struct arena scratch = {0};
    const struct option_spec *specs[MAX_OPTIONS];
    size_t count = command_options(command, specs);
    for (size_t i = 0; i < count; i++) {
        const char *help = option_help(&scratch, specs[i]);
        if (help)
            sink_format(out, "--%s\t%s\n", specs[i]->name, help);
        if (help && specs[i]->letter)
            sink_format(out, "-%c\t%s\n", specs[i]->letter, help);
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
        print_options(command, out);
    } else {
        sink_text(out, "files\n");
        for (size_t i = 0; count <= 1 && commands[i]; i++)
            sink_format(out, "%s\t%s\n", commands[i]->name, commands[i]->summary);
    }
}
