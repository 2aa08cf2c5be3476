#include "review/trees/tree_diff.h"

#include "base/pipeline.h"
#include "base/text.h"
#include "files/path.h"
#include "load/file_kind.h"
#include "platform/threads.h"
#include "review/report/delta.h"
#include "review/trees/map_pairs.h"

#include <stdlib.h>
#include <string.h>

enum {
    CACHE_BYTES = 28 * 1024 * 1024,
    ATLAS_CHANGES_BYTES = 8 * 1024 * 1024,
    /* Git is asked for a map so many pairs early, or it and the threads would take turns to wait.
     */
    PREFETCH_DISTANCE = 12,
};

enum screening { MAY_HAVE_CHANGED, UNCHANGED, NOT_A_MAP };

enum map_outcome {
    MAP_IS_FOREIGN, /* The file is another program's. */
    MAP_UNCHANGED,
    MAP_HAS_ENTRY,
    MAP_NOT_REPORTED, /* Its entry could not be written, and `failure` says why. */
};

/* What became of one map or world. */
struct verdict {
    const struct tree_comparison *comparison;
    const struct map_pair *pair;
    const char *failures[VERSION_COUNT]; /* A sound or absent version has NULL. */
    bool is_edited;                      /* The map's own file differs. */
    enum map_outcome outcome;
    struct error failure;
    struct change_sites sites;
    struct report_entry entry; /* It points into what follows. */
    struct arena arena;
    struct operand operands[VERSION_COUNT];
    struct pixel_changes pixels;
    struct map_changes changes;
    struct delta *delta;
    cluster_list clusters;
};

struct run {
    const struct tree_diff *diff;
    struct tree_comparison comparison;
    struct shared_cache *atlas_changes;
    struct selector_audit *audit;
    struct mutex audit_lock;
    map_pair_list pairs;
    enum screening *screenings; /* There is one for each pair. */
    struct verdict slots[MAX_SLOTS];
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
    struct session_options *settled = run->comparison.options;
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

/* Screening out the maps that cannot have changed */

/* Reads a map without its cells, which is enough to learn which files it names. */
static struct session *load_outline(const struct tree_comparison *comparison, enum version version,
                                    const char *path)
{
    struct session_options options = comparison->options[version];
    options.load.skips_cells = true;
    options.load.keeps_details = false;
    options.load.warnings = NULL;
    struct session *session = session_new(&options, comparison->cache);
    session_load(session, path, IGNORE_ERROR);
    return session;
}

static bool names_changed_file(const struct tree_comparison *comparison,
                               const struct session *session)
{
    string_list paths = loader_known_files(session->loader);
    for (size_t i = 0; i < paths.count; i++)
        if (file_differs(comparison->changes, paths.items[i]))
            return true;
    return false;
}

/* The earlier version of an unedited map may name other files than the later one only if a pattern
 * finds them, or if a missing file had a substitute. */
static bool may_have_named_others(const struct session *later)
{
    string_list paths = loader_known_files(later->loader);
    for (size_t i = 0; i < paths.count; i++)
        if (!file_exists(later->files, paths.items[i]))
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
    string_list paths = loader_known_files(session->loader);
    for (size_t i = 0; i < paths.count; i++)
        if (may_be_tiled_file(paths.items[i]) && file_exists(session->files, paths.items[i]) &&
            file_is_unavailable(session->files, paths.items[i]))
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

/* A warning tells of those that match in no map, so all must then be read. */
static bool has_selectors(const struct selection *selection)
{
    struct wanted_names wanted = selection_wants(selection);
    return selection->show_layers.count || selection->hide_layers.count ||
           selection->opacities.count || wanted.objects || wanted.classes;
}

static void screen_pair(void *context, struct job job)
{
    struct run *run = context;
    const struct tree_comparison *comparison = &run->comparison;
    const struct map_pair *pair = &run->pairs.items[job.index];
    const struct tree *later = &comparison->trees[AFTER];
    bool has_more = job.index + PREFETCH_DISTANCE < run->pairs.count;
    if (later->id && has_more && is_unedited(comparison, pair + PREFETCH_DISTANCE))
        git_files_prefetch(later->files, pair[PREFETCH_DISTANCE].paths[AFTER]);
    if (!is_unedited(comparison, pair))
        return;
    if (!pair->may_be_foreign && !has_selectors(&run->diff->session.scene.selection) &&
        file_is_surely_unaffected(comparison->changes, pair->paths[AFTER])) {
        run->screenings[job.index] = UNCHANGED;
        return;
    }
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

/* Judging the maps that may have changed */

static void note_failure(struct verdict *verdict, enum version version, const struct error *cause)
{
    verdict->failures[version] = arena_string(&verdict->arena, cause->message);
}

static void load(struct verdict *verdict, enum version version)
{
    const char *path = verdict->pair->paths[version];
    if (!path)
        return;
    struct error cause;
    struct session *session =
        session_new(&verdict->comparison->options[version], verdict->comparison->cache);
    if (!operand_load_map(&verdict->operands[version], session, path, &cause))
        note_failure(verdict, version, &cause);
}

static bool may_be_map(const struct verdict *verdict, enum version version)
{
    const struct operand *operand = &verdict->operands[version];
    if (!operand->session)
        return false;
    if (!verdict->pair->may_be_foreign || loader_input_is_map(operand->session->loader))
        return true;
    return file_is_unavailable(operand->session->files, operand->path);
}

static void prepare(struct verdict *verdict, enum version version)
{
    struct operand *operand = &verdict->operands[version];
    struct error cause;
    if (!verdict->failures[version] &&
        !operand_prepare(operand, operand, &verdict->comparison->settings, &cause))
        note_failure(verdict, version, &cause);
}

/* A version that cannot be drawn is compared as one that is absent. */
static void drop_if_broken(struct verdict *verdict, enum version version)
{
    struct operand *operand = &verdict->operands[version];
    if (!verdict->failures[version])
        return;
    operand_free(operand);
    operand->playback = playback_of_still(row_source_of_nothing());
}

/* A map whose earlier files cannot be had is not known to have been broken. */
static bool is_earlier_version_lost(const struct verdict *verdict)
{
    const struct file_source *files = verdict->comparison->trees[BEFORE].files;
    const string_list *causes = &verdict->entry.causes;
    if (!verdict->failures[BEFORE])
        return false;
    if (verdict->is_edited && file_is_unavailable(files, verdict->pair->paths[BEFORE]))
        return true;
    for (size_t i = 0; i < causes->count; i++)
        if (file_is_unavailable(files, causes->items[i]))
            return true;
    return false;
}

static void classify(struct verdict *verdict, struct report_entry *entry)
{
    const char *const *failures = verdict->failures;
    if (failures[AFTER]) {
        entry->kind = ENTRY_BROKEN;
        entry->message = failures[AFTER];
        entry->was_broken = failures[BEFORE] && !is_earlier_version_lost(verdict);
    } else if (!verdict->pair->paths[AFTER]) {
        entry->kind = ENTRY_REMOVED;
    } else if (!verdict->pair->paths[BEFORE]) {
        entry->kind = ENTRY_ADDED;
    } else if (is_earlier_version_lost(verdict)) {
        entry->kind = ENTRY_BROKEN;
        entry->message =
            arena_format(&verdict->arena, "in the earlier version, %s", failures[BEFORE]);
    } else if (failures[BEFORE]) {
        entry->kind = ENTRY_MENDED;
        entry->message = failures[BEFORE];
    } else {
        entry->kind = entry->old_path ? ENTRY_RENAMED : ENTRY_CHANGED;
    }
}

/* A map that has moved to another folder may name other files with the same relative paths. */
static bool has_same_sources(struct verdict *verdict)
{
    const struct report_entry *entry = &verdict->entry;
    if (verdict->is_edited || entry->causes.count)
        return false;
    return !entry->old_path || !strcmp(path_folder(&verdict->arena, entry->old_path),
                                       path_folder(&verdict->arena, entry->path));
}

/* Both versions are drawn only if there are two and they may differ. */
static bool compare(const struct run *run, struct verdict *verdict, struct error *err)
{
    const struct diff_settings *settings = &verdict->comparison->settings;
    struct comparison comparison = operands_comparison(verdict->operands, settings);
    struct pixel_changes *pixels = &verdict->pixels;
    pixels->size_before = row_source_size(comparison.before);
    pixels->size_after = row_source_size(comparison.after);
    if (verdict->entry.kind == ENTRY_BROKEN)
        return true;
    if (!verdict->operands[BEFORE].session || !verdict->operands[AFTER].session) {
        struct position size = comparison_size(comparison);
        pixels->box = rect_at(0, 0, size.x, size.y);
        pixels->count = rect_area(pixels->box);
        pixels->resized = true;
        pixels->differ = true;
        return true;
    }
    if (has_same_sources(verdict))
        return true;
    struct comparison_extras extras = {0};
    if (run->diff->finds_sites)
        extras.clusters = &verdict->clusters;
    /* A delta that observes the comparison saves the report from drawing both sides again. */
    if (run->diff->report && !settings->animates) {
        operands_fill_sides(verdict->operands, verdict->entry.sides);
        verdict->delta = report_new_delta(run->diff->report, verdict->entry.sides);
        extras.observer = delta_observer(verdict->delta);
    }
    if (!operands_compare(verdict->operands, settings, extras, pixels, err))
        return false;
    verdict->changes =
        operands_find_changes(&verdict->arena, run->atlas_changes, verdict->operands);
    verdict->entry.pixels = pixels;
    return true;
}

/* Art that changes nothing in this map is none of its changes. */
static void drop_idle_art(struct verdict *verdict)
{
    attribute_change_list *changes = &verdict->changes.attributes;
    size_t kept = 0;
    for (size_t i = 0; i < changes->count; i++) {
        const struct attribute_change *change = &changes->items[i];
        struct file_changes *files = verdict->comparison->changes;
        bool is_repainted = change->is_art && file_differs(files, change->image);
        if (!is_repainted ||
            string_list_has(verdict->entry.causes,
                            file_changes_locate(&verdict->arena, files, AFTER, change->image)))
            changes->items[kept++] = *change;
    }
    changes->count = kept;
}

/* If the picture is the same, the causes are the files that its other changes can come from. */
static void narrow_causes(struct verdict *verdict)
{
    string_list *causes = &verdict->entry.causes;
    bool has_edits = map_changes_has_edits(&verdict->changes);
    if (verdict->pixels.differ || verdict->pixels.count) {
        causes_keep_drawn(verdict->comparison, &verdict->operands[AFTER], &verdict->pixels,
                          verdict->is_edited || verdict->entry.old_path, causes);
    } else {
        size_t kept = 0;
        for (size_t i = 0; i < causes->count; i++)
            if (!has_image_extension(causes->items[i]))
                causes->items[kept++] = causes->items[i];
        causes->count = kept;
    }
    /* A map that was only saved again is not its own cause. */
    if (!has_edits && causes->count)
        verdict->is_edited = false;
}

static void settle_causes(struct verdict *verdict)
{
    struct report_entry *entry = &verdict->entry;
    if (entry->kind == ENTRY_CHANGED || entry->kind == ENTRY_RENAMED)
        narrow_causes(verdict);
    if (verdict->is_edited)
        ARENA_APPEND(&verdict->arena, entry->causes, entry->path);
    LIST_SORT(entry->causes, compare_texts);
    drop_idle_art(verdict);
    if (entry->kind == ENTRY_CHANGED)
        entry->cause =
            causes_describe(&verdict->arena, verdict->comparison, verdict->operands, entry->causes);
}

/* Also adds the entry to the report, while its pictures are in hand. */
static enum map_outcome reach_verdict(const struct run *run, struct verdict *verdict)
{
    const char *const *paths = verdict->pair->paths;
    struct report_entry *entry = &verdict->entry;
    load(verdict, BEFORE);
    load(verdict, AFTER);
    if (!may_be_map(verdict, BEFORE) && !may_be_map(verdict, AFTER))
        return MAP_IS_FOREIGN;
    entry->path = map_pair_path(verdict->pair);
    entry->old_path = verdict->pair->is_renamed ? paths[BEFORE] : NULL;
    verdict->is_edited =
        !paths[BEFORE] || !paths[AFTER] || file_contents_differ(verdict->comparison->trees, paths);
    prepare(verdict, BEFORE);
    prepare(verdict, AFTER);
    entry->causes = causes_find_possible(&verdict->arena, verdict->comparison, verdict->operands);
    drop_if_broken(verdict, BEFORE);
    drop_if_broken(verdict, AFTER);
    classify(verdict, entry);
    struct error cause;
    if (!compare(run, verdict, &cause)) {
        error_prefix(&cause, "%s", entry->path);
        note_failure(verdict, AFTER, &cause);
        classify(verdict, entry);
        operand_free(&verdict->operands[BEFORE]);
        operand_free(&verdict->operands[AFTER]);
        verdict->pixels = (struct pixel_changes){0};
    }
    if (entry->kind == ENTRY_CHANGED && !verdict->pixels.differ &&
        !map_changes_has_edits(&verdict->changes))
        return MAP_UNCHANGED;
    settle_causes(verdict);
    entry->changes = &verdict->changes;
    entry->delta = verdict->pixels.is_timed ? NULL : verdict->delta;
    operands_fill_sides(verdict->operands, entry->sides);
    if (run->diff->report && !report_add(run->diff->report, entry, &verdict->failure))
        return MAP_NOT_REPORTED;
    entry->pixels = &verdict->pixels;
    if (run->diff->finds_sites)
        verdict->sites = change_sites_find(entry, verdict->clusters);
    return MAP_HAS_ENTRY;
}

/* A verdict that waits for its turn keeps only the models. */
static void judge_pair(void *context, struct job job)
{
    struct run *run = context;
    struct verdict *verdict = &run->slots[job.slot];
    *verdict = (struct verdict){&run->comparison, .pair = &run->pairs.items[job.index]};
    verdict->outcome = reach_verdict(run, verdict);
    delta_free(verdict->delta);
    free(verdict->clusters.items);
    for (enum version version = BEFORE; version <= AFTER; version++)
        operand_drop_picture(&verdict->operands[version]);
}

static void clear_verdict(struct verdict *verdict)
{
    arena_free(&verdict->arena);
    for (enum version version = BEFORE; version <= AFTER; version++)
        operand_free(&verdict->operands[version]);
}

static bool take_verdict(void *context, struct job job)
{
    struct run *run = context;
    struct verdict *verdict = &run->slots[job.slot];
    if (verdict->outcome == MAP_NOT_REPORTED)
        return FAIL(run->err, "%s", verdict->failure.message);
    for (enum version version = BEFORE; version <= AFTER; version++)
        if (operand_world(&verdict->operands[version]))
            selector_audit_add(run->audit, operand_world(&verdict->operands[version]));
    if (verdict->outcome == MAP_HAS_ENTRY)
        run->diff->take(run->diff->context, &verdict->entry,
                        run->diff->finds_sites ? &verdict->sites : NULL);
    run->unchanged_count += verdict->outcome == MAP_UNCHANGED;
    clear_verdict(verdict);
    progress_note(run->diff->progress, (double)(job.index + 1) / (double)run->pairs.count);
    return true;
}

/* A comparison takes memory for each thread that may draw for it, so the pairs that are compared
 * at once share out the threads. */
static bool judge_pairs(struct run *run)
{
    int threads = run->diff->session.threads;
    int at_once = (int)clamp64((int64_t)run->pairs.count, 1, threads);
    run->comparison.settings.encoding.threads = (int)min64(threads, MAX_WORKERS / at_once);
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

static void free_caches(void *context)
{
    struct run *run = context;
    shared_cache_free(run->comparison.cache);
    shared_cache_free(run->atlas_changes);
}

const struct tree_comparison *tree_diff_run(struct arena *arena, const struct tree_diff *diff,
                                            size_t *unchanged_count, struct error *err)
{
    struct run *run = ARENA_NEW(arena, struct run);
    run->diff = diff;
    run->err = err;
    run->audit_lock = (struct mutex)MUTEX_INITIALIZER;
    run->audit = selector_audit_new(arena, &diff->session.scene.selection);
    run->atlas_changes = shared_cache_new(ATLAS_CHANGES_BYTES);
    run->comparison = (struct tree_comparison){.trees = diff->trees,
                                               .settings = diff->settings,
                                               .cache = shared_cache_new(CACHE_BYTES),
                                               .changes = file_changes_new(arena, diff->trees)};
    arena_defer(arena, free_caches, run);
    bool succeeded = compare_trees(arena, run, err);
    *unchanged_count = run->unchanged_count;
    for (size_t i = 0; i < MAX_SLOTS; i++)
        clear_verdict(&run->slots[i]);
    return succeeded ? &run->comparison : NULL;
}
