/* render_plan.h: writes the images of a plan, and the depfile that names their sources. */
#pragma once

#include "base/tally.h"
#include "batch/freshness/reuse.h"

struct render_settings {
    bool animates;
    int64_t loop_duration; /* It is in ms, or 0 for the animations' own. */
    const char *depfile;   /* It may be NULL. Otherwise the plan must list its sources. */
    struct reuse_options reuse;
    struct tally *tally; /* It may be NULL. */
    struct batch_monitor monitor;
};

/* An image that fails is reported to the monitor, and leaves `all_written` false. The function
 * itself fails only if the depfile or a fingerprint cannot be written. */
bool render_plan(struct plan *plan, const struct render_settings *settings, bool *all_written,
                 struct error *err);
