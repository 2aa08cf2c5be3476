/* reuse.h: decides which outputs of a plan are up to date, and so need not be made. An output is up
 * to date if its seal has the right fingerprint, or if an earlier round of the same watch made it
 * from the same files. Threads may ask about different outputs at once.
 *
 * A fingerprint sums up all that decides the bytes of an output: the version of the program, the
 * options, and each file that the input names, or that file's absence. Folders have no part in it,
 * so a project may be moved. */
#pragma once

#include "batch/batch.h"
#include "output/seal.h"

/* What the last round of a watch made. It starts zeroed. */
struct watch_history {
    struct arena arena;
    struct dictionary *outputs;
    struct scan_memory *scans; /* The watch itself makes it. */
    int64_t round_count;       /* The watch itself counts those that are over. */
};

/* All zero reuses nothing. Otherwise the plan must be made with `reuses_outputs`. */
struct reuse_options {
    bool is_incremental;                  /* Outputs carry fingerprints. */
    struct watch_history *history;        /* It is NULL unless this is a round of a watch. */
    struct digest options;                /* It stands for those that shape the outputs. */
    const struct file_source *font_files; /* Fonts may lie where inputs may not. */
};

/* Describes outputs that are folders, each with a page whose seal holds the fingerprint. It is all
 * zero if the outputs are images. Any thread may call the functions. */
struct folder_outputs {
    void *context;
    const char *(*page_path)(void *context, struct arena *arena, const struct output_job *output);
    /* Sums up what the output shows of other inputs, such as where its doors lead. */
    struct digest (*sum_links)(void *context, const struct output_job *output);
    /* Sums up the folder's other files, as they are on the disk. */
    struct digest (*sum_parts)(void *context, const struct output_job *output);
};

struct reuse;

/* Borrows the plan and the options. Call it before any input is loaded for drawing. */
struct reuse *reuse_start(const struct plan *plan, const struct reuse_options *options,
                          struct folder_outputs folders);
/* Frees it, and leaves what has been learnt in the history. An output whose files changed during
 * the run may not show what its fingerprint says, and so loses that. */
bool reuse_end(struct reuse *reuse, struct error *err);

/* Whether the output is to be left alone. That goes too for one that would only fail again as it
 * did in the last round. */
bool reuse_keeps(struct reuse *reuse, const struct output_job *output);
/* Whether an output that is kept had looked for fonts. */
bool reuse_needed_fonts(const struct reuse *reuse, const struct output_job *output);
/* Returns the observer for the scenes of an output that is to be made. It also tells `next`. */
struct path_observer reuse_observe(struct reuse *reuse, const struct output_job *output,
                                   struct path_observer next);
/* Gives an output that has just been made its fingerprint, if outputs carry them. */
bool reuse_note_made(struct reuse *reuse, const struct output_job *output, struct error *err);
void reuse_note_failed(struct reuse *reuse, const struct output_job *output);
/* For an output that is many files. A watch remembers their number while it keeps the output. */
void reuse_note_file_count(struct reuse *reuse, const struct output_job *output, int64_t count);
int64_t reuse_file_count(const struct reuse *reuse, const struct output_job *output);

enum reuse_outcome { OUTPUT_MADE, OUTPUT_KEPT, OUTPUT_FAILED };

/* An output that is neither kept nor known to fail counts as made. */
enum reuse_outcome reuse_outcome(const struct reuse *reuse, const struct output_job *output);
