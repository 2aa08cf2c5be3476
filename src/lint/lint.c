#include "base/pipeline.h"
#include "base/text.h"
#include "files/locate.h"
#include "files/references.h"
#include "lint/checker.h"
#include "load/file_kind.h"
#include "load/tree/parse.h"

#include <stdlib.h>
#include <string.h>

enum { IDLE_TILESET_BYTES = 64 << 20 };

const char *const rule_names[] = {"unreadable",
                                  "missing-file",
                                  "missing-tile",
                                  "atlas-resized",
                                  "dangling-object",
                                  "missing-property-file",
                                  "unportable-path",
                                  "unused-tileset",
                                  "outside-map",
                                  "malformed",
                                  NULL};

struct lint {
    const struct input_files *inputs;
    struct session_options options;
    unsigned disabled;
    struct shared_cache *tilesets, *memo;
    struct checker checkers[MAX_SLOTS];
    struct arena *arena;
    struct lint_result result;
};

static void check_tileset_file(struct checker *checker, const char *path)
{
    if (!take_file(checker, path))
        return;
    struct error cause;
    const struct tileset *tileset = loader_read_tileset(checker->loader, path, &cause);
    if (tileset)
        check_tileset(checker, tileset);
    else
        add_unreadable(checker, path, cause.message);
}

/* A member that is not there is the fault of the entry that names it. */
static void check_member(struct checker *checker, const char *named)
{
    const char *path = file_locate_readable(&checker->scratch, checker->options->files, named);
    if (!path || !take_file(checker, path))
        return;
    struct error cause;
    const struct map *map = loader_read_map(checker->loader, named, &cause);
    if (map)
        check_map(checker, map);
    else
        add_unreadable(checker, path, cause.message);
}

static void check_world(struct checker *checker, const struct world *world)
{
    check_property_files(checker, world->details);
    for (size_t i = 0; i < world->details->parts.count; i++)
        check_reference(checker, &world->details->parts.items[i], "fileName", "map");
    for (size_t i = 0; i < world->map_count; i++)
        check_member(checker, world->maps[i].map->path);
}

/* `world` is the loader's reading of the file, or NULL if that failed with `cause`. */
static void check_map_or_world(struct checker *checker, const char *path, const struct world *world,
                               const struct error *cause)
{
    if (!take_file(checker, path))
        return;
    if (!world)
        add_unreadable(checker, path, cause->message);
    else if (world->details)
        check_world(checker, world);
    else if (world->maps[0].map->details)
        check_map(checker, world->maps[0].map);
}

/* Returns false if the file is neither a tileset nor a template. */
static bool check_shared_file(struct checker *checker, const char *path, bool may_be_foreign)
{
    const struct file_source *files = checker->options->files;
    /* TypeScript's files end in .tsx too. */
    if (may_be_foreign && !file_looks_like_document(files, path) &&
        !file_is_placeholder(files, path))
        return false;
    const char *kind = tiled_file_kind(files, path);
    bool is_tileset = kind && !strcmp(kind, "tileset");
    bool is_template = kind && !strcmp(kind, "template");
    if (is_tileset)
        check_tileset_file(checker, path);
    else if (is_template)
        check_template_file(checker, path);
    return is_tileset || is_template;
}

/* Most such files that are Tiled's are maps, so that is tried first, and they are parsed once. */
static void check_possibly_foreign(struct checker *checker, const char *path)
{
    struct error cause;
    const struct world *world = loader_read_input(checker->loader, path, &cause);
    if (loader_input_is_map(checker->loader)) {
        check_map_or_world(checker, path, world, &cause);
        return;
    }
    if (check_shared_file(checker, path, true))
        return;
    if (!world && !has_tiled_extension(path) &&
        file_may_be_broken_map(checker->options->files, path))
        add_failure(checker, RULE_MALFORMED, path, cause.message);
}

static void check_input(struct checker *checker, struct input_file input)
{
    const char *path = file_tidy_path(&checker->scratch, checker->options->files, input.path);
    if (input.failure) {
        add_unreadable(checker, input.path, input.failure);
    } else if (input.may_be_foreign) {
        check_possibly_foreign(checker, path);
    } else if (!check_shared_file(checker, path, false)) {
        struct error cause;
        const struct world *world = loader_read_input(checker->loader, path, &cause);
        check_map_or_world(checker, path, world, &cause);
    }
}

static void check_job(void *context, struct job job)
{
    struct lint *lint = context;
    struct checker *checker = &lint->checkers[job.slot];
    struct load_options load = lint->options.load;
    load.keeps_details = true;
    load.keeps_broken_members = true;
    *checker = (struct checker){.options = &lint->options,
                                .disabled = lint->disabled,
                                .memo = lint->memo,
                                .loader = loader_new(lint->options.files, &load, lint->tilesets)};
    check_input(checker, lint->inputs->list.items[job.index]);
    arena_free(&checker->scratch);
    loader_free(checker->loader);
}

static bool collect_job(void *context, struct job job)
{
    struct lint *lint = context;
    struct checker *checker = &lint->checkers[job.slot];
    struct arena *arena = lint->arena;
    for (size_t i = 0; i < checker->found.files.count; i++)
        ARENA_APPEND(arena, lint->result.files, arena_string(arena, checker->found.files.items[i]));
    for (size_t i = 0; i < checker->found.problems.count; i++) {
        struct problem problem = checker->found.problems.items[i];
        problem.file = arena_string(arena, problem.file);
        problem.message = arena_string(arena, problem.message);
        ARENA_APPEND(arena, lint->result.problems, problem);
        ARENA_APPEND(arena, lint->result.files, problem.file);
    }
    arena_free(&checker->arena);
    return true;
}

static int compare_problems(const void *left, const void *right)
{
    const struct problem *a = left, *b = right;
    int order = strcmp(a->file, b->file);
    if (!order)
        order = COMPARE(a->line, b->line);
    if (!order)
        order = COMPARE(a->rule, b->rule);
    return order ? order : strcmp(a->message, b->message);
}

/* Sorts the items and drops repeats. Returns how many are left. */
static size_t sort_distinct(void *items, size_t count, size_t size,
                            int (*compare)(const void *, const void *))
{
    if (!count)
        return 0;
    qsort(items, count, size, compare);
    unsigned char *bytes = items;
    size_t kept = 1;
    for (size_t i = 1; i < count; i++) {
        if (!compare(bytes + (kept - 1) * size, bytes + i * size))
            continue;
        memmove(bytes + kept * size, bytes + i * size, size);
        kept++;
    }
    return kept;
}

/* A malformed file that another names is known to be Tiled's, and has an error that says the same.
 * That sorts just before the warning. */
static bool repeats_error(const struct problem *problem, const struct problem *before)
{
    return problem->rule == RULE_MALFORMED && !strcmp(problem->file, before->file) &&
           !strcmp(problem->message, before->message);
}

static void drop_repeated_warnings(problem_list *problems)
{
    size_t kept = 0;
    for (size_t i = 0; i < problems->count; i++) {
        struct problem problem = problems->items[i];
        if (!kept || !repeats_error(&problem, &problems->items[kept - 1]))
            problems->items[kept++] = problem;
    }
    problems->count = kept;
}

struct lint_result lint_inputs(struct arena *arena, const struct input_files *inputs,
                               const struct session_options *options, unsigned disabled)
{
    struct lint lint = {.inputs = inputs,
                        .options = *options,
                        .disabled = disabled,
                        .tilesets = shared_cache_new(IDLE_TILESET_BYTES),
                        .memo = shared_cache_new(SIZE_MAX),
                        .arena = arena};
    lint.options.load.warnings = NULL;
    lint.options.scene.warnings = NULL;
    pipeline_run(
        &(struct pipeline){inputs->list.count, options->threads, &lint, check_job, collect_job});
    shared_cache_free(lint.tilesets);
    shared_cache_free(lint.memo);
    problem_list *problems = &lint.result.problems;
    string_list *files = &lint.result.files;
    problems->count =
        sort_distinct(problems->items, problems->count, sizeof *problems->items, compare_problems);
    drop_repeated_warnings(problems);
    files->count =
        sort_distinct((void *)files->items, files->count, sizeof *files->items, compare_texts);
    return lint.result;
}
