/* overwrite_rule.h: the earlier interface of output/overwrite_rule.h, until its callers move. */
#pragma once

#include "output/overwrite_rule.h"

struct overwrite_rule *overwrite_rule_new(struct arena *arena, const struct file_source *files,
                                          file_test is_image);
enum authorship { AUTHORSHIP_FOREIGN, AUTHORSHIP_UNMARKED, AUTHORSHIP_OURS };
struct output_kind {
    enum authorship (*judge)(const void *context, const char *path);
    const void *context;
};
bool overwrite_allows_kind(const struct overwrite_rule *rule, const char *path,
                           struct output_kind kind, struct error *err);
bool overwrite_allows_side_file(const struct overwrite_rule *rule, const char *path,
                                const char *signature, struct error *err);
bool overwrite_spares_inputs(const struct overwrite_rule *rule, const char *path,
                             struct error *err);
