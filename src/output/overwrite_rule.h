/* overwrite_rule.h: the one rule on which files tmrender may replace or delete.
 *
 *   1. A file that the run reads or names, or with an extension of Tiled's, is never touched.
 *   2. An empty file, or one that tmrender wrote, may be replaced or deleted.
 *   3. Another image may be replaced if the user chose that very file, unless a Tiled file of its
 *      project uses it.
 *   4. Anything else stays, unless the run is forced.
 *
 * One thread adds the run's files to a rule; after that any number may ask. */
#pragma once

#include "files/file_source.h"

struct overwrite_rule;

/* It lives as long as `arena`. The run's inputs are in `files`. */
struct overwrite_rule *overwrite_rule_create(struct arena *arena, const struct file_source *files,
                                             bool is_forced);
/* Spares a file that the run reads, or that an input names, even if it is missing. `user` is the
 * input to name in a refusal. */
void overwrite_rule_add_file(struct overwrite_rule *rule, const char *path, const char *user);
void overwrite_rule_add_files(struct overwrite_rule *rule, string_list paths, const char *user);
/* Spares the files that are only values of an input's properties, unless they are ours: a map may
 * well name its own preview. */
void overwrite_rule_add_property_files(struct overwrite_rule *rule, string_list paths,
                                       const char *user);
bool overwrite_is_forced(const struct overwrite_rule *rule);

enum overwrite_scope {
    OVERWRITE_OURS,
    OVERWRITE_ANY_IMAGE, /* The output is an image whose path was typed in full, or a golden. */
};

/* Fails, saying why, unless an output may be written to `path`. A stream is always allowed. */
bool overwrite_allows(const struct overwrite_rule *rule, const char *path,
                      enum overwrite_scope scope, struct error *err);
/* Applies only the first part of the rule, and refuses a folder. */
bool overwrite_allows_name(const struct overwrite_rule *rule, const char *path, struct error *err);
/* For a new map or atlas, which becomes the user's own work: fails if anything is at `path`. */
bool overwrite_allows_new_source(const char *path, struct error *err);

enum removal { REMOVAL_NEVER, REMOVAL_NEEDS_FORCE, REMOVAL_ALLOWED };

enum removal overwrite_judge_removal(const struct overwrite_rule *rule, const char *path);
/* Deletes a file that is no longer wanted, if the rule allows. A file that only a forced run would
 * delete gets a warning. Fails only if the system does. */
bool overwrite_remove_stale(const struct overwrite_rule *rule, const char *path,
                            const struct warning_sink *warnings, struct error *err);

/* A folder's project is the nearest folder above it that has .git or a .tiled-project; else the
 * current folder, if that is above it; else the folder itself. This gives its real path with a
 * slash at the end, or NULL if `path` does not exist. */
const char *project_root_of(struct arena *arena, const char *path);
