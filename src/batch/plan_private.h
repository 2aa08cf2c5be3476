/* plan_private.h: the inside of a plan, which only the files that make and run it see. */
#pragma once

#include "batch/plan.h"
#include "batch/planned_input.h"

#define WHOLE_INPUT ((struct subject){{.member = -1, .object = -1, .layer = -1}, "", "", ""})

struct plan {
    struct arena arena;
    struct plan_request request;
    struct path_template target;
    struct input_files files; /* They are all that were named or found, maps or not. */
    planned_input_list inputs;
    input_file_list broken_files;
    output_list outputs;
    struct overwrite_rule *overwrite_rule;
    struct shared_cache *cache;
    struct dictionary *claims; /* It has the paths of all shards' outputs, each in one spelling. */
};

/* Reads each of the plan's files for what it names and the pictures that it gives. This fills the
 * inputs and the overwrite rule, and warns of selectors that match nothing. Files that a search
 * found and that are not maps are left out, with a warning if they are broken. */
void plan_scan_inputs(struct plan *plan);

/* Fills the input's subjects from its loaded session. */
bool plan_list_subjects(struct plan *plan, struct planned_input *input,
                        const struct session *session, struct error *err);
