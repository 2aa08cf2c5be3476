/* entry_files.h: stores the pictures and details of one entry of a report. */
#pragma once

#include "review/report/delta.h"

struct entry_store {
    struct picture_store pictures;
    struct block_store blocks;
    const struct tolerance *tolerance;
};

struct entry_files {
    struct position sizes[VERSION_COUNT]; /* Only the stored picture's is set. */
    struct stored_picture picture;
    struct part_name details;
    struct block_layout delta;
    struct block_layout whole; /* If the picture is kept as blocks, it has no file of its own. */
    struct part_name layouts;  /* This file holds those two. */
};

bool side_has_picture(struct entry_side side);

/* Returns an empty delta for an entry with these sides. The caller frees it. */
struct delta *entry_delta_new(const struct entry_store *store,
                              const struct entry_side sides[VERSION_COUNT]);

/* Fills `files`, which starts zeroed, and stores all but the layouts. Any thread may call this. */
bool entry_files_add(const struct entry_store *store, const struct report_entry *entry,
                     struct entry_files *files, struct error *err);
/* Once all entries have been added, this numbers the blocks of one. The report's bytes depend on
 * the order of these calls. */
bool entry_files_place_blocks(const struct entry_store *store, struct entry_files *files,
                              struct error *err);
/* After that, any thread may store the layouts. */
bool entry_files_add_layouts(const struct entry_store *store, struct entry_files *files,
                             struct error *err);
