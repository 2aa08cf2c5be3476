/* web_map.h: makes a web map. That is either a lone map, which shows one input in the folder
 * itself, or a site, which has a folder for each of many inputs, an index and a search. */
#pragma once

#include "base/tally.h"
#include "batch/freshness/reuse.h"
#include "webmap/options.h"

struct web_map_request {
    /* Its target is the folder. Its shards share out the maps of a site, or a lone map's pieces. */
    struct plan_request plan;
    bool is_site;
    const struct pyramid_options *options;
    struct reuse_options reuse;
    struct tally *tally; /* It may be NULL. */
    struct batch_monitor monitor;
};

/* A map that fails is reported to the monitor, keeps any page that it had, and leaves `all_written`
 * false. The function itself fails only if the run as a whole does. */
bool web_map_write(const struct web_map_request *request, bool *all_written, struct error *err);
