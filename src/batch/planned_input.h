/* planned_input.h: what a plan knows of each input, and the step of plan_new() that learns it. */
#pragma once

#include "batch/inputs.h"
#include "render/session.h"

struct plan;

/* What one picture of an input shows, at every frame, and the names that its path may use. */
struct subject {
    struct focus focus;
    const char *map_name, *object_name, *layer_name;
};

#define WHOLE_INPUT ((struct subject){{.member = -1, .object = -1, .layer = -1}, "", "", ""})

typedef LIST(struct subject) subject_list;

/* What a picture of one map of a world depends on, besides the world's own file. */
struct member_sources {
    string_list paths;
    struct position position;
};

struct planned_input {
    struct input_file file;
    subject_list subjects; /* There are none after a failure, which is in `file`. */
    /* The input has these subjects too, but the options that select layers and objects leave them
     * out. Their goldens are not stale. A NULL name in one stands for any name. */
    subject_list unselected;
    bool is_world;
    uint64_t
        art_order; /* Inputs that are near in this order have their first tilesets in common. */
    string_list sources; /* They are listed only if the request asks for them. */
    /* These are listed with the sources, if the input is a world that is divided by member. */
    LIST(struct member_sources) members;
    /* It is kept if it cannot be read again, or is the only input. The batch takes it over. */
    struct session *session;
    const char *stem; /* It is the value of {path}. */
    size_t first_output, output_count;
};

/* What planning learned from an input that could be read, as a watch remembers it. */
struct scan_result {
    struct planned_input input; /* Only its subjects, its sources and `is_world` count. */
    bool is_wanted;             /* It is false for another program's file that a search found. */
    string_list other_paths;    /* Some of its sources were found under these names instead. */
    string_list property_files;
    const struct selector_audit *audit; /* It is of this input alone, or NULL if it is unwanted. */
};

/* Reads each of the plan's files for what it names and the pictures that it gives. This fills the
 * inputs and the overwrite rule, and warns of selectors that match nothing. Files that a search
 * found and that are not maps are left out, with a warning if they are broken. */
void plan_scan_inputs(struct plan *plan);
