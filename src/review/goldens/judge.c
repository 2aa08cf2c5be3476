#include "review/goldens/judge.h"

#include "animation/animation.h"
#include "files/locate.h"
#include "review/pixels/playback.h"

#include <stdio.h>
#include <string.h>

/* The work on one picture. */
struct picture_check {
    const struct golden_check *check;
    struct verdict *verdict;
    const struct scene_request *request;
    struct scene *scene; /* It is NULL if the map is animated. */
    struct playback *golden, *actual;
};

/* A damaged image may be mended, but a file that is something else is replaced only by force. */
static bool may_replace_unreadable(const struct golden_check *check, const char *golden)
{
    if (!check->updates || file_read_start(&disk_files, golden, &(char){0}, 1) < 0)
        return false;
    return !file_size(&disk_files, golden) || file_looks_like_image(&disk_files, golden) ||
           overwrite_is_forced(check->overwrite_rule);
}

/* Leaves `picture->golden` NULL if it is missing, or is to be mended. */
static bool open_golden(struct picture_check *picture, struct error *err)
{
    const char *path = picture->verdict->golden;
    if (file_is_absent(&disk_files, path))
        return true;
    picture->golden = playback_of_image(picture->check->files, path, err);
    return picture->golden || may_replace_unreadable(picture->check, path);
}

/* An animated golden stays one, and is compared as one, even if no animation is asked for. */
static bool is_to_be_animated(const struct picture_check *picture)
{
    bool golden_moves = picture->golden && playback_state(picture->golden)->is_animated;
    return picture->check->animates || (golden_moves && !picture->check->is_frame);
}

static bool open_actual(struct picture_check *picture, struct error *err)
{
    const struct golden_check *check = picture->check;
    if (is_to_be_animated(picture)) {
        picture->actual =
            playback_of_map(picture->request, check->encoding, check->loop_duration, err);
        return picture->actual;
    }
    picture->scene = scene_for_format(picture->request, check->encoding->format, err);
    if (!picture->scene)
        return false;
    picture->actual = playback_of_still(row_source_of_scene(picture->scene, check->encoding, err));
    return picture->actual || FAIL_IN(err, "%s", picture->verdict->input);
}

/* Whether the golden lacks the palette that an update would write. */
static bool has_other_palette(const struct picture_check *indexed, const struct color_map *golden)
{
    struct color_map stored =
        color_map_as_stored(&indexed->scene->kept->map, indexed->check->encoding->format);
    return !color_maps_equal(&stored, golden);
}

static bool compare_indexes(struct picture_check *indexed, struct color_map *palette,
                            struct error *err)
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

static void free_pictures(struct picture_check *picture)
{
    playback_free(picture->golden);
    playback_free(picture->actual);
    scene_free(picture->scene);
}

static struct scene_request request_for_indexes(const struct picture_check *picture)
{
    struct scene_request request = *picture->request;
    request.options.shows_indexes = true;
    request.options.warnings = NULL;
    return request;
}

/* Once a picture's colours have passed, its indexes into the kept palette are compared too. */
static bool judge_indexes(const struct picture_check *picture, struct error *err)
{
    struct scene_request request = request_for_indexes(picture);
    struct picture_check indexed = {
        .check = picture->check, .verdict = picture->verdict, .request = &request};
    struct color_map palette = {0};
    bool judged = compare_indexes(&indexed, &palette, err);
    free_pictures(&indexed);
    return judged;
}

static bool compare_colors(struct picture_check *picture, struct progress progress,
                           struct error *err)
{
    struct verdict *verdict = picture->verdict;
    const struct golden_check *check = picture->check;
    if (picture->golden) {
        if (playback_changes_find(picture->golden, picture->actual, check->tolerance, progress,
                                  &verdict->pixels, NULL, err)) {
            verdict->kind = verdict->pixels.differ ? VERDICT_DIFFERENT : VERDICT_PASSED;
            return true;
        }
        if (!may_replace_unreadable(picture->check, verdict->golden))
            return false;
    }
    verdict->kind = VERDICT_MISSING;
    verdict->pixels = (struct pixel_changes){
        .size_after = row_source_size(playback_state(picture->actual)->row_source)};
    return true;
}

static void judge_sum(const struct picture_check *picture, const struct picture_sum *sum)
{
    struct verdict *verdict = picture->verdict;
    const struct stored_sum *stored = sums_file_find(picture->check->sums, verdict->golden);
    verdict->pixels = (struct pixel_changes){.size_after = sum->size};
    if (!stored) {
        verdict->kind = VERDICT_MISSING;
        return;
    }
    struct position old_size = stored->sum.size;
    verdict->is_disputed = stored->is_disputed;
    verdict->pixels.size_before = old_size;
    verdict->pixels.resized = old_size.x != sum->size.x || old_size.y != sum->size.y;
    verdict->pixels.differ = stored->is_disputed || !picture_sums_equal(&stored->sum, sum);
    verdict->kind = verdict->pixels.differ ? VERDICT_DIFFERENT : VERDICT_PASSED;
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
    if (!picture->actual)
        picture->actual =
            playback_of_still(row_source_of_scene(picture->scene, check->encoding, err));
    if (!picture->actual)
        return false;
    bool differs = verdict->kind == VERDICT_DIFFERENT;
    struct report_entry entry = {
        .path = verdict->input,
        .kind = differs ? ENTRY_CHANGED : ENTRY_MISSING,
        .golden = verdict->golden,
        .message = reason_for_report(check, verdict),
        .sides[AFTER] = {playback_state(picture->actual)->row_source, picture->request,
                         picture->scene},
    };
    if (check->updates)
        entry.kind = ENTRY_UPDATED;
    if (differs && picture->golden) {
        entry.sides[BEFORE].rows = playback_state(picture->golden)->row_source;
        entry.pixels = &verdict->pixels;
    }
    return report_add(check->report, &entry, err);
}

static bool update_golden(struct picture_check *picture, struct error *err)
{
    const struct golden_check *check = picture->check;
    const char *path = picture->verdict->golden;
    if (!overwrite_allows(check->overwrite_rule, path, OVERWRITE_ANY_IMAGE, err))
        return false;
    picture->verdict->kind = VERDICT_UPDATED;
    if (picture->scene)
        return write_scene(picture->scene, check->encoding, path, err);
    return write_animation(picture->request, check->encoding, check->loop_duration, path, err);
}

static bool check_against_image(struct picture_check *picture, struct progress progress,
                                struct error *err)
{
    if (!open_golden(picture, err))
        return false;
    if (!open_actual(picture, err))
        return false;
    if (!compare_colors(picture, progress, err))
        return false;
    bool has_indexes_to_judge =
        picture->verdict->kind == VERDICT_PASSED && picture->request->options.keeps_palette;
    if (has_indexes_to_judge && !judge_indexes(picture, err))
        return false;
    if (picture->verdict->kind == VERDICT_PASSED)
        return true;
    if (!add_to_report(picture, err))
        return false;
    if (!picture->check->updates)
        return true;
    return update_golden(picture, err);
}

static bool sum_picture(struct picture_check *picture, struct progress progress,
                        struct picture_sum *sum, struct error *err)
{
    const struct golden_check *check = picture->check;
    if (check->animates)
        return open_actual(picture, err) && picture_sum_of_playback(picture->actual, sum, err);
    picture->scene = scene_of_request(picture->request, err);
    if (!picture->scene)
        return false;
    struct encode_options options = *check->encoding;
    options.progress = progress;
    return picture_sum_of_scene(picture->scene, &options, sum, err) ||
           FAIL_IN(err, "%s", picture->request->world.path);
}

static struct digest_text join_hashes(struct digest_text colors, struct digest_text indexes)
{
    char line[2 * sizeof colors.digits];
    int length = snprintf(line, sizeof line, "%s %s", colors.digits, indexes.digits);
    return digest_to_text(digest_of(line, (size_t)length));
}

/* For a part of a split picture, release 0.2.0 hashed the colours again in place of the indexes.
 * Such a line passes until it is updated. */
static bool has_sum_without_indexes(const struct picture_check *picture, struct digest_text colors)
{
    const struct stored_sum *stored =
        sums_file_find(picture->check->sums, picture->verdict->golden);
    return stored && !picture->check->updates &&
           !strcmp(stored->sum.hash.digits, join_hashes(colors, colors).digits);
}

/* Makes the sum of a picture with a kept palette depend on its indexes too. */
static bool add_indexes_to_sum(const struct picture_check *picture, struct picture_sum *sum,
                               struct error *err)
{
    if (has_sum_without_indexes(picture, sum->hash)) {
        sum->hash = join_hashes(sum->hash, sum->hash);
        return true;
    }
    struct scene_request request = request_for_indexes(picture);
    struct picture_check indexed = {
        .check = picture->check, .verdict = picture->verdict, .request = &request};
    struct picture_sum indexes = {0};
    bool summed = sum_picture(&indexed, (struct progress){0}, &indexes, err);
    sum->hash = join_hashes(sum->hash, indexes.hash);
    free_pictures(&indexed);
    return summed;
}

static bool check_against_sum(struct picture_check *picture, struct progress progress,
                              struct error *err)
{
    struct picture_sum sum;
    if (!sum_picture(picture, progress, &sum, err))
        return false;
    if (picture->request->options.keeps_palette && !add_indexes_to_sum(picture, &sum, err))
        return false;
    judge_sum(picture, &sum);
    if (picture->verdict->kind == VERDICT_PASSED)
        return true;
    if (!add_to_report(picture, err))
        return false;
    if (picture->check->updates) {
        sums_file_change(picture->check->sums, picture->verdict->golden, &sum);
        picture->verdict->kind = VERDICT_UPDATED;
    }
    return true;
}

bool golden_judge(const struct golden_check *check, size_t index,
                  const struct scene_request *request, struct progress progress, struct error *err)
{
    struct picture_check picture = {
        .check = check, .verdict = &check->verdicts.items[index], .request = request};
    bool judged = check->sums ? check_against_sum(&picture, progress, err)
                              : check_against_image(&picture, progress, err);
    free_pictures(&picture);
    return judged;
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
        golden = row_source_of_image(check->files, verdict->golden, &unreadable);
    entry.sides[BEFORE].rows = golden;
    bool is_shown = golden ? report_add(check->report, &entry, &unreadable) : false;
    row_source_free(golden);
    if (is_shown)
        return true;
    entry.sides[BEFORE].rows = NULL;
    return report_add(check->report, &entry, err);
}
