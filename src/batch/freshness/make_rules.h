/* make_rules.h: the syntax of a depfile: writing rules, and knowing ours again. Any name stays a
 * name, whatever it holds. */
#pragma once

#include "base/memory.h"

#include <stdbool.h>

/* A prerequisite that is `folder` once `globs` find a file that they do not find now. */
struct make_condition {
    const char *folder;
    const char *start;        /* Each glob begins with this path. */
    const char *const *globs; /* These follow it. The list ends in NULL. */
};

struct make_rule {
    string_list targets, prerequisites;
    LIST(struct make_condition) conditions;
};

/* Makes the text, which ends with an empty rule for each prerequisite, so that make goes on when
 * that file is gone. The caller frees the items. */
struct bytes make_rules_print(const struct make_rule *rules, size_t count);

/* Whether the file has just the form that make_rules_print() gives, in this or any earlier release,
 * with only images as the targets of its rules. It can carry no mark, since Ninja reads no
 * comments. */
bool make_rules_are_ours(const char *path, bool (*is_image)(const void *context, const char *name),
                         const void *context);
