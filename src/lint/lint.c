#include "lint/lint.h"

#include "base/pipeline.h"
#include "base/text.h"
#include "review/trees/map_pairs.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

enum { IDLE_TILESET_BYTES = 24 << 20 };

struct lint {
    const input_file_list *inputs;
    struct checker checkers[MAX_WORKERS];
};

static void keep_warning(void *context, const char *message)
{
    struct checker *checker = context;
    ARENA_APPEND(&checker->scratch, checker->warnings, arena_string(&checker->scratch, message));
}

static void check_input(void *context, struct job job)
{
    struct lint *lint = context;
    struct checker *checker = &lint->checkers[job.worker];
    struct session_options options = checker->request->session;
    options.load.keeps_details = true;
    options.load.keeps_few_attributes = true;
    options.load.keeps_broken_members = true;
    options.load.warnings = &(struct warning_sink){keep_warning, checker};
    checker->warnings = (string_list){0};
    checker->session = session_new(&options, checker->tilesets);
    checker->name_uses_by_file = dictionary_new(&checker->scratch);
    walk_input(checker, lint->inputs->items[job.index]);
    arena_free(&checker->scratch);
    session_free(checker->session);
}

static void collect(struct arena *arena, struct checker *checker, struct lint_result *result)
{
    for (size_t i = 0; i < checker->files.count; i++)
        ARENA_APPEND(arena, result->files, checker->files.items[i]);
    for (size_t i = 0; i < checker->problems.count; i++) {
        struct problem problem = checker->problems.items[i];
        if (!i || problem.place.file != checker->problems.items[i - 1].place.file)
            ARENA_APPEND(arena, result->files, problem.place.file);
        LIST_APPEND(result->problems, problem);
    }
    free(checker->problems.items);
    arena_free(&checker->scratch);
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
    LIST_SORT(*problems, compare_problems);
    size_t kept = 1;
    for (size_t i = 1; i < problems->count; i++)
        if (!repeats(&problems->items[i], &problems->items[kept - 1]))
            problems->items[kept++] = problems->items[i];
    problems->count = kept;
}

static void sort_files(string_list *files)
{
    LIST_SORT(*files, compare_texts);
    size_t kept = 0;
    for (size_t i = 0; i < files->count; i++)
        if (!kept || strcmp(files->items[i], files->items[kept - 1]) != 0)
            files->items[kept++] = files->items[i];
    files->count = kept;
}

/* `schema` may be NULL. The result has a problem for each file that has a misspelt name. */
static bool find_problems(struct arena *arena, struct lint_request request,
                          const struct schema *schema, const input_file_list *inputs,
                          struct lint_result *result, struct error *err)
{
    request.session.load.warnings = NULL;
    request.session.scene.warnings = NULL;
    struct lint lint = {.inputs = inputs};
    struct shared_cache *memo = shared_cache_new(SIZE_MAX),
                        *tilesets = shared_cache_new(IDLE_TILESET_BYTES);
    for (size_t i = 0; i < MAX_WORKERS; i++) {
        struct arena *own = arena_child(arena);
        lint.checkers[i] = (struct checker){&request,
                                            schema,
                                            memo,
                                            tilesets,
                                            .arena = own,
                                            .texts = dictionary_new(own),
                                            .path_facts = dictionary_new(own),
                                            .image_facts = dictionary_new(own),
                                            .spellings = dictionary_new(own)};
    }
    pipeline_run_far_ahead(
        &(struct pipeline){inputs->count, request.session.threads, &lint, check_input, NULL});

    *result = (struct lint_result){0};
    struct checker *first = lint.checkers;
    for (const struct checker *other = first + 1; other < first + MAX_WORKERS; other++) {
        for (size_t i = 0; i < other->maps.count; i++)
            ARENA_APPEND(first->arena, first->maps, other->maps.items[i]);
        for (size_t i = 0; i < other->name_uses.count; i++)
            ARENA_APPEND(first->arena, first->name_uses, other->name_uses.items[i]);
    }
    check_spelling(first);
    bool is_done = check_doors(first, result, err);
    shared_cache_free(tilesets);
    shared_cache_free(memo);
    for (size_t i = 0; i < MAX_WORKERS; i++)
        collect(arena, &lint.checkers[i], result);
    arena_defer(arena, free, result->problems.items);
    sort_problems(&result->problems);
    sort_files(&result->files);
    return is_done;
}

static void keep_first_of_each_misspelling(struct arena *arena, problem_list *problems)
{
    struct dictionary *names = dictionary_new(arena);
    size_t kept = 0;
    for (size_t i = 0; i < problems->count; i++) {
        struct problem problem = problems->items[i];
        if (problem.rule != RULE_MISSPELT_NAME || dictionary_add_key(names, problem.key))
            problems->items[kept++] = problem;
    }
    problems->count = kept;
}

bool lint_inputs(struct arena *arena, const struct lint_request *request,
                 const input_file_list *inputs, struct lint_result *result, struct error *err)
{
    const char *project = request->session.scene.project_classes.project;
    const struct schema *schema =
        project ? schema_read(arena, request->session.files, project, err) : NULL;
    if ((project && !schema) || !find_problems(arena, *request, schema, inputs, result, err))
        return false;
    keep_first_of_each_misspelling(arena, &result->problems);
    return true;
}

/* Two versions of a game. */
struct history {
    struct arena *arena;
    const struct tree *trees;
    input_file_list inputs[VERSION_COUNT];
    /* These take the path of each input to the one that it has in the other tree, or else to "". */
    struct dictionary *counterparts[VERSION_COUNT];
    struct lint_result results[VERSION_COUNT];
};

static void add_inputs(struct history *history, const struct map_pair *pair)
{
    for (enum version version = BEFORE; version <= AFTER; version++) {
        const char *path = pair->paths[version],
                   *other = pair->paths[version == BEFORE ? AFTER : BEFORE];
        if (!path)
            continue;
        struct input_file input = {
            .path = path, .folder = "", .may_be_foreign = pair->may_be_foreign};
        ARENA_APPEND(history->arena, history->inputs[version], input);
        dictionary_put(history->counterparts[version], path, other ? other : "");
    }
}

/* Returns the path that a file of `version` has in the other tree, or "" if it is not there. */
static const char *counterpart_of(const struct history *history, enum version version,
                                  const char *path)
{
    const char *known = dictionary_get(history->counterparts[version], path);
    if (known)
        return known;
    return file_exists(history->trees[version == BEFORE ? AFTER : BEFORE].files, path) ? path : "";
}

/* A project that git does not have serves both trees. One that only the later tree has, or that
 * cannot be read in the earlier, gives the earlier no classes. `session` gets the path in the
 * trees. */
static bool read_schemas(const struct history *history, struct session_options *session,
                         const struct schema *schemas[VERSION_COUNT], struct error *err)
{
    struct arena *arena = history->arena;
    const struct tree *trees = history->trees;
    const char *project = session->scene.project_classes.project;
    if (!project)
        return true;
    const char *path = tree_path_of(arena, &trees[AFTER], project);
    if (path && file_exists(trees[AFTER].files, path)) {
        session->scene.project_classes.project = path;
        schemas[BEFORE] = schema_read(arena, trees[BEFORE].files, path, err);
        schemas[AFTER] = schema_read(arena, trees[AFTER].files, path, err);
    } else {
        schemas[AFTER] = schema_read(arena, session->files, project, err);
        schemas[BEFORE] = schemas[AFTER];
    }
    return schemas[AFTER];
}

static bool check_both_trees(struct history *history, struct lint_request request,
                             struct error *err)
{
    struct arena *arena = history->arena;
    const struct tree *trees = history->trees;
    const struct schema *schemas[VERSION_COUNT] = {0};
    if (!read_schemas(history, &request.session, schemas, err))
        return false;
    const char *start =
        request.doors.start ? tree_path_of(arena, &trees[AFTER], request.doors.start) : NULL;
    if (start && file_exists(trees[AFTER].files, start))
        request.doors.start = start;
    request.session.files = trees[AFTER].files;
    if (!find_problems(arena, request, schemas[AFTER], &history->inputs[AFTER],
                       &history->results[AFTER], err))
        return false;
    if (!history->results[AFTER].problems.count)
        return true;
    /* The earlier game need not have had any doors, nor the same start. */
    start = history->results[AFTER].start;
    start = start ? counterpart_of(history, AFTER, start) : "";
    request.doors.start = start[0] ? start : NULL;
    request.is_whole_game = false;
    request.session.files = trees[BEFORE].files;
    return find_problems(arena, request, schemas[BEFORE], &history->inputs[BEFORE],
                         &history->results[BEFORE], err);
}

/* A problem is the same if it has the same rule and key, in the same file. Among several of those,
 * the ones that have changed least are paired first, so that the right one is left as new. */
static candidate_list list_candidates(const struct history *history, enum version version)
{
    struct arena *arena = history->arena;
    const problem_list *problems = &history->results[version].problems;
    candidate_list candidates = {0};
    for (size_t i = 0; i < problems->count; i++) {
        const struct problem *problem = &problems->items[i];
        const char *file = problem->place.file, *other = counterpart_of(history, version, file);
        /* Renames are known only of inputs. Other files that one tree lacks all count as one. */
        if (!other[0] && !dictionary_get(history->counterparts[version], file))
            file = "";
        else if (other[0] && version == BEFORE)
            file = other;
        const char *key = arena_format(arena, "%d %zu %s %s", (int)problem->rule, strlen(file),
                                       file, problem->key);
        struct candidate candidate = {
            .thing = problem,
            .keys = {arena_format(arena, "%s %s", key, problem->message),
                     arena_format(arena, "%s %" PRId64 " %" PRId64, key, problem->place.layer_id,
                                  problem->place.object_id),
                     key}};
        ARENA_APPEND(arena, candidates, candidate);
    }
    return candidates;
}

/* A problem that has spread to more cells or uses counts as new. */
static problem_list list_new_problems(const struct history *history)
{
    candidate_list candidates[] = {list_candidates(history, BEFORE),
                                   list_candidates(history, AFTER)};
    pair_list pairs = pair_up(history->arena, candidates);
    problem_list problems = {0};
    for (size_t i = 0; i < pairs.count; i++) {
        const struct problem *before = pair_thing(&pairs.items[i], BEFORE);
        const struct problem *after = pair_thing(&pairs.items[i], AFTER);
        if (after && (!before || after->count > before->count))
            ARENA_APPEND(history->arena, problems, *after);
    }
    return problems;
}

bool lint_trees(struct arena *arena, const struct lint_request *request,
                const struct tree trees[VERSION_COUNT], struct input_request search,
                struct lint_result *result, struct error *err)
{
    map_pair_list pairs;
    if (!map_pairs_find(arena, trees, search, request->session.load.warnings, &pairs, err))
        return false;
    struct history history = {arena, trees,
                              .counterparts = {dictionary_new(arena), dictionary_new(arena)}};
    for (size_t i = 0; i < pairs.count; i++)
        add_inputs(&history, &pairs.items[i]);
    if (!check_both_trees(&history, *request, err))
        return false;
    problem_list new_problems = list_new_problems(&history);
    keep_first_of_each_misspelling(arena, &new_problems);
    *result = history.results[AFTER];
    keep_first_of_each_misspelling(arena, &result->problems);
    result->old_count = result->problems.count - new_problems.count;
    result->problems = new_problems;
    return true;
}
