/* lone_map_plan.h: makes the web map of one map or world, in the folder itself. */
#pragma once

#include "webmap/site_plan.h"

/* It is as site_write(), for a request with one input. Shards share out the web tiles. */
bool lone_map_write(const struct plan_request *request, const struct site_settings *settings,
                    bool *all_written, struct error *err);
