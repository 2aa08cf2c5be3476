#include "files/overwrite_rule.h"

#include "base/dictionary.h"
#include "files/locate.h"
#include "files/neighbors.h"
#include "files/output_file.h"
#include "files/path.h"
#include "files/references.h"
#include "platform/search.h"

#include <string.h>

enum { SIGNATURE_REACH = 1024 };

#define TILED_FILE "a map, tileset, template or world"

struct overwrite_rule {
    struct arena *arena;
    struct dictionary *users; /* by file_key() */
    struct dictionary *paths_added;
    struct neighbors *neighbors;
    const struct file_source *files;
};

/* The key is the same for all names of one file, even if it is yet to be made. */
static const char *file_key(struct arena *arena, const char *path)
{
    const char *key = file_identity_key(arena, &disk_files, path);
    return key ? key : output_file_place(arena, path);
}

static void add_user(struct overwrite_rule *rule, const char *path, const char *user)
{
    struct arena scratch = {0};
    const char *key = file_key(&scratch, path);
    void **known = dictionary_slot(rule->users, key, strlen(key));
    if (!*known)
        *known = arena_string(rule->arena, user);
    arena_free(&scratch);
}

struct overwrite_rule *overwrite_rule_new(struct arena *arena, const struct file_source *files,
                                          file_test is_image)
{
    struct overwrite_rule rule = {.arena = arena,
                                  .users = dictionary_new(arena),
                                  .paths_added = dictionary_new(arena),
                                  .neighbors = neighbors_new(arena, files, is_image),
                                  .files = files};
    add_user(&rule, "/dev/stdin", "standard input");
    return arena_copy(arena, &rule, 1, sizeof rule);
}

void overwrite_rule_add_file(struct overwrite_rule *rule, const char *path, const char *user)
{
    if (!dictionary_add_key(rule->paths_added, path))
        return;
    const char *found = file_locate(rule->arena, rule->files, arena_string(rule->arena, path));
    add_user(rule, found, user);
    neighbors_add_input(rule->neighbors, found);
}

void overwrite_rule_add_property_file(struct overwrite_rule *rule, const char *path,
                                      const char *user)
{
    neighbors_add_reference(rule->neighbors, path, user);
}

static bool check_users(const struct overwrite_rule *rule, struct arena *scratch, const char *path,
                        struct error *err)
{
    const char *key = file_key(scratch, path);
    const char *user = dictionary_find(rule->users, key, strlen(key));
    return !user ||
           FAIL(err, "%s: refusing to overwrite an input: %s uses this file; choose another output",
                path, user);
}

bool overwrite_spares_inputs(const struct overwrite_rule *rule, const char *path, struct error *err)
{
    struct arena scratch = {0};
    bool spares = check_users(rule, &scratch, output_file_destination(&scratch, path), err);
    arena_free(&scratch);
    return spares;
}

static bool has_type(struct destination destination, enum file_type type)
{
    return destination.exists && destination.status.type == type;
}

static bool is_stream(struct destination destination)
{
    if (has_type(destination, FILE_LINK))
        return output_file_is_stream(destination.path);
    return has_type(destination, FILE_SPECIAL);
}

static bool check_name(const struct overwrite_rule *rule, struct arena *scratch,
                       struct destination destination, struct error *err)
{
    const char *path = destination.path;
    if (!path_name(path)[0] || has_type(destination, FILE_FOLDER))
        return FAIL(err, "%s: this is a folder; name the file to write", path);
    if (!check_users(rule, scratch, path, err))
        return false;
    if (has_tiled_extension(path))
        return FAIL(err, "%s: refusing to %s " TILED_FILE, path,
                    destination.exists ? "overwrite" : "give an output the name of");
    return true;
}

/* The only link that is a destination is one such as /dev/stdout, which is appended to. */
static bool has_content_to_lose(struct destination destination)
{
    return has_type(destination, FILE_REGULAR) && destination.status.size > 0;
}

static bool check_content(const struct overwrite_rule *rule, struct arena *scratch,
                          const char *path, const char *destination, struct output_kind kind,
                          struct error *err)
{
    enum authorship authorship = kind.judge(kind.context, destination);
    if (authorship == AUTHORSHIP_OURS)
        return true;
    /* Another shard may have removed a file of ours while it was being judged. */
    if (!has_content_to_lose(output_file_look_up(scratch, destination)))
        return true;
    if (authorship == AUTHORSHIP_UNMARKED) {
        const char *user = neighbors_find_user(rule->neighbors, path);
        return !user ||
               FAIL(err, "%s: refusing to overwrite an image that %s uses; choose another output",
                    path, user);
    }
    if (references_read(scratch, destination).is_tiled_file)
        return FAIL(err, "%s: refusing to overwrite " TILED_FILE, path);
    return FAIL(err, "%s: refusing to replace a file that tmrender did not write", path);
}

/* A kind with no judge leaves the content unchecked. */
static bool check_output(const struct overwrite_rule *rule, struct arena *scratch, const char *path,
                         struct output_kind kind, struct error *err)
{
    if (!strcmp(path, "-"))
        return true;
    struct destination destination = output_file_look_up(scratch, path);
    if (is_stream(destination))
        return true;
    if (!check_name(rule, scratch, destination, err))
        return false;
    if (!kind.judge || !has_content_to_lose(destination))
        return true;
    return check_content(rule, scratch, path, destination.path, kind, err);
}

bool overwrite_allows_kind(const struct overwrite_rule *rule, const char *path,
                           struct output_kind kind, struct error *err)
{
    struct arena scratch = {0};
    bool allowed = check_output(rule, &scratch, path, kind, err);
    arena_free(&scratch);
    return allowed;
}

bool overwrite_allows_name(const struct overwrite_rule *rule, const char *path, struct error *err)
{
    return overwrite_allows_kind(rule, path, (struct output_kind){0}, err);
}

static enum authorship judge_by_signature(const void *signature, const char *path)
{
    unsigned char head[SIGNATURE_REACH];
    ptrdiff_t size = file_read_start(&disk_files, path, head, sizeof head);
    bool is_signed = size > 0 && find_bytes(head, (size_t)size, signature, strlen(signature));
    return is_signed ? AUTHORSHIP_OURS : AUTHORSHIP_FOREIGN;
}

bool overwrite_allows_side_file(const struct overwrite_rule *rule, const char *path,
                                const char *signature, struct error *err)
{
    return overwrite_allows_kind(rule, path, (struct output_kind){judge_by_signature, signature},
                                 err);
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
