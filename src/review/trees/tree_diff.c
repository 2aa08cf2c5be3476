#include "review/trees/tree_diff.h"

#include "base/pipeline.h"
#include "files/path.h"
#include "platform/threads.h"
#include "review/trees/map_verdict.h"

#include <stdlib.h>

enum {
    /* Maps hold the images of both trees at once, so this keeps more than a batch does. */
    IDLE_CACHE_BYTES = 64 * 1024 * 1024,
    ATLAS_CHANGES_BYTES = 8 * 1024 * 1024,
    /* Git is asked for a map so many pairs early, or it and the threads would take turns to wait.
     */
    PREFETCH_DISTANCE = 12,
};

enum screening { MAY_HAVE_CHANGED, UNCHANGED, NOT_A_MAP };

struct run {
    const struct tree_diff *diff;
    struct verdict_context context;
    struct selector_audit *audit;
    struct mutex audit_lock;
    map_pair_list pairs;
    enum screening *screenings; /* There is one for each pair. */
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
    struct session_options *settled = run->context.comparison.options;
    struct session_options options = run->diff->session;
    if (!embed_sprites(arena, &options, err))
        return false;
    options.named_files = (string_list){0};
    options.load.keeps_details = true;
    options.load.base_folder = NULL;
    for (enum version version = BEFORE; version <= AFTER; version++) {
        settled[version] = options;
        settled[version].files = run->diff->trees[version].files;
    }
    if (!options.scene.allow_missing) {
        settled[BEFORE].load.warnings = NULL;
        settled[BEFORE].scene.warnings = NULL;
    }
    return true;
}

/* Reads a map without its cells, which is enough to learn which files it names. */
static struct session *load_outline(const struct tree_comparison *comparison, enum version version,
                                    const char *path)
{
    struct session_options options = comparison->options[version];
    options.load.skips_cells = true;
    options.load.keeps_details = false;
    options.load.warnings = NULL;
    struct session *session = session_new(&options, comparison->cache);
    struct error ignored;
    session_load(session, path, &ignored);
    return session;
}

static bool names_changed_file(const struct tree_comparison *comparison,
                               const struct session *session)
{
    size_t count;
    const char *const *paths = loader_known_files(session->loader, &count);
    for (size_t i = 0; i < count; i++)
        if (file_differs(comparison->changes, paths[i]))
            return true;
    return false;
}

/* The earlier version of an unedited map may name other files than the later one only if a pattern
 * finds them, or if a missing file had a substitute. */
static bool may_have_named_others(const struct session *later)
{
    size_t count;
    const char *const *paths = loader_known_files(later->loader, &count);
    for (size_t i = 0; i < count; i++)
        if (!file_exists(later->files, paths[i]))
            return true;
    return loader_pattern_folder(later->loader);
}

static bool is_read_whole(const struct world *world)
{
    for (size_t i = 0; world && i < world->map_count; i++) {
        const struct map *map = world->maps[i].map;
        for (size_t j = 0; j < map->tilesets.count; j++)
            if (map->tilesets.entries[j].tileset->failure)
                return false;
        for (const struct layer *layer = map->layers; layer; layer = layer->next)
            for (size_t j = 0; j < layer->object_count; j++)
                if (layer->objects[j].failure)
                    return false;
    }
    return world;
}

/* A map, tileset or template whose content cannot be had may name any file. One in a submodule that
 * is not set up is taken to name only that submodule's. */
static bool names_unavailable_file(const struct session *session)
{
    if (is_read_whole(session->world))
        return false;
    size_t count;
    const char *const *paths = loader_known_files(session->loader, &count);
    for (size_t i = 0; i < count; i++)
        if (may_be_tiled_file(paths[i]) && file_exists(session->files, paths[i]) &&
            file_is_unavailable(session->files, paths[i]))
            return true;
    return false;
}

static enum screening screen_outline(const struct tree_comparison *comparison,
                                     const struct map_pair *pair, const struct session *later)
{
    if (pair->may_be_foreign && !loader_input_is_map(later->loader))
        return NOT_A_MAP;
    if (names_changed_file(comparison, later) || names_unavailable_file(later))
        return MAY_HAVE_CHANGED;
    if (!may_have_named_others(later))
        return UNCHANGED;
    struct session *earlier = load_outline(comparison, BEFORE, pair->paths[BEFORE]);
    bool has_lost_file = names_changed_file(comparison, earlier);
    session_free(earlier);
    return has_lost_file ? MAY_HAVE_CHANGED : UNCHANGED;
}

static bool is_unedited(const struct tree_comparison *comparison, const struct map_pair *pair)
{
    bool is_in_place = pair->paths[BEFORE] && pair->paths[AFTER] && !pair->is_renamed;
    return is_in_place && !file_differs(comparison->changes, pair->paths[AFTER]);
}

static void screen_pair(void *context, struct job job)
{
    struct run *run = context;
    const struct tree_comparison *comparison = &run->context.comparison;
    const struct map_pair *pair = &run->pairs.items[job.index];
    const struct tree *later = &comparison->trees[AFTER];
    bool has_more = job.index + PREFETCH_DISTANCE < run->pairs.count;
    if (later->id && has_more && is_unedited(comparison, pair + PREFETCH_DISTANCE))
        git_files_prefetch(later->files, pair[PREFETCH_DISTANCE].paths[AFTER]);
    if (!is_unedited(comparison, pair))
        return;
    struct session *session = load_outline(comparison, AFTER, pair->paths[AFTER]);
    run->screenings[job.index] = screen_outline(comparison, pair, session);
    if (run->screenings[job.index] == UNCHANGED && session->world) {
        mutex_lock(&run->audit_lock);
        selector_audit_add(run->audit, session->world);
        mutex_unlock(&run->audit_lock);
    }
    session_free(session);
}

/* Takes out the pairs that cannot have changed, without reading cells or decoding any image. */
static void screen_pairs(struct arena *arena, struct run *run)
{
    map_pair_list *pairs = &run->pairs;
    run->screenings = arena_allocate(arena, pairs->count, sizeof *run->screenings);
    pipeline_run(
        &(struct pipeline){pairs->count, run->diff->session.threads, run, screen_pair, NULL});
    size_t kept = 0;
    for (size_t i = 0; i < pairs->count; i++) {
        if (run->screenings[i] == MAY_HAVE_CHANGED)
            pairs->items[kept++] = pairs->items[i];
        run->unchanged_count += run->screenings[i] == UNCHANGED;
    }
    pairs->count = kept;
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

/* A comparison takes memory for each thread that may draw for it, so the pairs that are compared
 * at once share out the threads. */
static bool judge_pairs(struct run *run)
{
    int threads = run->diff->session.threads;
    int at_once = (int)clamp64((int64_t)run->pairs.count, 1, threads);
    run->context.comparison.settings.encoding.threads = (int)min64(threads, MAX_WORKERS / at_once);
    return pipeline_run(
        &(struct pipeline){run->pairs.count, at_once, run, judge_pair, take_verdict});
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
        warn(warnings, "there are no maps to compare");
    screen_pairs(arena, run);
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
    run->audit_lock = (struct mutex)MUTEX_INITIALIZER;
    run->audit = selector_audit_new(&arena, &diff->session.scene.selection);
    run->context = (struct verdict_context){
        .comparison = {.trees = diff->trees,
                       .settings = diff->settings,
                       .cache = shared_cache_new(IDLE_CACHE_BYTES),
                       .changes = file_changes_new(&arena, diff->trees)},
        .atlas_changes = shared_cache_new(ATLAS_CHANGES_BYTES),
        .report = diff->report,
    };
    bool succeeded = compare_trees(&arena, run, err);
    *unchanged_count = run->unchanged_count;
    for (size_t i = 0; i < MAX_SLOTS; i++)
        map_verdict_clear(&run->slots[i]);
    shared_cache_free(run->context.comparison.cache);
    shared_cache_free(run->context.atlas_changes);
    arena_free(&arena);
    return succeeded;
}
