/* plan_private.h: the inside of a plan, which only batch/ sees. */
#pragma once

#include "batch/path_template.h"
#include "batch/plan.h"

/* What one picture of an input shows, at every frame. */
struct subject {
    int64_t member, layer; /* as in an output_job */
    const char *map_name, *layer_name;
};

#define WHOLE_INPUT ((struct subject){.member = -1, .layer = -1, .map_name = "", .layer_name = ""})

struct planned_input {
    struct input_file file;
    LIST(struct subject) subjects;   /* none after a failure, which is in `file` */
    LIST(struct subject) unselected; /* layers that only the options leave out */
    bool is_world;
    string_list sources; /* only if the request lists them */
    /* It is kept if it cannot be read again, or is the only input. The batch takes it over. */
    struct session *session;
    const char *stem; /* its {path} */
    size_t first_output, output_count;
};

struct plan {
    struct arena arena;
    struct plan_request request;
    struct path_template target;
    struct input_files files; /* as they were named and found, maps or not */
    LIST(struct planned_input) inputs;
    output_list outputs;
    struct overwrite_rule *overwrite_rule;
    struct shared_cache *cache;
    struct dictionary *claims; /* by output_file_place() */
};

/* Reads each of the plan's files for what it names and the pictures that it gives. This fills the
 * inputs and the overwrite rule, and warns of selectors that match nothing. Files that a search
 * found and that are not maps are left out, with a warning if they are broken. */
void plan_scan_inputs(struct plan *plan);

/* The layer that an output's `layer` counts to, or NULL if there are fewer. */
const struct layer *world_layer_at(const struct world *world, int64_t number);
