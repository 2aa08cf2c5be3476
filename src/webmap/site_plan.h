/* site_plan.h: makes a site of many maps. It finds the markers and named objects of every input, so
 * that doors and the search can name any of them, and then draws this shard's maps. */
#pragma once

#include "base/tally.h"
#include "batch/freshness/reuse.h"
#include "webmap/options.h"

struct site_settings {
    const struct pyramid_options *options;
    struct reuse_options reuse;
    struct tally *tally; /* It may be NULL. */
    struct batch_monitor monitor;
};

/* The request's target is the site's folder. A map that fails is reported to the monitor, keeps any
 * page that it had, and leaves `all_written` false. The function itself fails if the site does. */
bool site_write(const struct plan_request *request, const struct site_settings *settings,
                bool *all_written, struct error *err);
