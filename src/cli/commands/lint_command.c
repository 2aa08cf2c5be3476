#include "base/names.h"
#include "base/text.h"
#include "cli/command.h"
#include "cli/messages.h"
#include "cli/options/option_spec.h"
#include "files/json_writer.h"
#include "files/path.h"
#include "lint/lint.h"
#include "output/overwrite_rule.h"
#include "review/report/junit.h"

#include <errno.h>
#include <string.h>

static const char *severity_of(const struct problem *problem)
{
    return rules[problem->rule].severity == SEVERITY_ERROR ? "error" : "warning";
}

static bool fails(const struct options *options, const struct problem *problem)
{
    return options->lint.is_strict || rules[problem->rule].severity == SEVERITY_ERROR;
}

static const char *line_of(struct arena *arena, const struct problem *problem)
{
    return arena_format(arena, "%s:%d: %s: %s [%s]", problem->place.file, problem->place.line,
                        severity_of(problem), problem->message, rules[problem->rule].name);
}

static void print_text(problem_list problems, struct byte_sink *out)
{
    for (size_t i = 0; i < problems.count; i++) {
        struct arena scratch = {0};
        print_escaped(out, line_of(&scratch, &problems.items[i]));
        sink_text(out, "\n");
        arena_free(&scratch);
    }
}

static const char *counted(struct arena *arena, size_t count, const char *noun)
{
    return arena_format(arena, "%zu %s%s", count, noun, count == 1 ? "" : "s");
}

static void print_counts(struct arena *arena, const struct options *options,
                         const struct lint_result *result)
{
    size_t counts[RULE_COUNT] = {0};
    for (size_t i = 0; i < result->problems.count; i++)
        counts[result->problems.items[i].rule]++;
    /* The counts come last on a terminal. A failure to write is kept, for main() to report. */
    sink_flush(&standard_output, IGNORE_ERROR);
    struct byte_sink *out = &standard_error;
    sink_format(out, "checked %s", counted(arena, result->files.count, "file"));
    if (options->doors.links.count)
        sink_format(out, " and %s", counted(arena, result->door_count, "door"));
    const char *separator = ": ";
    for (size_t rule = 0; rule < RULE_COUNT; rule++) {
        if (!counts[rule])
            continue;
        sink_format(out, "%s%zu %s", separator, counts[rule], rules[rule].name);
        separator = ", ";
    }
    if (!result->problems.count)
        sink_text(out, options->diff.revisions ? ": no new problems" : ": no problems");
    if (result->old_count)
        sink_format(out, "; %s left out", counted(arena, result->old_count, "older problem"));
    sink_text(out, "\n");
}

static void write_place(struct json_writer *json, const struct location *place)
{
    if (place->layer_id)
        json_integer(json, "layer", place->layer_id);
    if (place->object_id)
        json_integer(json, "object", place->object_id);
    if (place->tile_id >= 0)
        json_integer(json, "tile", place->tile_id);
    if (place->cell) {
        json_integer(json, "x", place->cell->x);
        json_integer(json, "y", place->cell->y);
    }
}

static void print_json(problem_list problems)
{
    struct json_writer *json = json_writer_new(&standard_output, false);
    json_begin_array(json, "problems");
    for (size_t i = 0; i < problems.count; i++) {
        const struct problem *problem = &problems.items[i];
        json_begin_object(json, NULL);
        json_string(json, "file", problem->place.file);
        json_integer(json, "line", problem->place.line);
        json_string(json, "severity", severity_of(problem));
        json_string(json, "rule", rules[problem->rule].name);
        json_string(json, "message", problem->message);
        write_place(json, &problem->place);
        json_end_object(json);
    }
    json_end_array(json);
    json_writer_finish(json);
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
    if (!options->operands.count && !options->diff.revisions)
        return FAIL(err, "no map was given; try 'tmrender lint maps/'");
    if (options->json && writes_junit_to_standard_output(options))
        return FAIL(err, "--json and '--junit -' cannot share standard output");
    for (enum rule rule = RULE_UNKNOWN_CLASS; rule <= RULE_UNKNOWN_PROPERTY; rule++)
        if (rule_is_on(&options->lint, rule) && !options->scene.project_classes.project)
            return FAIL(err, "the rule %s needs the classes of a project; give --project FILE",
                        rules[rule].name);
    if (options->diff.revisions && options->load.base_folder)
        return FAIL(err, "--base-dir cannot be used with --git");
    for (size_t i = 0; i < options->operands.count && !options->diff.revisions; i++) {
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

/* It is no mistake if a few files that were named one by one have no doors. */
static bool covers_whole_game(const struct options *options)
{
    for (size_t i = 0; i < options->operands.count; i++)
        if (file_is_folder(options->files, options->operands.items[i]))
            return true;
    return !options->operands.count;
}

/* A tree's paths start at the top of its repository. */
static const char *find_game_folder(struct arena *arena, const struct options *options)
{
    if (options->diff.revisions)
        return ".";
    const char *first = options->operands.items[0];
    if (!file_is_folder(options->files, first))
        first = options->load.base_folder ? options->load.base_folder : path_folder(arena, first);
    const char *top = project_root_of(arena, first);
    return top && file_is_allowed(options->files, top, IGNORE_ERROR) ? top : options->root;
}

static bool find_problems(struct arena *arena, const struct options *options,
                          struct lint_result *result, struct error *err)
{
    struct plan_request plan = options_plan_request(options);
    plan.inputs.takes_worlds = true;
    plan.inputs.takes_shared_files = true;
    struct lint_request request = {plan.session,
                                   &options->lint,
                                   options->doors,
                                   covers_whole_game(options),
                                   find_game_folder(arena, options),
                                   plan.inputs.excludes};
    if (options->diff.revisions) {
        struct tree trees[VERSION_COUNT];
        return trees_of_revisions(arena, options->files, options->diff.revisions, options->operands,
                                  trees, err) &&
               lint_trees(arena, &request, trees, plan.inputs, result, err);
    }
    struct input_files inputs = {0};
    return inputs_gather(arena, options->files, &plan.inputs, &inputs, err) &&
           lint_inputs(arena, &request, &inputs.list, result, err);
}

static enum outcome lint(struct arena *arena, const struct options *options, struct error *err)
{
    struct lint_result result;
    if (!check_usage(arena, options, err) || !find_problems(arena, options, &result, err))
        return OUTCOME_ERROR;
    /* A branch may delete the last of the maps that the paths select. */
    bool may_be_empty = options->diff.revisions && options->operands.count;
    if (!result.files.count && !may_be_empty) {
        error_set(err, "no map, world, tileset or template was found");
        return OUTCOME_ERROR;
    }
    if (options->json)
        print_json(result.problems);
    else
        print_text(result.problems,
                   writes_junit_to_standard_output(options) ? &standard_error : &standard_output);
    if (options->check.junit && !write_junit(arena, options, &result, err))
        return OUTCOME_ERROR;
    if (!options->json && !options->quiet)
        print_counts(arena, options, &result);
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

static OPTION_SETTER(enable_rule)
{
    int rule = parse_choice(value, rule_names(&options->arena), err);
    if (rule >= 0)
        options->lint.switches[rule] = SWITCH_ON;
    return rule >= 0;
}

static OPTION_SETTER(disable_rule)
{
    struct arena *arena = &options->arena;
    char *glob = arena_string(arena, value);
    int rule = parse_choice(take_field(&glob, ":"), rule_names(arena), err);
    if (rule < 0)
        return false;
    if (glob && !glob[0])
        return FAIL(err, "a rule, or a rule and a glob, such as outside-map:drafts/");
    if (glob)
        ARENA_APPEND(arena, options->lint.exempt_globs[rule], path_from_native(arena, glob));
    else
        options->lint.switches[rule] = SWITCH_OFF;
    return true;
}

static const struct option_group rule_options = {
    "Rules",
    (const struct option_spec[]){
        {"enable", 0, OPTION("RULE", enable_rule, "add a rule that is off by default; repeatable"),
         .list_choices = rule_names},
        {"disable", 0,
         OPTION("RULE[:GLOB]", disable_rule, "leave out a rule, or only for those files"),
         .list_choices = rule_names},
        {"project", 0,
         TEXT("FILE", scene.project_classes.project, "check the classes of a .tiled-project")},
        {"require-layer", 0,
         TEXTS("NAME", lint.required_layers, "every map must have this layer; repeatable")},
        {0},
    },
};

static const struct option_group finding_options = {
    "Findings",
    (const struct option_spec[]){
        {"git", 0,
         TEXT("REVISIONS", diff.revisions, "only what is new in A..B, A...B, or since A")},
        {"strict", 0, FLAG(lint.is_strict, "fail on warnings too")},
        {"json", 0, FLAG(json, "print JSON")},
        {"junit", 0, TEXT("FILE", check.junit, "write the results as JUnit XML")},
        {0},
    },
};

const struct command lint_command = {
    .name = "lint",
    .summary = "Find broken maps, doors, classes, tilesets and templates.",
    .examples = "  tmrender lint maps/\n"
                "  tmrender lint game.tiled-project --link map,place --start home\n"
                "  tmrender lint --git main...HEAD --link map,x,y --junit lint.xml\n",
    .usage = "  tmrender lint [OPTIONS] INPUT...\n"
             "  tmrender lint [OPTIONS] --git REVISIONS [PATH...]\n",
    .groups = {&finding_options, &rule_options, &door_options, &search_options, &grid_options,
               &input_options, &force_options, &general_options},
    .first_screen = {"git", "strict", "json", "junit", "enable", "disable", "project",
                     "require-layer", "link", "start", "exclude"},
    .run = run,
};
