#include "output/overwrite_rule.h"

#include "base/dictionary.h"
#include "files/locate.h"
#include "files/output_file.h"
#include "files/path.h"
#include "load/file_kind.h"
#include "output/project_search.h"
#include "output/seal.h"

#include <errno.h>
#include <string.h>

struct spared_files {
    struct dictionary *users; /* It gives the input that names a file, by the file's key. */
    struct dictionary *paths; /* Its keys are the names that have been added. */
};

struct overwrite_rule {
    struct arena *arena;
    const struct file_source *files;
    bool is_forced;
    struct spared_files inputs, property_files;
    struct project_search *projects;
};

/* The key is the same for all names of one file, even if it is yet to be made. */
static const char *file_key(struct arena *arena, const char *path)
{
    const char *key = file_identity_key(arena, &disk_files, path);
    return key ? key : output_file_place(arena, path);
}

static void add_user(struct overwrite_rule *rule, struct dictionary *users, const char *path,
                     const char *user)
{
    struct arena scratch = {0};
    const char *key = file_key(&scratch, path);
    void **known = dictionary_slot(users, key, strlen(key));
    if (!*known)
        *known = arena_string(rule->arena, user);
    arena_free(&scratch);
}

struct overwrite_rule *overwrite_rule_create(struct arena *arena, const struct file_source *files,
                                             bool is_forced)
{
    struct project_search projects = {files, arena_child(arena), .lock = MUTEX_INITIALIZER};
    struct overwrite_rule rule = {arena,
                                  files,
                                  is_forced,
                                  .inputs = {dictionary_new(arena), dictionary_new(arena)},
                                  .property_files = {dictionary_new(arena), dictionary_new(arena)},
                                  .projects = arena_copy(arena, &projects, 1, sizeof projects)};
    add_user(&rule, rule.inputs.users, "/dev/stdin", "standard input");
    return arena_copy(arena, &rule, 1, sizeof rule);
}

/* A name that lacks its extension also stands for each file that would be found first if it came.
 * This counts the `implied_extensions` that give such a file. */
static size_t count_rival_endings(const struct overwrite_rule *rule, const char *path,
                                  const char *found)
{
    size_t count = implied_extension_index(path, found);
    bool may_lack_extension = !has_image_extension(path) && !may_be_tiled_file(path);
    if (may_lack_extension && !file_exists(rule->files, found))
        while (implied_extensions[count])
            count++;
    return count;
}

void overwrite_rule_add_file(struct overwrite_rule *rule, const char *path, const char *user)
{
    if (!dictionary_add_key(rule->inputs.paths, path))
        return;
    struct arena scratch = {0};
    const char *found = file_locate(&scratch, rule->files, path);
    add_user(rule, rule->inputs.users, found, user);
    size_t rival_count = count_rival_endings(rule, path, found);
    for (size_t i = 0; i < rival_count; i++)
        add_user(rule, rule->inputs.users,
                 arena_format(&scratch, "%s%s", path, implied_extensions[i]), user);
    arena_free(&scratch);
}

void overwrite_rule_add_property_file(struct overwrite_rule *rule, const char *path,
                                      const char *user)
{
    if (!dictionary_add_key(rule->property_files.paths, path))
        return;
    struct arena scratch = {0};
    add_user(rule, rule->property_files.users, file_locate(&scratch, rule->files, path), user);
    arena_free(&scratch);
}

bool overwrite_is_forced(const struct overwrite_rule *rule)
{
    return rule->is_forced;
}

static bool check_unused(const struct dictionary *users, struct arena *scratch, const char *path,
                         struct error *err)
{
    const char *key = file_key(scratch, path);
    const char *user = dictionary_find(users, key, strlen(key));
    return !user ||
           FAIL(err, "%s: refusing to overwrite an input: %s uses this file; choose another output",
                path, user);
}

static bool has_type(struct destination destination, enum file_type type)
{
    return destination.exists && destination.status.type == type;
}

static bool is_stream(struct destination destination)
{
    if (has_type(destination, FILE_LINK))
        return output_file_is_stream(destination.path);
    return has_type(destination, FILE_SPECIAL) || !strcmp(destination.path, "-");
}

/* A search for maps also reads scripts and XML, which may be the outputs of an earlier run. */
static bool is_own_document(const char *path)
{
    return has_generic_extension(path) && file_authorship(path) == AUTHOR_TMRENDER;
}

static bool check_name(const struct overwrite_rule *rule, struct arena *scratch,
                       struct destination destination, struct error *err)
{
    const char *path = destination.path;
    if (is_stream(destination))
        return true;
    if (!path_name(path)[0] || has_type(destination, FILE_FOLDER))
        return FAIL(err, "%s: this is a folder; name the file to write", path);
    if (!check_unused(rule->inputs.users, scratch, path, err) && !is_own_document(path))
        return false;
    if (has_tiled_extension(path))
        return FAIL(err, "%s: refusing to %s a map, tileset, template or world", path,
                    destination.exists ? "overwrite" : "give an output the name of");
    return true;
}

/* The only link that is a destination is one such as /dev/stdout, which is appended to. */
static bool has_content_to_lose(struct destination destination)
{
    return has_type(destination, FILE_REGULAR) && destination.status.size > 0;
}

/* An empty or missing file counts as ours. */
static enum author find_author(struct arena *scratch, struct destination destination)
{
    if (!has_content_to_lose(destination))
        return AUTHOR_TMRENDER;
    enum author author = file_authorship(destination.path);
    /* Another shard may have removed a file of ours while it was being read. */
    if (author == AUTHOR_OTHER &&
        !has_content_to_lose(output_file_look_up(scratch, destination.path)))
        return AUTHOR_TMRENDER;
    return author;
}

static const char *describe(enum author author)
{
    return author == AUTHOR_EDITED ? "a file that has been edited since tmrender wrote it"
                                   : "a file that tmrender did not write";
}

static bool check_content(const struct overwrite_rule *rule, struct arena *scratch,
                          const char *path, struct destination destination,
                          enum overwrite_scope scope, struct error *err)
{
    enum author author = find_author(scratch, destination);
    if (author == AUTHOR_TMRENDER)
        return true;
    if (!check_unused(rule->property_files.users, scratch, destination.path, err))
        return false;
    if (rule->is_forced)
        return true;
    if (author != AUTHOR_OTHER_IMAGE || scope != OVERWRITE_ANY_IMAGE)
        error_set(err, "%s: refusing to replace %s", path, describe(author));
    else if (project_search_finds_unused(rule->projects, path, err))
        return true;
    error_classify(err, ERROR_FOREIGN_FILE);
    return false;
}

bool overwrite_allows(const struct overwrite_rule *rule, const char *path,
                      enum overwrite_scope scope, struct error *err)
{
    if (!strcmp(path, "-"))
        return true;
    struct arena scratch = {0};
    struct destination destination = output_file_look_up(&scratch, path);
    bool allowed = check_name(rule, &scratch, destination, err) &&
                   check_content(rule, &scratch, path, destination, scope, err);
    arena_free(&scratch);
    return allowed;
}

bool overwrite_allows_name(const struct overwrite_rule *rule, const char *path, struct error *err)
{
    struct arena scratch = {0};
    bool allowed = check_name(rule, &scratch, output_file_look_up(&scratch, path), err);
    arena_free(&scratch);
    return allowed;
}

bool overwrite_allows_new_source(const char *path, struct error *err)
{
    struct arena scratch = {0};
    struct file_status status;
    bool exists = file_get_status(&disk_files, path, KEEP_LINK, &status) ||
                  output_file_look_up(&scratch, path).exists;
    arena_free(&scratch);
    return !exists || FAIL_AS(err, ERROR_SOURCE_EXISTS, "%s exists", path);
}

enum removal overwrite_judge_removal(const struct overwrite_rule *rule, const char *path)
{
    struct arena scratch = {0};
    struct error refusal;
    struct destination destination = output_file_look_up(&scratch, path);
    enum removal removal = REMOVAL_NEVER;
    if (!is_stream(destination) && check_name(rule, &scratch, destination, &refusal)) {
        if (find_author(&scratch, destination) == AUTHOR_TMRENDER)
            removal = REMOVAL_ALLOWED;
        else if (check_unused(rule->property_files.users, &scratch, destination.path, &refusal))
            removal = rule->is_forced ? REMOVAL_ALLOWED : REMOVAL_NEEDS_FORCE;
    }
    arena_free(&scratch);
    return removal;
}

bool overwrite_remove_stale(const struct overwrite_rule *rule, const char *path,
                            const struct warning_sink *warnings, struct error *err)
{
    enum removal removal = overwrite_judge_removal(rule, path);
    if (removal == REMOVAL_NEEDS_FORCE)
        warn(warnings, "%s: this is no longer wanted, but stays, since it is %s; %s deletes it",
             path, describe(file_authorship(path)), setting_name(SETTING_FORCE));
    if (removal != REMOVAL_ALLOWED || system_remove_file(path))
        return true;
    return errno == ENOENT || errno == ENOTDIR ||
           FAIL(err, "%s: cannot remove it: %s", path, strerror(errno));
}
