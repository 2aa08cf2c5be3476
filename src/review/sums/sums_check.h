/* sums_check.h: judges one picture against its line in a file of sums. */
#pragma once

#include "review/golden.h"

/* It is golden_judge() for a check that has sums. A verdict's golden is the name of its line. */
bool sums_judge(const struct golden_check *check, size_t index, const struct scene_request *request,
                struct progress progress, struct error *err);
