/* verdict.h: what came of checking one picture against its golden. */
#pragma once

#include "review/pixels/pixel_changes.h"

enum verdict_kind {
    VERDICT_PASSED,
    VERDICT_UPDATED,
    VERDICT_PRUNED,
    VERDICT_DIFFERENT,
    VERDICT_MISSING,   /* the golden is */
    VERDICT_UNCLAIMED, /* the picture is: no map gives it any more */
    VERDICT_ERROR,
    VERDICT_KINDS
};

struct verdict {
    enum verdict_kind kind;
    const char *input;           /* the golden, if no map claims it */
    const char *golden;          /* NULL if the input failed before it had one */
    const char *message;         /* NULL for a pass */
    struct pixel_changes pixels; /* only the size after, unless the two were compared */
    const char *unseen_change;   /* If the colours agree and the files do not, this says how. */
    bool is_disputed;            /* A merge has left it with two sums. */
};

struct verdicts {
    struct verdict *items;
    size_t count;
    size_t count_of[VERDICT_KINDS];
};

static inline bool verdict_is_failure(const struct verdict *verdict)
{
    return verdict->kind >= VERDICT_DIFFERENT;
}
