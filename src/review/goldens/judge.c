#include "review/goldens/goldens.h"

#include "animation/animation.h"
#include "files/locate.h"
#include "review/report/report.h"

#include <stdio.h>

/* The work on one picture. */
struct picture_check {
    const struct golden_check *check;
    struct verdict *verdict;
    const struct scene_request *request;
    struct progress progress;
    struct playback *golden, *actual;
    struct picture_sum sum;
};

/* A damaged image may be mended, but a file that is something else is replaced only by force. */
static bool may_replace_unreadable(const struct golden_check *check, const char *golden)
{
    if (!check->updates || file_read_start(&disk_files, golden, &(char){0}, 1) < 0)
        return false;
    return !file_size(&disk_files, golden) || file_looks_like_image(&disk_files, golden) ||
           overwrite_is_forced(check->overwrite_rule);
}

static bool open_actual(struct picture_check *picture, struct error *err)
{
    const struct golden_check *check = picture->check;
    /* An animated golden stays one, and is compared as one, even if no animation is asked for. */
    bool golden_moves = picture->golden && playback_state(picture->golden)->is_animated;
    bool animates = check->animates || (golden_moves && !check->is_frame);
    picture->actual =
        playback_of_map(picture->request, check->encoding, animates, check->loop_duration, err);
    if (picture->actual)
        picture->verdict->pixels.size_after =
            row_source_size(playback_state(picture->actual)->row_source);
    return picture->actual;
}

/* Once a picture's colours have passed, its indexes into a kept palette are compared too. */
static bool judge_indexes(const struct picture_check *picture, struct error *err)
{
    struct pixel_changes changes = {0};
    if (!playback_index_changes_find(picture->golden, picture->actual, picture->check->tolerance,
                                     &changes, NULL, err))
        return false;
    if (changes.differ) {
        picture->verdict->kind = VERDICT_DIFFERENT;
        picture->verdict->unseen_change =
            changes.subject == CHANGES_IN_PALETTE
                ? "the golden has another palette, or none"
                : "the colours match, but some pixels have other indices";
    }
    return true;
}

/* The verdict stays that of a missing golden if it is to be mended. */
static bool judge_against_image(struct picture_check *picture, struct error *err)
{
    const struct golden_check *check = picture->check;
    struct verdict *verdict = picture->verdict;
    if (!file_is_absent(&disk_files, verdict->golden)) {
        picture->golden = playback_of_image(check->files, verdict->golden, err);
        if (!picture->golden && !may_replace_unreadable(check, verdict->golden))
            return false;
    }
    if (!open_actual(picture, err))
        return false;
    if (!picture->golden)
        return true;
    struct pixel_changes changes;
    if (!playback_changes_find(picture->golden, picture->actual, check->tolerance,
                               (struct comparison_extras){.progress = picture->progress}, &changes,
                               err))
        return may_replace_unreadable(check, verdict->golden);
    verdict->pixels = changes;
    verdict->kind = changes.differ ? VERDICT_DIFFERENT : VERDICT_PASSED;
    return changes.differ || !picture->request->options.keeps_palette ||
           judge_indexes(picture, err);
}

static struct digest_text join_hashes(struct digest_text colors, struct digest_text indexes)
{
    char line[2 * sizeof colors.digits];
    int length = snprintf(line, sizeof line, "%s %s", colors.digits, indexes.digits);
    return digest_to_text(digest_of(line, (size_t)length));
}

/* Makes the sum of a picture with a kept palette depend on its indexes too. */
static bool add_indexes_to_sum(struct picture_check *picture, const struct sum_line *stored,
                               struct error *err)
{
    struct digest_text colors = picture->sum.hash;
    /* For a part of a split picture, release 0.2.0 hashed the colours again in place of the
     * indexes. Such a line passes until it is updated. */
    picture->sum.hash = join_hashes(colors, colors);
    if (stored && !picture->check->updates && picture_sums_equal(&stored->sum, &picture->sum))
        return true;
    struct playback *indexes = playback_of_indexes(picture->actual, err);
    bool summed = indexes && picture_sum_find(indexes, picture->check->encoding->threads,
                                              (struct progress){0}, &picture->sum, err);
    picture->sum.hash = join_hashes(colors, picture->sum.hash);
    playback_free(indexes);
    return summed;
}

static bool judge_against_sum(struct picture_check *picture, struct error *err)
{
    struct verdict *verdict = picture->verdict;
    const struct sum_line *stored = sums_file_find(picture->check->sums, verdict->golden);
    if (!open_actual(picture, err))
        return false;
    if (!picture_sum_find(picture->actual, picture->check->encoding->threads, picture->progress,
                          &picture->sum, err))
        return false;
    if (picture->request->options.keeps_palette && !add_indexes_to_sum(picture, stored, err))
        return false;
    if (!stored)
        return true;
    struct position old_size = stored->sum.size, size = picture->sum.size;
    verdict->is_disputed = stored->is_disputed;
    verdict->pixels.size_before = old_size;
    verdict->pixels.resized = old_size.x != size.x || old_size.y != size.y;
    verdict->pixels.differ =
        stored->is_disputed || !picture_sums_equal(&stored->sum, &picture->sum);
    verdict->kind = verdict->pixels.differ ? VERDICT_DIFFERENT : VERDICT_PASSED;
    return true;
}

static const char *reason_for_report(const struct golden_check *check,
                                     const struct verdict *verdict)
{
    if (!check->sums || verdict->kind != VERDICT_DIFFERENT)
        return verdict->unseen_change;
    return verdict->is_disputed
               ? "A merge has left two sums for this picture."
               : "Only a sum of the earlier picture was kept, so it cannot be shown.";
}

static bool add_to_report(struct picture_check *picture, struct error *err)
{
    const struct golden_check *check = picture->check;
    const struct verdict *verdict = picture->verdict;
    if (!check->report)
        return true;
    const struct playback_state *actual = playback_state(picture->actual);
    bool differs = verdict->kind == VERDICT_DIFFERENT;
    struct report_entry entry = {
        .path = verdict->input,
        .kind = differs ? ENTRY_CHANGED : ENTRY_MISSING,
        .golden = verdict->golden,
        .message = reason_for_report(check, verdict),
        .sides[AFTER] = {actual->row_source, picture->request, actual->scene},
    };
    if (check->updates)
        entry.kind = ENTRY_UPDATED;
    if (differs && picture->golden) {
        entry.sides[BEFORE].rows = playback_state(picture->golden)->row_source;
        entry.pixels = &verdict->pixels;
    }
    return report_add(check->report, &entry, err);
}

static bool update_golden(const struct picture_check *picture, struct error *err)
{
    const struct golden_check *check = picture->check;
    const char *path = picture->verdict->golden;
    picture->verdict->kind = VERDICT_UPDATED;
    if (check->sums) {
        sums_file_change(check->sums, path, &picture->sum);
        return true;
    }
    if (!overwrite_allows(check->overwrite_rule, path, OVERWRITE_ANY_IMAGE, err))
        return false;
    const struct scene *scene = playback_state(picture->actual)->scene;
    if (scene)
        return write_scene(scene, check->encoding, path, err);
    return write_animation(picture->request, check->encoding, check->loop_duration, path, err);
}

bool golden_judge(const struct golden_check *check, size_t index,
                  const struct scene_request *request, struct progress progress, struct error *err)
{
    struct verdict *verdict = &check->verdicts.items[index];
    struct picture_check picture = {check, verdict, request, .progress = progress};
    verdict->kind = VERDICT_MISSING;
    bool done = check->sums ? judge_against_sum(&picture, err) : judge_against_image(&picture, err);
    if (done && verdict->kind != VERDICT_PASSED) {
        done = add_to_report(&picture, err);
        if (done && check->updates)
            done = update_golden(&picture, err);
    }
    playback_free(picture.golden);
    playback_free(picture.actual);
    return done;
}

bool golden_report_unjudged(const struct golden_check *check, const struct verdict *verdict,
                            struct error *err)
{
    if (!check->report)
        return true;
    struct report_entry entry = {.path = verdict->input,
                                 .kind = ENTRY_BROKEN,
                                 .golden = verdict->golden,
                                 .message = verdict->message};
    if (verdict->kind != VERDICT_ERROR)
        entry.kind = verdict->kind == VERDICT_PRUNED ? ENTRY_PRUNED : ENTRY_UNCLAIMED;
    struct error unreadable;
    struct row_source *golden = NULL;
    if (verdict->golden && !check->sums)
        golden = row_source_of_image(check->files, verdict->golden, NULL, &unreadable);
    entry.sides[BEFORE].rows = golden;
    bool is_shown = golden ? report_add(check->report, &entry, &unreadable) : false;
    row_source_free(golden);
    if (is_shown)
        return true;
    entry.sides[BEFORE].rows = NULL;
    return report_add(check->report, &entry, err);
}
