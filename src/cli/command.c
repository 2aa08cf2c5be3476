#include "cli/command.h"

#include "base/names.h"
#include "base/text.h"
#include "cli/messages.h"
#include "files/file_log.h"
#include "files/path.h"
#include "load/tiled/read_project.h"

#include <stdio.h>
#include <string.h>

enum { HELP_COLUMN = 29 };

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

/* Puts a project's folders in its place among the operands, and makes it the run's project unless
 * the user has named one. Each operand of `diff A B` is a side, and so must stay one folder. */
static bool expand_projects(struct options *options, struct error *err)
{
    struct arena *arena = &options->arena;
    bool has_sides = options->command == &diff_command && !options->diff.revisions;
    const char *project = NULL;
    string_list operands = {0};
    for (size_t i = 0; i < options->operands.count; i++) {
        const char *path = options->operands.items[i];
        if (texts_differ(tiled_kind_of_extension(path), "project")) {
            ARENA_APPEND(arena, operands, path);
            continue;
        }
        if (project && !has_sides)
            return FAIL(err, "%s and %s are both projects; give one at a time", project, path);
        project = path;
        if (!inputs_of_project(arena, options->files, path, &warning_printer, &operands, err))
            return false;
        if (has_sides && operands.count > i + 1)
            return FAIL(err, "%s has several folders; name two to compare, or give --git", path);
        ARENA_APPEND(arena, options->named_files, path);
    }
    options->operands = operands;
    if (!options->scene.project_classes.project)
        options->scene.project_classes.project = project;
    return true;
}

/* Applies --root, and then reads the project if there is one. */
static bool open_files(struct options *options, struct error *err)
{
    if (options->root)
        options->files = confined_files_new(&options->arena, options->root, err);
    if (!options->files)
        return false;
    if (options->file_log)
        options->files = file_log_wrap(options->file_log, options->files);
    /* Without -o, render's second operand is the image, and so is no input. */
    bool takes_folders = option_find(options->command->groups, "exclude") &&
                         (options->command != &render_command || options->output);
    if (takes_folders && !expand_projects(options, err))
        return false;
    struct project_classes *classes = &options->scene.project_classes;
    if (classes->project &&
        !read_project(&options->arena, options->files, classes->project, classes, err))
        return FAIL_IN(err, "--project");
    return true;
}

enum outcome command_run(struct options *options, struct error *err)
{
    if (!open_files(options, err))
        return OUTCOME_ERROR;
    enum outcome outcome = options->command->run(options, err);
    if (outcome == OUTCOME_SUCCESS || outcome == OUTCOME_DIFFERENT)
        warn_of_idle_options(options);
    return outcome;
}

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

static void print_common_options(const struct command *command, struct byte_sink *out)
{
    sink_text(out, "\nCommon options:\n");
    for (size_t i = 0; i < MAX_FIRST_SCREEN && command->first_screen[i]; i++)
        print_option(option_find(command->groups, command->first_screen[i]), out);
    sink_text(out, "\n--help-all lists every option, and ");
}

static void print_all_options(const struct command *command, struct byte_sink *out)
{
    for (const struct option_group *const *group = command->groups; *group; group++) {
        sink_format(out, "\n%s:\n", (*group)->heading);
        for (const struct option_spec *spec = (*group)->specs; spec->name; spec++)
            print_option(spec, out);
    }
    for (size_t i = 1; command == commands[0] && commands[i]; i++)
        if (commands[i]->is_rare)
            sink_format(out, "\nThe command %s:\n  %s\n%s", commands[i]->name, commands[i]->summary,
                        commands[i]->examples);
    sink_text(out, "\nThe exit status is 0 for success, 1 for a finding, and 2 for any error.\n");
}

void command_print_help(const struct command *command, bool lists_all, struct byte_sink *out)
{
    bool is_default = command == commands[0];
    sink_format(out, "%s\n\nExamples:\n%s\nUsage:\n%s", command->summary, command->examples,
                command->usage);
    if (is_default)
        sink_text(out, "\nOther commands, each with its own --help:\n");
    for (size_t i = 1; is_default && commands[i]; i++)
        if (!commands[i]->is_rare)
            sink_format(out, "  %-10s%s\n", commands[i]->name, commands[i]->summary);
    if (lists_all)
        print_all_options(command, out);
    else
        print_common_options(command, out);
    if (is_default)
        sink_text(out, "'man tmrender' has the details.\n");
    else
        sink_format(out, "'man tmrender-%s' has the details.\n", command->name);
}

/* The option that `word` names, if the next word is its value. */
static const struct option_spec *awaiting_value(const struct command *command, const char *word)
{
    const struct option_spec *spec = NULL;
    if (word[0] == '-' && word[1])
        spec = option_find(command->groups, word + strspn(word, "-"));
    return spec && spec->value_name ? spec : NULL;
}

static void print_values(const struct option_spec *spec, struct byte_sink *out)
{
    if (name_find(NAMES("FILE", "IMAGE", "MAP"), spec->value_name) >= 0)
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
    const struct command *named = count > 1 ? command_find(words[0]) : NULL;
    const struct command *command = named ? named : &render_command;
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
