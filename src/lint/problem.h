/* problem.h: what lint finds. */
#pragma once

#include "base/memory.h"

struct rule;

struct place {
    const char *file;
    int line; /* It is 1 for a whole file. */
};

struct problem {
    const struct rule *rule;
    struct place place;
    const char *message;
};

typedef LIST(struct problem) problem_list;
