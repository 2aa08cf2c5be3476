/* verdict.h: what came of checking one picture against its golden. */
#pragma once

#include "review/pixels/pixel_changes.h"

enum verdict_kind {
    VERDICT_PASSED,
    VERDICT_UPDATED,
    VERDICT_PRUNED,
    VERDICT_DIFFERENT,
    VERDICT_MISSING,   /* The picture has no golden. */
    VERDICT_UNCLAIMED, /* No map gives the golden's picture any more. */
    VERDICT_ERROR,
    VERDICT_KINDS
};

struct verdict {
    enum verdict_kind kind;
    const char *input;           /* If no map claims the golden, it is the golden. */
    const char *golden;          /* It is NULL if the input failed before it had one. */
    const char *message;         /* A pass has NULL. */
    struct pixel_changes pixels; /* Only the size after is set, unless the two were compared. */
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
