#include "review/golden.h"

#include "animation/animation.h"
#include "codec/mark.h"
#include "files/locate.h"
#include "platform/file_system.h"
#include "review/pixels/playback_changes.h"

/* The work on one picture. */
struct trial {
    const struct golden_check *check;
    struct verdict *verdict;
    const struct scene_request *request;
    struct scene *scene; /* NULL if the map is animated */
    struct playback *golden, *actual;
};

/* A damaged image may be mended, but a file that is something else is not ours to replace. */
static bool may_replace_unreadable(const struct golden_check *check, const char *golden)
{
    return check->updates && system_may_read(golden) &&
           (!file_size(&disk_files, golden) || file_looks_like_image(&disk_files, golden));
}

/* Leaves `trial->golden` NULL if it is missing, or is to be mended. */
static bool open_golden(struct trial *trial, struct error *err)
{
    const char *path = trial->verdict->golden;
    if (file_is_absent(&disk_files, path))
        return true;
    trial->golden = playback_of_image(trial->check->files, path, err);
    return trial->golden || may_replace_unreadable(trial->check, path);
}

/* An animated golden stays one, and is compared as one, even if no animation is asked for. */
static bool is_to_be_animated(const struct trial *trial)
{
    bool golden_moves = trial->golden && playback_state(trial->golden)->is_animated;
    return trial->check->animates || (golden_moves && !trial->check->is_frame);
}

static bool open_actual(struct trial *trial, struct error *err)
{
    const struct golden_check *check = trial->check;
    if (is_to_be_animated(trial)) {
        trial->actual = playback_of_map(trial->request, check->encoding, check->loop_duration, err);
        return trial->actual;
    }
    trial->scene = scene_for_format(trial->request, check->encoding->format, err);
    if (!trial->scene)
        return false;
    trial->actual = playback_of_still(row_source_of_scene(trial->scene, check->encoding, err));
    return trial->actual || FAIL_IN(err, "%s", trial->verdict->input);
}

/* Whether the golden lacks the palette that an update would write. */
static bool has_other_palette(const struct trial *indexed, const struct color_map *golden)
{
    struct color_map stored =
        color_map_as_stored(&indexed->scene->kept->map, indexed->check->encoding->format);
    return !color_maps_equal(&stored, golden);
}

static bool compare_indexes(struct trial *indexed, struct color_map *palette, struct error *err)
{
    struct verdict *verdict = indexed->verdict;
    const struct golden_check *check = indexed->check;
    indexed->golden = playback_of_indexes(check->files, verdict->golden, palette, err);
    if (!indexed->golden)
        return false;
    if (!open_actual(indexed, err))
        return false;
    if (!indexed->scene)
        indexed->scene = scene_of_request(indexed->request, err);
    if (!indexed->scene)
        return false;
    /* Indexes are names and not amounts, so a near one is as wrong as any other. */
    struct tolerance tolerance = *check->tolerance;
    tolerance.levels = 0;
    struct pixel_changes changes;
    if (!playback_changes_find(indexed->golden, indexed->actual, &tolerance, (struct progress){0},
                               &changes, NULL, err))
        return false;
    if (has_other_palette(indexed, palette))
        verdict->unseen_change = "the golden has another palette, or none";
    else if (changes.differ)
        verdict->unseen_change = "the colours match, but some pixels have other indices";
    if (verdict->unseen_change)
        verdict->kind = VERDICT_DIFFERENT;
    return true;
}

static void end_trial(struct trial *trial)
{
    playback_free(trial->golden);
    playback_free(trial->actual);
    scene_free(trial->scene);
}

/* For a picture whose colours have passed: a second trial, of both sides as stand-ins. */
static bool judge_indexes(const struct trial *trial, struct error *err)
{
    struct scene_request request = *trial->request;
    request.options.shows_indexes = true;
    request.options.warnings = NULL;
    struct trial indexed = {.check = trial->check, .verdict = trial->verdict, .request = &request};
    struct color_map palette = {0};
    bool judged = compare_indexes(&indexed, &palette, err);
    end_trial(&indexed);
    return judged;
}

static bool judge(struct trial *trial, struct progress progress, struct error *err)
{
    struct verdict *verdict = trial->verdict;
    const struct golden_check *check = trial->check;
    if (trial->golden) {
        if (playback_changes_find(trial->golden, trial->actual, check->tolerance, progress,
                                  &verdict->pixels, NULL, err)) {
            verdict->kind = verdict->pixels.differ ? VERDICT_DIFFERENT : VERDICT_PASSED;
            return true;
        }
        if (!may_replace_unreadable(trial->check, verdict->golden))
            return false;
    }
    verdict->kind = VERDICT_MISSING;
    verdict->pixels = (struct pixel_changes){
        .size_after = row_source_size(playback_state(trial->actual)->row_source)};
    return true;
}

enum entry_kind golden_entry_kind(const struct golden_check *check, const struct verdict *verdict)
{
    if (check->updates)
        return ENTRY_UPDATED;
    return verdict->kind == VERDICT_DIFFERENT ? ENTRY_CHANGED : ENTRY_MISSING;
}

static bool add_to_report(const struct trial *trial, struct error *err)
{
    const struct verdict *verdict = trial->verdict;
    if (!trial->check->report)
        return true;
    struct report_entry entry = {
        .path = verdict->input,
        .kind = golden_entry_kind(trial->check, verdict),
        .golden = verdict->golden,
        .sides[AFTER] = {playback_state(trial->actual)->row_source, trial->request, trial->scene},
    };
    if (verdict->kind == VERDICT_DIFFERENT) {
        entry.sides[BEFORE].rows = playback_state(trial->golden)->row_source;
        entry.pixels = &verdict->pixels;
    }
    return report_add(trial->check->report, &entry, err);
}

static bool update_golden(struct trial *trial, struct error *err)
{
    const struct golden_check *check = trial->check;
    const char *path = trial->verdict->golden;
    if (!overwrite_allows_image(check->overwrite_rule, path, err))
        return false;
    trial->verdict->kind = VERDICT_UPDATED;
    if (trial->scene)
        return write_scene(trial->scene, check->encoding, path, err);
    return write_animation(trial->request, check->encoding, check->loop_duration, path, err);
}

static bool run_trial(struct trial *trial, struct progress progress, struct error *err)
{
    if (!open_golden(trial, err))
        return false;
    if (!open_actual(trial, err))
        return false;
    if (!judge(trial, progress, err))
        return false;
    bool has_indexes_to_judge =
        trial->verdict->kind == VERDICT_PASSED && trial->request->options.keeps_palette;
    if (has_indexes_to_judge && !judge_indexes(trial, err))
        return false;
    if (trial->verdict->kind == VERDICT_PASSED)
        return true;
    if (!add_to_report(trial, err))
        return false;
    if (!trial->check->updates)
        return true;
    return update_golden(trial, err);
}

bool golden_judge(const struct golden_check *check, size_t index,
                  const struct scene_request *request, struct progress progress, struct error *err)
{
    struct trial trial = {
        .check = check, .verdict = &check->verdicts.items[index], .request = request};
    bool judged = run_trial(&trial, progress, err);
    end_trial(&trial);
    return judged;
}

bool golden_report_unjudged(const struct golden_check *check, const struct verdict *verdict,
                            struct error *err)
{
    if (!check->report)
        return true;
    struct report_entry entry = {.path = verdict->input, .golden = verdict->golden};
    if (verdict->kind == VERDICT_ERROR) {
        entry.kind = ENTRY_BROKEN;
        entry.message = verdict->message;
    } else {
        entry.kind = verdict->kind == VERDICT_PRUNED ? ENTRY_PRUNED : ENTRY_UNCLAIMED;
    }
    struct error unreadable;
    struct row_source *golden = NULL;
    if (verdict->golden && !check->sums)
        golden = row_source_of_image(check->files, verdict->golden, &unreadable);
    entry.sides[BEFORE].rows = golden;
    bool is_shown = golden ? report_add(check->report, &entry, &unreadable) : false;
    row_source_free(golden);
    if (is_shown)
        return true;
    entry.sides[BEFORE].rows = NULL;
    return report_add(check->report, &entry, err);
}
