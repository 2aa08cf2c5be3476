#include "files/overwrite_rule.h"

struct overwrite_rule *overwrite_rule_new(struct arena *arena, const struct file_source *files,
                                          file_test is_image)
{
    (void)is_image;
    return overwrite_rule_create(arena, files, false);
}

bool overwrite_allows_kind(const struct overwrite_rule *rule, const char *path,
                           struct output_kind kind, struct error *err)
{
    enum authorship author =
        file_size(&disk_files, path) ? kind.judge(kind.context, path) : AUTHORSHIP_OURS;
    if (author == AUTHORSHIP_OURS)
        return overwrite_allows_name(rule, path, err);
    return overwrite_allows(
        rule, path, author == AUTHORSHIP_UNMARKED ? OVERWRITE_ANY_IMAGE : OVERWRITE_OURS, err);
}

bool overwrite_allows_side_file(const struct overwrite_rule *rule, const char *path,
                                const char *signature, struct error *err)
{
    (void)signature;
    return overwrite_allows(rule, path, OVERWRITE_OURS, err);
}

bool overwrite_spares_inputs(const struct overwrite_rule *rule, const char *path, struct error *err)
{
    return overwrite_allows_name(rule, path, err);
}
