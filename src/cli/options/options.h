/* options.h: all that the command line can ask for, and the parser. */
#pragma once

#include "cli/options/check_options.h"
#include "cli/options/generate_options.h"
#include "cli/options/pyramid_options.h"
#include "codec/encode.h"
#include "files/file_source.h"
#include "files/overwrite_rule.h"
#include "render/session.h"

struct command;

/* The `number`th of `count` parts of the work, from 1. All zero is the whole. */
struct shard {
    int64_t number, count;
};

/* It starts zeroed. Strings are borrowed from argv. */
struct options {
    struct arena arena; /* holds the lists, and whatever else an option needs to keep */
    const struct command *command;
    string_list operands;

    struct load_options load;
    struct scene_options scene;
    const char *root;
    const struct file_source *files; /* Inputs are read from here. */
    string_list named_files;         /* that options name and every picture depends on */

    const char *output;
    struct encode_options encoding;
    const char *format_extension; /* that goes with --format; NULL if that is not given */

    const char *input_list, *depfile;
    struct shard shard;
    int64_t frame_count, frame_duration;
    int64_t loop_duration; /* ms; 0 for the animations' own */
    struct position picked_pixel;
    bool quiet, wants_help, wants_version, list_has_nuls, animates, json, picks;

    struct check_options check;
    struct pyramid_options pyramid;
    struct generate_options generate;
};

bool options_parse(struct options *options, int argc, char **argv, struct error *err);
void options_free(struct options *options);

/* How to write the image called `path`: by --format, else by its extension. */
bool options_encoding_for(const struct options *options, const char *path,
                          struct encode_options *encoding, struct error *err);
/* A session that has loaded nothing yet. `cache` may be NULL. */
struct session *options_new_session(const struct options *options, struct shared_cache *cache);
/* Tells the guard of every file that the session's loader knows. */
void overwrite_rule_add_session(struct overwrite_rule *overwrite_rule,
                                const struct session *session, const char *user);
/* For a command that takes no batch: warns of selectors that match in none of its worlds. */
void options_audit_selectors(const struct options *options, const struct world *const *worlds,
                             size_t count);
/* Whether this run's shard has the piece of work that `key` stands for. */
bool options_shard_takes(const struct options *options, uint64_t key);
