/* options.h: all that the command line can ask for, and the parser. */
#pragma once
#include "batch/plan.h"
#include "game/doors.h"
#include "generate/generate.h"
#include "lint/rules.h"
#include "review/pixels/tolerance.h"
#include "webmap/options.h"

struct command;

struct check_options {
    const char *golden, *sums, *sum_names, *report_folder, *junit;
    bool updates, prunes;
};

struct diff_options {
    const char *revisions, *report_folder, *markdown, *picture_folder, *picture_url;
};

struct generate_options {
    struct position cells;
    int64_t seed;
    enum map_style style;
};

/* It starts zeroed. Strings are borrowed from argv. */
struct options {
    struct arena arena; /* It holds the lists, and whatever else an option needs to keep. */
    const struct command *command;
    string_list operands;
    string_list given_names;  /* These are the command's options that were given. */
    string_list unused_names; /* These were typed, but the command does not take them. */
    /* Outputs depend on these: the name and then the value of each given option that is not marked
     * INCIDENTAL. */
    string_list shaping_words;

    struct load_options load;
    struct scene_options scene;
    const char *root;
    const struct file_source *files; /* Inputs are read from here. */
    string_list named_files;         /* Options name these, and every picture depends on them. */
    string_list argument_files;      /* Each was read for an @FILE. */
    string_list excludes;

    const char *output;
    bool force; /* Outputs may replace files that tmrender did not write. */
    struct encode_options encoding;
    const char *format_extension; /* It is NULL unless --format is given. */

    const char *input_list, *depfile;
    struct shard shard;
    struct position part_size;
    int64_t frame_count, frame_duration;
    int64_t loop_duration; /* It is in ms, or 0 for the animations' own. */
    struct tolerance tolerance;
    struct position picked_pixel;
    bool picks; /* A pixel was given. */
    bool quiet, wants_help, wants_all_help, wants_version, list_has_nuls, animates, json;

    bool is_incremental, watches;
    /* The history and the log are NULL except in a round of --watch. */
    struct watch_history *watch_history;
    struct file_log *file_log;

    struct door_options doors;
    struct check_options check;
    struct diff_options diff;
    struct lint_options lint;
    struct pyramid_options pyramid;
    struct generate_options generate;
};

/* Fills zeroed options. They are to be freed whatever the result. */
bool options_parse(struct options *options, int argc, char **argv, struct error *err);
/* Warns of options that had no effect. Call it after the command, which learns what kinds of input
 * there are. */
void warn_of_idle_options(const struct options *options);
void options_free(struct options *options);

/* Says how to write the image that -o names: by --format, or else by its extension. */
bool options_output_encoding(const struct options *options, struct encode_options *encoding,
                             struct error *err);
/* Makes a session that has loaded nothing yet. `cache` may be NULL. */
struct session *options_new_session(const struct options *options, struct shared_cache *cache);
/* Makes a request for a batch of all the operands, with -o as its target. */
struct plan_request options_plan_request(const struct options *options);
/* For a command that takes no batch: warns of selectors that match in none of its worlds. Any of
 * those may be NULL. */
void options_audit_selectors(const struct options *options, const struct world *const *worlds,
                             size_t count);
