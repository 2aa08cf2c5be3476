#include "base/text.h"
#include "cli/command.h"
#include "cli/messages.h"
#include "cli/options/option_groups.h"
#include "files/json_writer.h"
#include "lint/lint.h"
#include "lint/rules.h"
#include "output/overwrite_rule.h"
#include "review/report/junit.h"

#include <errno.h>
#include <string.h>

static const char *severity_of(const struct problem *problem)
{
    return problem->rule->severity == SEVERITY_ERROR ? "error" : "warning";
}

static bool fails(const struct options *options, const struct problem *problem)
{
    return options->lint.is_strict || problem->rule->severity == SEVERITY_ERROR;
}

static const char *line_of(struct arena *arena, const struct problem *problem)
{
    return arena_format(arena, "%s:%d: %s: %s [%s]", problem->place.file, problem->place.line,
                        severity_of(problem), problem->message, problem->rule->name);
}

static void print_text(struct arena *arena, problem_list problems, struct byte_sink *out)
{
    for (size_t i = 0; i < problems.count; i++) {
        print_escaped(out, line_of(arena, &problems.items[i]));
        sink_text(out, "\n");
    }
}

static void print_json(problem_list problems)
{
    struct json_writer *json = json_writer_new(&standard_output, false);
    json_begin_object(json, NULL);
    json_begin_array(json, "problems");
    for (size_t i = 0; i < problems.count; i++) {
        const struct problem *problem = &problems.items[i];
        json_begin_object(json, NULL);
        json_string(json, "file", problem->place.file);
        json_integer(json, "line", problem->place.line);
        json_string(json, "severity", severity_of(problem));
        json_string(json, "rule", problem->rule->name);
        json_string(json, "message", problem->message);
        json_end_object(json);
    }
    json_end_array(json);
    json_end_object(json);
    json_writer_free(json);
}

/* Each file is a test case, whose failure lists its problems. */
static bool write_junit(struct arena *arena, const struct options *options,
                        const struct lint_result *result, struct error *err)
{
    struct verdicts verdicts = {.count = result->files.count};
    verdicts.items = arena_allocate(arena, verdicts.count, sizeof *verdicts.items);
    const problem_list *problems = &result->problems;
    for (size_t i = 0, next = 0; i < verdicts.count; i++) {
        struct verdict *verdict = &verdicts.items[i];
        struct bytes text = {0};
        verdict->input = result->files.items[i];
        for (; next < problems->count && !strcmp(problems->items[next].place.file, verdict->input);
             next++) {
            if (fails(options, &problems->items[next]))
                verdict->kind = VERDICT_DIFFERENT;
            bytes_append_text(&text, text.count ? "\n" : "");
            bytes_append_text(&text, line_of(arena, &problems->items[next]));
        }
        verdict->message = bytes_into_string(arena, &text);
        verdicts.count_of[verdict->kind]++;
    }
    return junit_save(&verdicts, "lint", options->check.junit, err);
}

static bool writes_junit_to_standard_output(const struct options *options)
{
    return options->check.junit && !strcmp(options->check.junit, "-");
}

static bool check_usage(struct arena *arena, const struct options *options, struct error *err)
{
    if (!options->operands.count)
        return FAIL(err, "no map was given; try 'tmrender lint maps/'");
    if (options->json && writes_junit_to_standard_output(options))
        return FAIL(err, "--json and '--junit -' cannot share standard output");
    for (size_t i = 0; i < options->operands.count; i++) {
        const char *path = options->operands.items[i];
        if (!strcmp(path, "-"))
            continue;
        if (!file_is_allowed(options->files, path, err))
            return false;
        if (!file_exists(options->files, path))
            return FAIL(err, "%s: %s", path, strerror(errno));
    }
    if (!options->check.junit)
        return true;
    struct overwrite_rule *rule = overwrite_rule_create(arena, options->files, options->force);
    return overwrite_allows(rule, options->check.junit, OVERWRITE_OURS, err);
}

static enum outcome lint(struct arena *arena, const struct options *options, struct error *err)
{
    if (!check_usage(arena, options, err))
        return OUTCOME_ERROR;
    struct plan_request request = options_plan_request(options);
    request.inputs.takes_worlds = true;
    request.inputs.takes_shared_files = true;
    struct input_files inputs = {0};
    if (!inputs_gather(arena, options->files, &request.inputs, &inputs, err))
        return OUTCOME_ERROR;
    struct lint_result result =
        lint_inputs(arena, &inputs, &request.session, options->lint.disabled);
    if (!result.files.count) {
        error_set(err, "no map, world, tileset or template was found");
        return OUTCOME_ERROR;
    }
    if (options->json)
        print_json(result.problems);
    else
        print_text(arena, result.problems,
                   writes_junit_to_standard_output(options) ? &standard_error : &standard_output);
    if (options->check.junit && !write_junit(arena, options, &result, err))
        return OUTCOME_ERROR;
    for (size_t i = 0; i < result.problems.count; i++)
        if (fails(options, &result.problems.items[i]))
            return OUTCOME_DIFFERENT;
    return OUTCOME_SUCCESS;
}

static enum outcome run(const struct options *options, struct error *err)
{
    struct arena arena = {0};
    enum outcome outcome = lint(&arena, options, err);
    arena_free(&arena);
    return outcome;
}

static OPTION_SETTER(disable_rule)
{
    int rule = parse_choice(value, rule_names(&options->arena), err);
    if (rule >= 0)
        options->lint.disabled |= rule_bit(&rules[rule]);
    return rule >= 0;
}

static const struct option_group lint_options = {
    "Findings",
    (const struct option_spec[]){
        {"strict", 0, FLAG(lint.is_strict, "fail on warnings too")},
        {"disable", 0, OPTION("RULE", disable_rule, "leave out a rule; may be repeated"),
         .list_choices = rule_names},
        {"json", 0, FLAG(json, "print JSON")},
        {"junit", 0, TEXT("FILE", check.junit, "write the results as JUnit XML")},
        {0},
    },
};

const struct command lint_command = {
    .name = "lint",
    .summary = "Find broken maps, worlds, tilesets and templates.",
    .examples = "  tmrender lint maps/\n"
                "  tmrender lint . --strict --disable unused-tileset --junit lint.xml\n",
    .usage = "  tmrender lint [OPTIONS] INPUT...\n",
    .groups = {&lint_options, &search_options, &grid_options, &input_options, &force_options,
               &general_options},
    .first_screen = {"strict", "disable", "json", "junit", "exclude"},
    .run = run,
};
