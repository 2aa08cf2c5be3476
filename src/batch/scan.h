/* scan.h: reads every input of a run for what planning needs: the files that it names, and the
 * pictures that it gives. */
#pragma once

#include "batch/inputs.h"
#include "batch/path_template.h"
#include "batch/plan.h"

/* What one picture of an input shows, at every frame. */
struct subject {
    int64_t member, layer; /* as in a shot */
    const char *map_name, *layer_name;
};

struct scanned_input {
    struct input_file file;
    LIST(struct subject) subjects;   /* none after a failure, which is in `file` */
    LIST(struct subject) unselected; /* layers that only the options leave out */
    bool is_world;
    string_list sources;     /* only if there is to be a depfile */
    struct session *session; /* kept if it cannot be read again, or is the only input */
};

typedef LIST(struct scanned_input) scanned_list;

/* Fills the plan's guard, and warns of selectors that match nothing. Files that a search found and
 * that are not maps are left out, with a warning if they are broken. The list is in the plan's
 * arena. */
scanned_list scan_inputs(struct plan *plan, const struct input_files *inputs,
                         const struct path_template *template);

/* The layer that a shot's `layer` counts to. NULL if there are fewer. */
const struct layer *world_layer_at(const struct world *world, int64_t number);
