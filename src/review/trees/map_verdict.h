/* map_verdict.h: what became of one map or world between two trees. */
#pragma once

#include "review/trees/causes.h"
#include "review/trees/map_pairs.h"

/* Threads share it. */
struct verdict_context {
    struct tree_comparison comparison;
    struct shared_cache *atlas_changes;
    struct report *report; /* It may be NULL. */
};

enum map_outcome {
    MAP_IS_FOREIGN, /* The file is another program's. */
    MAP_UNCHANGED,
    MAP_HAS_ENTRY,
    MAP_NOT_REPORTED, /* Its entry could not be written, and `failure` says why. */
};

/* It starts zeroed. */
struct map_verdict {
    enum map_outcome outcome;
    struct report_entry entry;
    struct error failure;
    /* The entry points into these. */
    struct arena arena;
    struct operand operands[VERSION_COUNT];
    struct pixel_changes pixels;
    struct map_changes changes;
};

/* Also adds the entry to the report, while its pictures are in hand. Only the models are kept. */
void map_verdict_reach(struct map_verdict *verdict, const struct verdict_context *context,
                       const struct map_pair *pair);
/* Leaves it zeroed. */
void map_verdict_clear(struct map_verdict *verdict);
