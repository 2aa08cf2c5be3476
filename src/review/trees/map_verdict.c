#include "review/trees/map_verdict.h"

#include "base/text.h"
#include "files/path.h"
#include "review/report/delta.h"
#include "review/trees/causes.h"

#include <string.h>

struct judge {
    struct map_verdict *verdict;
    const struct verdict_context *context;
    const struct map_pair *pair;
    const char *failures[VERSION_COUNT]; /* A sound or absent version has NULL. */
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
    struct session *session = session_new(&judge->context->options[version], judge->context->cache);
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

/* A version that cannot be drawn is left as one that is absent. */
static void prepare(struct judge *judge, enum version version)
{
    struct operand *operand = &judge->verdict->operands[version];
    const struct operand nothing = {0};
    const struct diff_settings *settings = judge->context->settings;
    struct error cause;
    if (!judge->failures[version] && operand_prepare(operand, &nothing, settings, &cause))
        return;
    if (!judge->failures[version])
        note_failure(judge, version, &cause);
    operand_free(operand);
    operand_prepare(operand, &nothing, settings, &cause);
}

/* A map whose earlier files cannot be had is not known to have been broken. */
static bool is_earlier_version_lost(const struct judge *judge)
{
    const struct file_source *files = judge->context->trees[BEFORE].files;
    const string_list *causes = &judge->verdict->entry.causes;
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
    } else if (!judge->pair->paths[AFTER]) {
        entry->kind = ENTRY_REMOVED;
    } else if (!judge->pair->paths[BEFORE]) {
        entry->kind = ENTRY_ADDED;
    } else if (failures[BEFORE] && is_earlier_version_lost(judge)) {
        entry->kind = ENTRY_BROKEN;
        entry->message =
            arena_format(&judge->verdict->arena, "in the earlier version, %s", failures[BEFORE]);
    } else if (failures[BEFORE]) {
        entry->kind = ENTRY_MENDED;
        entry->message = failures[BEFORE];
    } else {
        entry->kind = entry->old_path ? ENTRY_RENAMED : ENTRY_CHANGED;
    }
    if (entry->kind != ENTRY_CHANGED)
        entry->cause = NULL;
}

/* In another folder, the same words may name other files. */
static bool is_plain_rename(struct map_verdict *verdict)
{
    const struct report_entry *entry = &verdict->entry;
    if (entry->kind != ENTRY_RENAMED || entry->causes.count)
        return false;
    return !strcmp(path_folder(&verdict->arena, entry->old_path),
                   path_folder(&verdict->arena, entry->path));
}

/* Both versions are drawn only if there are two and they may differ. */
static bool compare(struct judge *judge, struct error *err)
{
    struct map_verdict *verdict = judge->verdict;
    const struct diff_settings *settings = judge->context->settings;
    struct comparison comparison = operands_comparison(verdict->operands, settings);
    struct pixel_changes *pixels = &verdict->pixels;
    pixels->size_before = row_source_size(comparison.before);
    pixels->size_after = row_source_size(comparison.after);
    if (verdict->entry.kind == ENTRY_BROKEN || is_plain_rename(verdict))
        return true;
    if (!verdict->operands[BEFORE].session || !verdict->operands[AFTER].session) {
        struct position size = comparison_size(comparison);
        pixels->box = rect_at(0, 0, size.x, size.y);
        pixels->count = rect_area(pixels->box);
        pixels->resized = true;
        pixels->differ = true;
        return true;
    }
    if (!operands_compare_for_report(verdict->operands, settings, judge->context->report, pixels,
                                     &judge->delta, err))
        return false;
    verdict->changes =
        operands_find_changes(&verdict->arena, judge->context->atlas_changes, verdict->operands);
    verdict->entry.pixels = pixels;
    return true;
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
    if (paths[BEFORE] && strcmp(paths[BEFORE], entry->path) != 0)
        entry->old_path = paths[BEFORE];
    entry->causes = causes_find(&verdict->arena, context->changes, verdict->operands);
    if (judge->pair->is_edited_rename) {
        ARENA_APPEND(&verdict->arena, entry->causes, entry->path);
        string_list_sort(&entry->causes);
    }
    if (paths[BEFORE] && paths[AFTER] && !entry->old_path)
        entry->cause =
            causes_describe(&verdict->arena, context->trees, verdict->operands, entry->causes);
    prepare(judge, BEFORE);
    prepare(judge, AFTER);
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
