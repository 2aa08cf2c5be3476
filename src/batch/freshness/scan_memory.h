/* scan_memory.h: what planning learnt of each input in one round of a watch, so that the next round
 * reads only the inputs whose files have been edited. One thread may keep results while others
 * recall them. */
#pragma once

#include "batch/plan.h"
#include "batch/planned_input.h"

struct scan_memory;

/* It lasts as long as `arena`. */
struct scan_memory *scan_memory_new(struct arena *arena);

/* Begins a round, and forgets all but the last one. The keys of `edited` are the paths whose
 * content has changed since that. It is borrowed for the round, and is NULL if anything else has
 * changed. */
void scan_memory_start_round(struct scan_memory *memory, const struct dictionary *edited);
/* The last round's result, which lasts for this round, or NULL if it may no longer hold. */
const struct scan_result *scan_memory_recall(const struct scan_memory *memory,
                                             const struct plan *plan, struct input_file file);
/* Copies a result for the next round. */
void scan_memory_keep(struct scan_memory *memory, const struct scan_result *result);
