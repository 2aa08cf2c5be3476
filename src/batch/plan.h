/* plan.h: settles, before anything is drawn, which pictures a run makes, what each is called, and
 * which files none may replace. Every shard plans the whole run, and so reaches the same verdicts.
 * Plans share no state, so a process may make any number. Any thread may question a plan. */
#pragma once

#include "base/shard.h"
#include "batch/inputs.h"
#include "batch/path_template.h"
#include "render/session.h"

struct scan_memory;

/* Sees each input that loads, with its cells and details, on any thread. */
struct input_visitor {
    void (*visit)(void *context, const char *path, const struct session *session);
    void *context;
};

struct plan_request {
    struct input_request inputs;
    struct session_options session; /* The plan's own warnings go to `scene.warnings` in it. */
    const char *target;             /* It is a file, a folder or a template. */
    bool is_literal;                /* The target is one file, whatever it looks like. */
    bool force;                     /* Outputs may replace files that tmrender did not write. */
    struct encode_options encoding;
    const char *format_extension; /* If it is NULL, the target's extension chooses the format. */
    int64_t frame_count, frame_duration; /* With no frames, a picture has one unnumbered image. */
    struct position part_size; /* Unless it is 0, each picture is split into images of this size. */
    struct shard shard;
    bool may_be_empty;  /* It is no error if the inputs give no picture, since more may arrive. */
    bool lists_sources; /* The files that each input depends on are listed, as for a depfile. */
    /* Outputs that are up to date will be left alone. So sources are listed, and each input is read
     * again after their fingerprint is taken, lest an edit in between be missed. */
    bool reuses_outputs;
    struct scan_memory *scan_memory;    /* It is NULL unless this is a round of a watch. */
    struct input_visitor input_visitor; /* It may be zeroed. If not, `scan_memory` is not used. */
    /* The outputs may only be read, as goldens are, so the plan does not judge what they hold. The
     * caller asks overwrite_allows() before it writes one. */
    bool compares_first;
    /* The target names the lines of a sums file, and not files. An input's name then always keeps
     * its extension, so that it does not depend on which other inputs there are. */
    bool has_names_only;
};

/* One image to make: a picture, or one frame of it. */
struct output_job {
    size_t number;       /* It is the place among this shard's outputs. */
    const char *input;   /* It is as the user named it. */
    const char *path;    /* It is that of the image or golden. */
    const char *failure; /* It is set if the picture cannot be made. `path` may then be NULL. */
    struct focus focus;
    int64_t frame;
};

typedef LIST(struct output_job) output_list;

typedef LIST(struct planned_input) planned_input_list;

/* Other modules only read its members. */
struct plan {
    struct arena arena;
    struct plan_request request; /* The format of its encoding is settled. */
    struct path_template target; /* It names the outputs, even if a file or folder was asked for. */
    struct input_files files;    /* They are all that were named or found, maps or not. */
    planned_input_list inputs;   /* They are those of all shards. */
    input_file_list broken_files;          /* A search passed over these, but they may be maps. */
    output_list outputs;                   /* They are those of this shard. */
    struct overwrite_rule *overwrite_rule; /* It protects all the files that the inputs name. */
    struct shared_cache *cache;
    struct dictionary *claims; /* It has the paths of all shards' outputs, each in one spelling. */
};

/* Borrows what the request points to. Returns NULL if the run as a whole makes no sense. A fault of
 * one input goes in its outputs. */
struct plan *plan_new(const struct plan_request *request, struct error *err);
void plan_free(struct plan *plan); /* accepts NULL */

/* Whether an output of any shard has this path. */
bool plan_claims(const struct plan *plan, const char *path);
/* Whether a folder is searched, or several files are named. */
bool plan_has_many_inputs(const struct plan *plan);
