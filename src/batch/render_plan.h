/* render_plan.h: writes the images of a plan, and the depfile that names their sources. */
#pragma once

#include "batch/batch.h"

struct render_settings {
    bool animates;
    int64_t loop_duration; /* in ms, or 0 for the animations' own */
    const char *depfile;   /* It may be NULL. Otherwise the plan must list its sources. */
    struct batch_monitor monitor;
};

/* An image that fails is reported to the monitor, and leaves `all_written` false. The function
 * itself fails only if the depfile cannot be written. */
bool render_plan(struct plan *plan, const struct render_settings *settings, bool *all_written,
                 struct error *err);
