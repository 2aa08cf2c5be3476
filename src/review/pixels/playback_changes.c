/* Steps two playbacks together from one change to the next, until they differ or can show nothing
 * new. */
#include "base/stated_limits.h"
#include "review/pixels/playback.h"

#include <inttypes.h>

/* What a frame costs besides its pixels, in the steps of FREE_STEPS. */
enum { STEPS_PER_FRAME = 16 * 1024 };

/* Whether no later time can show a pair of pictures that has not been seen, but for those that come
 * of one loop stopping before the other. */
static bool has_seen_all(const struct playback_state *a, const struct playback_state *b,
                         int64_t time, int64_t rest_start)
{
    if (a->until == FOR_EVER && b->until == FOR_EVER)
        return true;
    if (a->until == FOR_EVER || b->until == FOR_EVER) {
        const struct playback_state *moving = a->until == FOR_EVER ? b : a;
        return moving->run_length && time >= rest_start + moving->run_length;
    }
    if (!a->run_length || !b->run_length)
        return false;
    /* Two loops that agree for the sum of their lengths agree for ever (Fine and Wilf). */
    return a->run_length == b->run_length || time >= a->run_length + b->run_length;
}

/* Both loops must still be running. */
static bool stop_together(const struct playback_state *a, const struct playback_state *b)
{
    return (double)a->plays * (double)a->run_length == (double)b->plays * (double)b->run_length;
}

static bool area_has_changes(struct comparison comparison, struct rect area, bool *has_changes,
                             struct error *err)
{
    *has_changes = false;
    for (int64_t y = area.top; y < area.bottom && !*has_changes; y++) {
        struct row_pair rows;
        if (!comparison_read_rows(comparison, y, &rows, err))
            return false;
        struct changed_run run = {.right = area.left};
        *has_changes = row_pair_next_run(&rows, area.right, &run);
    }
    return true;
}

/* Adds to `changed` if the playback has to move on. */
static bool move_to(struct playback *playback, int64_t time, struct rect *changed,
                    struct error *err)
{
    const struct playback_state *state = playback_state(playback);
    if (state->until != time)
        return true;
    if (!playback_advance(playback, err))
        return false;
    *changed = rect_union(*changed, state->changed);
    return true;
}

struct walk {
    struct playback *before, *after;
    struct comparison comparison;
    struct pixel_changes *changes;
    cluster_list *clusters;
    int64_t time;
    int64_t rest_start; /* If one of the two has stopped for good, it did so then. */
    int64_t steps;
};

/* Compares the two at the next time that either changes. */
static bool take_step(struct walk *walk, struct error *err)
{
    int64_t until_before = playback_state(walk->before)->until;
    int64_t until_after = playback_state(walk->after)->until;
    bool one_rests = max64(until_before, until_after) == FOR_EVER;
    walk->time = min64(until_before, until_after);
    if (!one_rests)
        walk->rest_start = walk->time;
    struct rect changed = {0};
    if (!move_to(walk->before, walk->time, &changed, err))
        return false;
    if (!move_to(walk->after, walk->time, &changed, err))
        return false;
    /* Where all agreed, only what has changed since has to be compared. */
    bool needs_count = walk->changes->count > 0;
    if (!needs_count && !area_has_changes(walk->comparison, changed, &needs_count, err))
        return false;
    /* A still may have had to be read again from its start. */
    struct position size = comparison_size(walk->comparison);
    walk->steps +=
        STEPS_PER_FRAME + (needs_count || one_rests ? size.x * size.y : rect_area(changed));
    if ((double)walk->steps > FREE_STEPS)
        return FAIL(err, "comparing the animations passes the limit on work at %" PRId64 " ms",
                    walk->time);
    if (!needs_count)
        return true;
    return pixel_changes_find(walk->comparison,
                              (struct comparison_extras){.clusters = walk->clusters}, walk->changes,
                              err);
}

bool playback_changes_find(struct playback *before, struct playback *after,
                           const struct tolerance *tolerance, struct comparison_extras extras,
                           struct pixel_changes *changes, struct error *err)
{
    const struct playback_state *a = playback_state(before), *b = playback_state(after);
    struct comparison comparison = {a->row_source, b->row_source, .tolerance = tolerance};
    struct walk walk = {before, after, comparison, changes, .clusters = extras.clusters};
    if (!pixel_changes_find(comparison, extras, changes, err))
        return false;
    if (!a->is_animated && !b->is_animated)
        return true;
    while (!changes->differ && !has_seen_all(a, b, walk.time, walk.rest_start))
        if (!take_step(&walk, err))
            return false;
    changes->is_timed = changes->count > 0;
    changes->time = walk.time;
    if (!changes->differ && a->until != FOR_EVER && b->until != FOR_EVER && !stop_together(a, b)) {
        changes->differ = true;
        changes->plays_differ = true;
    }
    return true;
}
