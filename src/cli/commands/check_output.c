#include "cli/commands/check_output.h"

#include "cli/messages.h"
#include "files/path.h"

#include <inttypes.h>
#include <string.h>

void check_print_line(struct byte_sink *out, const char *label, const char *text)
{
    report_clear_bar();
    sink_format(out, "%s ", label);
    print_escaped(out, text);
    sink_text(out, "\n");
    /* A failed write is reported at the end of the run. */
    struct error ignored;
    sink_flush(out, &ignored);
}

static const char *describe_image(struct arena *arena, const struct verdict *verdict)
{
    if (verdict->unseen_change)
        return verdict->unseen_change;
    if (verdict->pixels.differ)
        return pixel_changes_describe(arena, &verdict->pixels);
    return verdict->kind == VERDICT_MISSING ? "the golden is missing; --update writes it"
                                            : "written";
}

static const char *describe_sum(struct arena *arena, const struct verdict *verdict)
{
    const struct pixel_changes *pixels = &verdict->pixels;
    if (verdict->kind == VERDICT_MISSING)
        return "the sum is missing; --update writes it";
    if (verdict->kind == VERDICT_UPDATED)
        return "written";
    if (verdict->is_disputed)
        return "a merge has left two sums; --update writes the right one";
    const char *change = "the picture has changed";
    if (pixels->resized)
        change = arena_format(
            arena, "the size changed from %" PRId64 "x%" PRId64 " to %" PRId64 "x%" PRId64,
            pixels->size_before.x, pixels->size_before.y, pixels->size_after.x,
            pixels->size_after.y);
    return arena_format(arena, "%s; 'tmrender diff --git REVISION --report DIR' shows how", change);
}

const char *check_describe(struct arena *arena, const struct verdict *verdict, bool is_sum)
{
    const char *finding = is_sum ? describe_sum(arena, verdict) : describe_image(arena, verdict);
    /* A line of sums is usually named after its input. */
    if (!strcmp(path_kept_inside(arena, verdict->golden), path_kept_inside(arena, verdict->input)))
        return finding;
    return arena_format(arena, "%s: %s", verdict->golden, finding);
}

size_t check_print_summary(struct byte_sink *out, const struct verdicts *verdicts)
{
    size_t passed = verdicts->count_of[VERDICT_PASSED];
    size_t updated = verdicts->count_of[VERDICT_UPDATED];
    size_t pruned = verdicts->count_of[VERDICT_PRUNED];
    size_t failed = verdicts->count - passed - updated - pruned;
    report_clear_bar();
    sink_format(out, "%zu passed, %zu failed", passed, failed);
    if (updated)
        sink_format(out, ", %zu updated", updated);
    if (pruned)
        sink_format(out, ", %zu pruned", pruned);
    sink_text(out, "\n");
    return failed;
}
