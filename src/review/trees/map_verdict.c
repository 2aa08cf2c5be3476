#include "review/trees/map_verdict.h"

#include "base/text.h"
#include "files/path.h"
#include "load/file_kind.h"
#include "review/report/delta.h"

#include <string.h>

struct judge {
    struct map_verdict *verdict;
    const struct verdict_context *context;
    const struct map_pair *pair;
    const char *failures[VERSION_COUNT]; /* A sound or absent version has NULL. */
    bool is_edited;                      /* The map's own file differs. */
    struct delta *delta;
};

static void note_failure(struct judge *judge, enum version version, const struct error *cause)
{
    judge->failures[version] = arena_string(&judge->verdict->arena, cause->message);
}

static void load(struct judge *judge, enum version version)
{
    const char *path = judge->pair->paths[version];
    if (!path)
        return;
    struct error cause;
    struct session *session =
        session_new(&judge->context->comparison.options[version], judge->context->comparison.cache);
    if (!operand_load_map(&judge->verdict->operands[version], session, path, &cause))
        note_failure(judge, version, &cause);
}

static bool may_be_map(const struct judge *judge, enum version version)
{
    const struct operand *operand = &judge->verdict->operands[version];
    if (!operand->session)
        return false;
    if (!judge->pair->may_be_foreign || loader_input_is_map(operand->session->loader))
        return true;
    return file_is_unavailable(operand->session->files, operand->path);
}

static void prepare(struct judge *judge, enum version version)
{
    struct operand *operand = &judge->verdict->operands[version];
    struct error cause;
    if (!judge->failures[version] &&
        !operand_prepare(operand, operand, &judge->context->comparison.settings, &cause))
        note_failure(judge, version, &cause);
}

/* A version that cannot be drawn is compared as one that is absent. */
static void drop_if_broken(struct judge *judge, enum version version)
{
    struct operand *operand = &judge->verdict->operands[version];
    if (!judge->failures[version])
        return;
    operand_free(operand);
    operand->playback = playback_of_still(row_source_of_nothing());
}

/* A map whose earlier files cannot be had is not known to have been broken. */
static bool is_earlier_version_lost(const struct judge *judge)
{
    const struct file_source *files = judge->context->comparison.trees[BEFORE].files;
    const string_list *causes = &judge->verdict->entry.causes;
    if (!judge->failures[BEFORE])
        return false;
    if (judge->is_edited && file_is_unavailable(files, judge->pair->paths[BEFORE]))
        return true;
    for (size_t i = 0; i < causes->count; i++)
        if (file_is_unavailable(files, causes->items[i]))
            return true;
    return false;
}

static void classify(const struct judge *judge, struct report_entry *entry)
{
    const char *const *failures = judge->failures;
    if (failures[AFTER]) {
        entry->kind = ENTRY_BROKEN;
        entry->message = failures[AFTER];
        entry->was_broken = failures[BEFORE] && !is_earlier_version_lost(judge);
    } else if (!judge->pair->paths[AFTER]) {
        entry->kind = ENTRY_REMOVED;
    } else if (!judge->pair->paths[BEFORE]) {
        entry->kind = ENTRY_ADDED;
    } else if (is_earlier_version_lost(judge)) {
        entry->kind = ENTRY_BROKEN;
        entry->message =
            arena_format(&judge->verdict->arena, "in the earlier version, %s", failures[BEFORE]);
    } else if (failures[BEFORE]) {
        entry->kind = ENTRY_MENDED;
        entry->message = failures[BEFORE];
    } else {
        entry->kind = entry->old_path ? ENTRY_RENAMED : ENTRY_CHANGED;
    }
}

/* A map that has moved to another folder may name other files with the same relative paths. */
static bool has_same_sources(const struct judge *judge)
{
    struct map_verdict *verdict = judge->verdict;
    const struct report_entry *entry = &verdict->entry;
    if (judge->is_edited || entry->causes.count)
        return false;
    return !entry->old_path || !strcmp(path_folder(&verdict->arena, entry->old_path),
                                       path_folder(&verdict->arena, entry->path));
}

/* Both versions are drawn only if there are two and they may differ. */
static bool compare(struct judge *judge, struct error *err)
{
    struct map_verdict *verdict = judge->verdict;
    const struct diff_settings *settings = &judge->context->comparison.settings;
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
    if (has_same_sources(judge))
        return true;
    if (!operands_compare_for_report(verdict->operands, settings, judge->context->report, pixels,
                                     &judge->delta, err))
        return false;
    verdict->changes =
        operands_find_changes(&verdict->arena, judge->context->atlas_changes, verdict->operands);
    verdict->entry.pixels = pixels;
    return true;
}

static bool is_among(const char *path, string_list paths)
{
    for (size_t i = 0; i < paths.count; i++)
        if (!strcmp(paths.items[i], path))
            return true;
    return false;
}

/* Art that changes nothing in this map is none of its changes. */
static void drop_idle_art(struct judge *judge)
{
    struct map_verdict *verdict = judge->verdict;
    attribute_change_list *changes = &verdict->changes.attributes;
    size_t kept = 0;
    for (size_t i = 0; i < changes->count; i++) {
        const struct attribute_change *change = &changes->items[i];
        struct file_changes *files = judge->context->comparison.changes;
        bool is_repainted = change->is_art && file_differs(files, change->image);
        if (!is_repainted ||
            is_among(file_changes_locate(&verdict->arena, files, AFTER, change->image),
                     verdict->entry.causes))
            changes->items[kept++] = *change;
    }
    changes->count = kept;
}

/* If the picture is the same, the causes are the files that its other changes can come from. */
static void narrow_causes(struct judge *judge)
{
    struct map_verdict *verdict = judge->verdict;
    string_list *causes = &verdict->entry.causes;
    bool has_edits = map_changes_has_edits(&verdict->changes);
    if (verdict->pixels.differ || verdict->pixels.count) {
        causes_keep_drawn(&judge->context->comparison, &verdict->operands[AFTER],
                          judge->is_edited || verdict->entry.old_path, causes);
    } else {
        size_t kept = 0;
        for (size_t i = 0; i < causes->count; i++)
            if (!has_image_extension(causes->items[i]))
                causes->items[kept++] = causes->items[i];
        causes->count = kept;
    }
    /* A map that was only saved again is not its own cause. */
    if (!has_edits && causes->count)
        judge->is_edited = false;
}

static void settle_causes(struct judge *judge)
{
    struct map_verdict *verdict = judge->verdict;
    struct report_entry *entry = &verdict->entry;
    if (entry->kind == ENTRY_CHANGED || entry->kind == ENTRY_RENAMED)
        narrow_causes(judge);
    if (judge->is_edited)
        ARENA_APPEND(&verdict->arena, entry->causes, entry->path);
    string_list_sort(&entry->causes);
    drop_idle_art(judge);
    if (entry->kind == ENTRY_CHANGED)
        entry->cause = causes_describe(&verdict->arena, &judge->context->comparison,
                                       verdict->operands, entry->causes);
}

static enum map_outcome judge_pair(struct judge *judge)
{
    struct map_verdict *verdict = judge->verdict;
    const struct verdict_context *context = judge->context;
    const char *const *paths = judge->pair->paths;
    struct report_entry *entry = &verdict->entry;
    load(judge, BEFORE);
    load(judge, AFTER);
    if (!may_be_map(judge, BEFORE) && !may_be_map(judge, AFTER))
        return MAP_IS_FOREIGN;
    entry->path = map_pair_path(judge->pair);
    entry->old_path = judge->pair->is_renamed ? paths[BEFORE] : NULL;
    judge->is_edited =
        !paths[BEFORE] || !paths[AFTER] || file_contents_differ(context->comparison.trees, paths);
    prepare(judge, BEFORE);
    prepare(judge, AFTER);
    entry->causes = causes_find_possible(&verdict->arena, &context->comparison, verdict->operands);
    drop_if_broken(judge, BEFORE);
    drop_if_broken(judge, AFTER);
    classify(judge, entry);
    struct error cause;
    if (!compare(judge, &cause)) {
        error_prefix(&cause, "%s", entry->path);
        note_failure(judge, AFTER, &cause);
        classify(judge, entry);
        operand_free(&verdict->operands[BEFORE]);
        operand_free(&verdict->operands[AFTER]);
        verdict->pixels = (struct pixel_changes){0};
    }
    if (entry->kind == ENTRY_CHANGED && !verdict->pixels.differ &&
        !map_changes_has_edits(&verdict->changes))
        return MAP_UNCHANGED;
    settle_causes(judge);
    entry->changes = &verdict->changes;
    struct report_entry reported = *entry;
    reported.delta = judge->delta;
    if (context->report &&
        !operands_report(verdict->operands, context->report, reported, &verdict->failure))
        return MAP_NOT_REPORTED;
    entry->pixels = &verdict->pixels;
    return MAP_HAS_ENTRY;
}

void map_verdict_reach(struct map_verdict *verdict, const struct verdict_context *context,
                       const struct map_pair *pair)
{
    struct judge judge = {.verdict = verdict, .context = context, .pair = pair};
    verdict->outcome = judge_pair(&judge);
    delta_free(judge.delta);
    for (enum version version = BEFORE; version <= AFTER; version++)
        operand_drop_picture(&verdict->operands[version]);
}

void map_verdict_clear(struct map_verdict *verdict)
{
    arena_free(&verdict->arena);
    for (enum version version = BEFORE; version <= AFTER; version++)
        operand_free(&verdict->operands[version]);
    *verdict = (struct map_verdict){0};
}
