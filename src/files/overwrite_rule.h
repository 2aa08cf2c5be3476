/* overwrite_rule.h: the one rule on which files an output may replace: an empty file, a file that
 * tmrender wrote, or an image that no Tiled file uses. Whatever the inputs of the run name is
 * spared too, even if it is ours or missing. One thread adds; after that any number may ask. */
#pragma once

#include "base/error.h"
#include "base/memory.h"
#include "files/file_source.h"

struct overwrite_rule;

/* The inputs are in `files`. codec/mark.h has the part of the rule that knows images. */
struct overwrite_rule *overwrite_rule_new(struct arena *arena, const struct file_source *files,
                                          file_test is_image);
/* Spares a file that the run reads, or that an input names. `user` is the input to name in a
 * refusal. */
void overwrite_rule_add_file(struct overwrite_rule *rule, const char *path, const char *user);
/* Spares a file that is only the value of an input's property, unless the file is ours. */
void overwrite_rule_add_property_file(struct overwrite_rule *rule, const char *path,
                                      const char *user);

/* What the content of an existing file says of its author. */
enum authorship {
    AUTHORSHIP_FOREIGN,
    AUTHORSHIP_UNMARKED, /* The image may be an earlier output, or someone's art. */
    AUTHORSHIP_OURS,
};

/* Each kind of output knows its own files. `judge` gets a regular file that is not empty. */
struct output_kind {
    enum authorship (*judge)(const void *context, const char *path);
    const void *context;
};

/* Fails if writing or removing `path` would break the rule, or if it is a folder. A stream is
 * allowed. */
bool overwrite_allows_kind(const struct overwrite_rule *rule, const char *path,
                           struct output_kind kind, struct error *err);
/* The same for a file that is ours if it has `signature` in its first kilobyte. */
bool overwrite_allows_side_file(const struct overwrite_rule *rule, const char *path,
                                const char *signature, struct error *err);
/* Only the part of the rule that needs no look at the content: fails if `path` is an input, a
 * folder, or named as Tiled's files are. */
bool overwrite_allows_name(const struct overwrite_rule *rule, const char *path, struct error *err);
/* Fails only if `path` is an input. */
bool overwrite_spares_inputs(const struct overwrite_rule *rule, const char *path,
                             struct error *err);
/* For a new map or atlas, which becomes the user's own work: fails if anything is at `path`. */
bool overwrite_allows_new_source(const char *path, struct error *err);
