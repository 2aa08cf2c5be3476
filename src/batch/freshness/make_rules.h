/* make_rules.h: the syntax of a depfile: writing rules, and knowing ours again. Any name stays a
 * name, whatever it holds. */
#pragma once

#include "base/memory.h"

struct make_rule {
    string_list targets, prerequisites;
};

/* Makes the text, which ends with an empty rule for each prerequisite, so that make goes on when
 * that file is gone. The caller frees the items. */
struct bytes make_rules_print(const struct make_rule *rules, size_t count);

/* Returns NULL unless the text has the form that make_rules_print() gives. */
const char *make_rules_first_target(struct arena *arena, const char *text);
