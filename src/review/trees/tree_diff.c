#include "review/trees/tree_diff.h"

#include "base/pipeline.h"
#include "review/trees/map_verdict.h"
#include "review/trees/suspects.h"

#include <stdlib.h>

enum {
    /* Maps hold the images of both trees at once, so this keeps more than a batch does. */
    IDLE_CACHE_BYTES = 64 * 1024 * 1024,
    ATLAS_CHANGES_BYTES = 8 * 1024 * 1024,
};

struct run {
    const struct tree_diff *diff;
    struct session_options options[VERSION_COUNT];
    struct diff_settings settings;
    struct verdict_context context;
    struct selector_audit *audit;
    map_pair_list pairs;
    struct map_verdict slots[MAX_SLOTS];
    size_t unchanged_count;
    struct error *err;
};

/* Added sprites belong to neither tree, so they are read here and handed on as bytes. */
static bool embed_sprites(struct arena *arena, struct session_options *options, struct error *err)
{
    size_t count = options->scene.sprites.count;
    if (!count)
        return true;
    struct added_sprite *sprites =
        arena_copy(arena, options->scene.sprites.items, count, sizeof *sprites);
    options->scene.sprites.items = sprites;
    for (size_t i = 0; i < count; i++) {
        struct bytes file = {0};
        bool is_read = file_read_whole(options->files, sprites[i].image.path, &file, err);
        arena_defer(arena, free, file.items);
        if (!is_read)
            return FAIL_IN(err, "image");
        sprites[i].image.data = file.items;
        sprites[i].image.size = file.count;
    }
    return true;
}

/* Warnings about the earlier tree are dropped, since nobody can mend it, unless they are all that
 * tells of its missing art. */
static bool settle_options(struct arena *arena, struct run *run, struct error *err)
{
    struct session_options options = run->diff->session;
    if (!embed_sprites(arena, &options, err))
        return false;
    options.named_files = (string_list){0};
    options.load.keeps_details = true;
    options.load.base_folder = NULL;
    for (enum version version = BEFORE; version <= AFTER; version++) {
        run->options[version] = options;
        run->options[version].files = run->diff->trees[version].files;
    }
    if (!options.scene.allow_missing) {
        run->options[BEFORE].load.warnings = NULL;
        run->options[BEFORE].scene.warnings = NULL;
    }
    return true;
}

static void judge_pair(void *context, struct job job)
{
    struct run *run = context;
    map_verdict_reach(&run->slots[job.slot], &run->context, &run->pairs.items[job.index]);
}

static bool take_verdict(void *context, struct job job)
{
    struct run *run = context;
    struct map_verdict *verdict = &run->slots[job.slot];
    if (verdict->outcome == MAP_NOT_REPORTED)
        return FAIL(run->err, "%s", verdict->failure.message);
    for (enum version version = BEFORE; version <= AFTER; version++)
        if (operand_world(&verdict->operands[version]))
            selector_audit_add(run->audit, operand_world(&verdict->operands[version]));
    if (verdict->outcome == MAP_HAS_ENTRY)
        run->diff->take(run->diff->context, &verdict->entry);
    run->unchanged_count += verdict->outcome == MAP_UNCHANGED;
    map_verdict_clear(verdict);
    progress_note(run->diff->progress, (double)(job.index + 1) / (double)run->pairs.count);
    return true;
}

/* A band of rows has a strip for each thread that may draw it, so pairs share out the threads. */
static bool judge_pairs(struct run *run)
{
    int threads = run->diff->session.threads;
    int at_once = (int)clamp64((int64_t)run->pairs.count, 1, threads);
    run->settings = run->diff->settings;
    run->settings.encoding.threads = (int)min64(threads, MAX_WORKERS / at_once);
    return pipeline_run(
        &(struct pipeline){run->pairs.count, at_once, run, judge_pair, take_verdict});
}

/* Paths that select nothing are probably mistyped, and must not pass for an unchanged game. */
static bool accept_no_maps(struct arena *arena, const struct tree_diff *diff, struct error *err)
{
    const struct path_set *selection = diff->trees[AFTER].selection;
    if (selection && path_set_named(arena, selection).count)
        return FAIL(err, "the paths select no map or world on either side");
    warn(diff->session.scene.warnings, "there are no maps to compare");
    return true;
}

static bool compare_trees(struct arena *arena, struct run *run, struct error *err)
{
    const struct tree_diff *diff = run->diff;
    const struct warning_sink *warnings = diff->session.scene.warnings;
    if (!settle_options(arena, run, err))
        return false;
    if (!map_pairs_find(arena, diff->trees, diff->search, warnings, &run->pairs, err))
        return false;
    if (!run->pairs.count)
        return accept_no_maps(arena, diff, err);
    struct suspect_search search = {diff->trees, run->options, run->context.cache,
                                    run->context.changes, run->audit};
    run->unchanged_count = keep_suspects(&search, &run->pairs);
    if (!judge_pairs(run))
        return false;
    selector_audit_report(run->audit, warnings);
    return true;
}

bool tree_diff_run(const struct tree_diff *diff, size_t *unchanged_count, struct error *err)
{
    struct arena arena = {0};
    struct run *run = ARENA_NEW(&arena, struct run);
    run->diff = diff;
    run->err = err;
    run->audit = selector_audit_new(&arena, &diff->session.scene.selection);
    run->context = (struct verdict_context){
        .trees = diff->trees,
        .options = run->options,
        .settings = &run->settings,
        .cache = shared_cache_new(IDLE_CACHE_BYTES),
        .atlas_changes = shared_cache_new(ATLAS_CHANGES_BYTES),
        .changes = file_changes_new(&arena, diff->trees),
        .report = diff->report,
    };
    bool succeeded = compare_trees(&arena, run, err);
    *unchanged_count = run->unchanged_count;
    for (size_t i = 0; i < MAX_SLOTS; i++)
        map_verdict_clear(&run->slots[i]);
    shared_cache_free(run->context.cache);
    shared_cache_free(run->context.atlas_changes);
    arena_free(&arena);
    return succeeded;
}
