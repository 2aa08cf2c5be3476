/* rules.h: the table of lint's rules. A new rule is a function in checks.h and a row in rules.c. */
#pragma once

#include "lint/checks.h"

enum severity { SEVERITY_ERROR, SEVERITY_WARNING };

struct rule {
    const char *name;
    enum severity severity;
    unsigned kinds; /* These are the bits of `enum element_kind` for which `check` is called. */
    element_check *check;
};

/* The last row has no name. */
extern const struct rule rules[];

/* A set of rules has one bit for each row. */
static inline unsigned rule_bit(const struct rule *rule)
{
    return 1U << (rule - rules);
}

/* The names are in the order of the table, and end with NULL. */
const char *const *rule_names(struct arena *arena);
