/* plan.h: settles, before anything is drawn, which pictures a run makes, what each is called, and
 * which files none may replace. Every shard plans the whole run, and so reaches the same verdicts.
 * A finished plan is read-only. */
#pragma once

#include "batch/inputs.h"
#include "cli/options/options.h"
#include "codec/mark.h"
#include "files/overwrite_rule.h"

/* One picture. */
struct output_job {
    size_t number;       /* its place among this shard's */
    const char *input;   /* as the user named it */
    const char *path;    /* of its image or golden */
    const char *failure; /* NULL unless it cannot be made; `path` may then be NULL */
    int64_t member;      /* the one map of a world that it shows, or -1 */
    int64_t layer;       /* the one layer that it shows, counted through the world, or -1 */
    int64_t frame;
    const struct claim *claim; /* private to the plan */
};

struct plan {
    struct arena arena;
    const struct options *options;
    const char *target;             /* as a template */
    struct encode_options encoding; /* for all its images */
    struct overwrite_rule *overwrite_rule;
    LIST(struct output_job) outputs; /* this shard's */
    struct input_files files;        /* as they were named and found, maps or not */

    /* The rest is for batches, depfiles and goldens. */
    struct planned_input {
        const char *path;
        size_t first_output, output_count;
        struct session *session; /* if it is loaded already; the batch takes it over */
        string_list sources;     /* only if there is to be a depfile */
        const struct scanned_input *scanned;
        const char *stem; /* its {path} */
    } * inputs;
    size_t input_count;
    struct shared_cache *cache;
    struct dictionary *claims;
};

struct plan_request {
    const char *const *inputs; /* files, folders or "-"; --files-from adds to them */
    size_t input_count;
    const char *target; /* a file, a folder or a template */
    bool is_literal;    /* `target` is one file, whatever it looks like */
    /* The targets are read, and the command asks overwrite_allows_image() before it writes one. */
    bool compares_first;
};

/* NULL if the run as a whole makes no sense. A fault of one input goes in its shots. */
struct plan *plan_new(const struct options *options, struct plan_request request,
                      struct error *err);
void plan_free(struct plan *plan); /* accepts NULL */

/* Whether a shot of any shard has this path. */
bool plan_claims(const struct plan *plan, const char *path);
