#include "review/sums/sums_check.h"

#include <stdio.h>

struct summed_picture {
    struct scene *scene;       /* It is NULL if the map is animated. */
    struct playback *playback; /* A still has none unless the report needs it. */
    struct picture_sum sum;
};

static bool sum_picture(const struct golden_check *check, const struct scene_request *request,
                        struct progress progress, struct summed_picture *picture, struct error *err)
{
    if (check->animates) {
        picture->playback = playback_of_map(request, check->encoding, check->loop_duration, err);
        if (!picture->playback)
            return false;
        return picture_sum_of_playback(picture->playback, &picture->sum, err);
    }
    picture->scene = scene_of_request(request, err);
    if (!picture->scene)
        return false;
    struct encode_options options = *check->encoding;
    options.progress = progress;
    if (!picture_sum_of_scene(picture->scene, &options, &picture->sum, err))
        return FAIL_IN(err, "%s", request->world.path);
    return true;
}

/* Makes the sum of a picture with a kept palette depend on its indexes too. */
static bool add_indexes(const struct golden_check *check, const struct scene_request *request,
                        struct picture_sum *sum, struct error *err)
{
    struct scene_request indexed = *request;
    indexed.options.shows_indexes = true;
    indexed.options.warnings = NULL;
    struct summed_picture indexes = {0};
    bool summed = sum_picture(check, &indexed, (struct progress){0}, &indexes, err);
    char line[2 * sizeof sum->hash.digits];
    int length = snprintf(line, sizeof line, "%s %s", sum->hash.digits, indexes.sum.hash.digits);
    sum->hash = digest_to_text(digest_of(line, (size_t)length));
    playback_free(indexes.playback);
    scene_free(indexes.scene);
    return summed;
}

static void judge(struct verdict *verdict, const struct stored_sum *stored,
                  const struct picture_sum *sum)
{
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

static bool add_to_report(const struct golden_check *check, const struct verdict *verdict,
                          const struct scene_request *request, struct summed_picture *picture,
                          struct error *err)
{
    if (!check->report || verdict->kind == VERDICT_PASSED)
        return true;
    if (!picture->playback)
        picture->playback =
            playback_of_still(row_source_of_scene(picture->scene, check->encoding, err));
    if (!picture->playback)
        return false;
    struct report_entry entry = {
        .path = verdict->input,
        .kind = golden_entry_kind(check, verdict),
        .golden = verdict->golden,
        .sides[AFTER] = {playback_state(picture->playback)->row_source, request, picture->scene},
    };
    if (verdict->kind == VERDICT_DIFFERENT)
        entry.message = "Only a sum of the earlier picture was kept, so it cannot be shown.";
    return report_add(check->report, &entry, err);
}

bool sums_judge(const struct golden_check *check, size_t index, const struct scene_request *request,
                struct progress progress, struct error *err)
{
    struct verdict *verdict = &check->verdicts.items[index];
    struct summed_picture picture = {0};
    bool judged = sum_picture(check, request, progress, &picture, err);
    if (judged && request->options.keeps_palette)
        judged = add_indexes(check, request, &picture.sum, err);
    if (judged) {
        judge(verdict, sums_file_find(check->sums, verdict->golden), &picture.sum);
        judged = add_to_report(check, verdict, request, &picture, err);
    }
    if (judged && check->updates && verdict->kind != VERDICT_PASSED) {
        sums_file_change(check->sums, verdict->golden, &picture.sum);
        verdict->kind = VERDICT_UPDATED;
    }
    playback_free(picture.playback);
    scene_free(picture.scene);
    return judged;
}
