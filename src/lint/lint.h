/* lint.h: finds what is broken in maps, worlds, tilesets and templates. It reads them with the
 * loader that rendering uses, and checks each file once, however many others name it. */
#pragma once

#include "batch/inputs.h"
#include "lint/problem.h"
#include "render/session.h"

struct lint_result {
    problem_list problems; /* These are sorted by file and line. */
    string_list files;     /* These are sorted too. Each was checked, or has a problem. */
};

/* `disabled` is the set of the rules to leave out. The result belongs to `arena`. */
struct lint_result lint_inputs(struct arena *arena, const struct input_files *inputs,
                               const struct session_options *options, unsigned disabled);
