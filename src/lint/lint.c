#include "lint/lint.h"

#include "base/pipeline.h"
#include "base/text.h"
#include "lint/rules.h"
#include "lint/walk.h"

#include <stdlib.h>
#include <string.h>

enum { IDLE_TILESET_BYTES = 64 << 20 };

struct lint {
    const struct input_files *inputs;
    struct session_options options;
    struct shared_cache *tilesets;
    struct checker checkers[MAX_WORKERS];
};

static void check_input(void *context, struct job job)
{
    struct lint *lint = context;
    struct checker *checker = &lint->checkers[job.worker];
    struct load_options load = lint->options.load;
    load.keeps_details = true;
    load.keeps_broken_members = true;
    checker->loader = loader_new(lint->options.files, &load, lint->tilesets);
    walk_input(checker, lint->inputs->list.items[job.index]);
    arena_free(&checker->scratch);
    loader_free(checker->loader);
}

static void start_checker(struct checker *checker, const struct checker *common)
{
    *checker = *common;
    checker->path_facts = dictionary_new(&checker->arena);
    checker->image_facts = dictionary_new(&checker->arena);
}

static void free_arena(void *arena)
{
    arena_free(arena);
}

/* The checker's memory passes to `arena`. */
static void collect(struct arena *arena, struct checker *checker, struct lint_result *result)
{
    for (size_t i = 0; i < checker->files.count; i++)
        ARENA_APPEND(arena, result->files, checker->files.items[i]);
    for (size_t i = 0; i < checker->problems.count; i++) {
        ARENA_APPEND(arena, result->problems, checker->problems.items[i]);
        ARENA_APPEND(arena, result->files, checker->problems.items[i].place.file);
    }
    arena_defer(arena, free_arena, arena_copy(arena, &checker->arena, 1, sizeof checker->arena));
}

static int compare_problems(const void *left, const void *right)
{
    const struct problem *a = left, *b = right;
    int order = strcmp(a->place.file, b->place.file);
    if (!order)
        order = COMPARE(a->place.line, b->place.line);
    if (!order)
        order = COMPARE(a->rule, b->rule);
    return order ? order : strcmp(a->message, b->message);
}

/* Besides plain repeats, this takes the warning for a malformed file that another file names. That
 * one is known to be Tiled's, so it also has an error with the same words, which sorts first. */
static bool repeats(const struct problem *problem, const struct problem *before)
{
    return problem->place.line == before->place.line &&
           !strcmp(problem->place.file, before->place.file) &&
           !strcmp(problem->message, before->message);
}

static void sort_problems(problem_list *problems)
{
    if (!problems->count)
        return;
    qsort(problems->items, problems->count, sizeof *problems->items, compare_problems);
    size_t kept = 1;
    for (size_t i = 1; i < problems->count; i++)
        if (!repeats(&problems->items[i], &problems->items[kept - 1]))
            problems->items[kept++] = problems->items[i];
    problems->count = kept;
}

static void sort_files(string_list *files)
{
    string_list_sort(files);
    size_t kept = 0;
    for (size_t i = 0; i < files->count; i++)
        if (!kept || strcmp(files->items[i], files->items[kept - 1]) != 0)
            files->items[kept++] = files->items[i];
    files->count = kept;
}

struct lint_result lint_inputs(struct arena *arena, const struct input_files *inputs,
                               const struct session_options *options, unsigned disabled)
{
    struct lint lint = {
        .inputs = inputs, .options = *options, .tilesets = shared_cache_new(IDLE_TILESET_BYTES)};
    lint.options.load.warnings = NULL;
    lint.options.scene.warnings = NULL;
    struct checker common = {
        .options = &lint.options, .enabled = ~disabled, .memo = shared_cache_new(SIZE_MAX)};
    for (size_t i = 0; i < MAX_WORKERS; i++)
        start_checker(&lint.checkers[i], &common);
    pipeline_run_far_ahead(
        &(struct pipeline){inputs->list.count, options->threads, &lint, check_input, NULL});
    shared_cache_free(lint.tilesets);
    shared_cache_free(common.memo);
    struct lint_result result = {0};
    for (size_t i = 0; i < MAX_WORKERS; i++)
        collect(arena, &lint.checkers[i], &result);
    sort_problems(&result.problems);
    sort_files(&result.files);
    return result;
}
