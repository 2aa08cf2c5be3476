#include "output/overwrite_rule.h"

#include "base/dictionary.h"
#include "base/names.h"
#include "base/text.h"
#include "files/locate.h"
#include "files/output_file.h"
#include "files/path.h"
#include "load/file_kind.h"
#include "load/loader.h"
#include "output/seal.h"
#include "platform/threads.h"

#include <ctype.h>
#include <errno.h>
#include <string.h>
#include <strings.h>

enum { MAX_PROJECT_ENTRIES = 100000, IDLE_TILESET_BYTES = 16 * 1024 * 1024 };

struct spared_files {
    struct dictionary *users; /* It gives a file that names another, by the other's key. */
    struct dictionary *paths; /* Its keys are the names that have been added. */
};

/* The loader knows only the names that come before the damage, so the text itself is kept. */
struct broken_file {
    const char *path;
    const char *text; /* It is in lower case. */
};

struct project {
    const char *root;
    bool is_too_large;
    struct spared_files used;
    LIST(struct broken_file) broken_files;
};

struct overwrite_rule {
    struct arena *arena;
    const struct file_source *files;
    bool is_forced;
    struct spared_files inputs, property_files;

    struct mutex lock; /* It guards all that follows. */
    struct arena *project_arena;
    struct dictionary *projects; /* It gives the project of each real folder, once that is read. */
};

/* The key is the same for all names of one file, even if it is yet to be made. */
static const char *file_key(struct arena *arena, const char *path)
{
    const char *key = file_identity_key(arena, &disk_files, path);
    return key ? key : output_file_place(arena, path);
}

static void spare(struct arena *arena, struct spared_files set, const char *path, const char *user)
{
    struct arena scratch = {0};
    const char *key = file_key(&scratch, path);
    void **known = dictionary_text_slot(set.users, key);
    if (!*known)
        *known = arena_string(arena, user);
    arena_free(&scratch);
}

/* Returns NULL if the set does not have the file. */
static const char *user_in(struct arena *scratch, struct spared_files set, const char *path)
{
    const char *key = file_key(scratch, path);
    return dictionary_get(set.users, key);
}

struct overwrite_rule *overwrite_rule_create(struct arena *arena, const struct file_source *files,
                                             bool is_forced)
{
    struct overwrite_rule rule = {
        .arena = arena, .files = files, .is_forced = is_forced, .lock = MUTEX_INITIALIZER};
    rule.inputs = (struct spared_files){dictionary_new(arena), dictionary_new(arena)};
    rule.property_files = (struct spared_files){dictionary_new(arena), dictionary_new(arena)};
    rule.project_arena = arena_child(arena);
    rule.projects = dictionary_new(rule.project_arena);
    spare(arena, rule.inputs, "/dev/stdin", "standard input");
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
    spare(rule->arena, rule->inputs, found, user);
    size_t rival_count = count_rival_endings(rule, path, found);
    for (size_t i = 0; i < rival_count; i++)
        spare(rule->arena, rule->inputs,
              arena_format(&scratch, "%s%s", path, implied_extensions[i]), user);
    arena_free(&scratch);
}

void overwrite_rule_add_files(struct overwrite_rule *rule, string_list paths, const char *user)
{
    for (size_t i = 0; i < paths.count; i++)
        overwrite_rule_add_file(rule, paths.items[i], user);
}

void overwrite_rule_add_property_files(struct overwrite_rule *rule, string_list paths,
                                       const char *user)
{
    struct arena scratch = {0};
    for (size_t i = 0; i < paths.count; i++)
        if (dictionary_add_key(rule->property_files.paths, paths.items[i]))
            spare(rule->arena, rule->property_files,
                  file_locate(&scratch, rule->files, paths.items[i]), user);
    arena_free(&scratch);
}

bool overwrite_is_forced(const struct overwrite_rule *rule)
{
    return rule->is_forced;
}

static void note_root_sign(void *is_root, const char *name)
{
    if (!strcmp(name, ".git") || !strcasecmp(path_extension(name), "tiled-project"))
        *(bool *)is_root = true;
}

const char *project_root_of(struct arena *arena, const char *path)
{
    const char *folder = real_path_with_slash(arena, path);
    if (!folder)
        return NULL;
    char *above = arena_string(arena, folder);
    for (size_t end = strlen(above); end >= path_root_length(folder); end--) {
        if (above[end - 1] != '/')
            continue;
        above[end] = 0;
        bool is_root = false;
        system_list_folder(above, note_root_sign, &is_root);
        if (is_root)
            return above;
    }
    const char *current = real_path_with_slash(arena, ".");
    return current && text_starts_with(folder, current) ? current : folder;
}

/* Follows no link to a folder. Returns false once there are too many entries. */
static bool list_documents(struct arena *arena, const char *folder, string_list *documents,
                           size_t *entry_count)
{
    for (const char **name = file_list_folder(arena, &disk_files, folder); *name; name++) {
        if (++*entry_count > MAX_PROJECT_ENTRIES)
            return false;
        const char *path = path_join(arena, folder, *name);
        if (!file_has_type(&disk_files, path, KEEP_LINK, FILE_FOLDER)) {
            if (may_be_tiled_file(path) &&
                file_has_type(&disk_files, path, FOLLOW_LINK, FILE_REGULAR))
                ARENA_APPEND(arena, *documents, path);
        } else if (strcmp(*name, ".git") != 0) {
            if (!list_documents(arena, path, documents, entry_count))
                return false;
        }
    }
    return true;
}

static void note_names(struct arena *arena, struct project *project, string_list paths,
                       const char *user)
{
    for (size_t i = 0; i < paths.count; i++) {
        if (!dictionary_add_key(project->used.paths, paths.items[i]))
            continue;
        /* Tiled follows a file: URL, which the loader takes for a path below the map's folder. */
        const char *url = strstr(paths.items[i], "/file:/");
        const char *path = url ? url + strlen("/file:") : paths.items[i];
        spare(arena, project->used, file_locate(arena, &disk_files, path), user);
    }
}

/* Dropping the zero bytes leaves the ASCII of UTF-16 readable. */
static void note_broken_file(struct arena *arena, struct project *project, const char *path)
{
    struct bytes text = {0};
    file_read_whole(&disk_files, path, &text, IGNORE_ERROR);
    bytes_drop_each(&text, 0);
    for (size_t i = 0; i < text.count; i++)
        text.items[i] = (unsigned char)tolower(text.items[i]);
    struct broken_file file = {arena_string(arena, path), bytes_into_string(arena, &text)};
    ARENA_APPEND(arena, project->broken_files, file);
}

/* The loader refuses a tileset or template as an input, but still tells what that names. */
static void read_document(struct overwrite_rule *rule, struct project *project,
                          struct shared_cache *tilesets, const char *path)
{
    bool is_allowed = file_is_allowed(rule->files, path, IGNORE_ERROR);
    const struct file_source *files = is_allowed ? rule->files : &disk_files;
    if (!tiled_file_kind(files, path) && !file_may_be_broken_map(files, path))
        return;
    struct loader *loader =
        loader_new(files, &(struct load_options){.skips_cells = true}, tilesets);
    if (!loader_read_input(loader, path, IGNORE_ERROR) && !file_is_well_formed(files, path))
        note_broken_file(rule->project_arena, project, path);
    note_names(rule->project_arena, project, loader_known_files(loader), path);
    note_names(rule->project_arena, project, loader_property_files(loader), path);
    loader_free(loader);
}

static struct project *read_project(struct overwrite_rule *rule, const char *root)
{
    struct project *project = ARENA_NEW(rule->project_arena, struct project);
    project->root = root;
    project->used.users = dictionary_new(rule->project_arena);
    project->used.paths = dictionary_new(rule->project_arena);
    struct arena scratch = {0};
    string_list documents = {0};
    size_t entry_count = 0;
    project->is_too_large = !list_documents(&scratch, root, &documents, &entry_count);
    struct shared_cache *tilesets = shared_cache_new(IDLE_TILESET_BYTES);
    for (size_t i = 0; i < documents.count && !project->is_too_large; i++)
        read_document(rule, project, tilesets, documents.items[i]);
    shared_cache_free(tilesets);
    arena_free(&scratch);
    return project;
}

static const struct project *project_of(struct overwrite_rule *rule, const char *folder)
{
    const struct project **known = dictionary_text_slot(rule->projects, folder);
    if (!*known) {
        const char *root = project_root_of(rule->project_arena, folder);
        *known =
            root && strcmp(root, folder) != 0 ? project_of(rule, root) : read_project(rule, folder);
    }
    return *known;
}

/* A file may spell any other character of a name as an escape, or in another encoding. */
static bool is_plain(char c)
{
    return c > 0 && (isalnum(c) || strchr("._-", c));
}

/* Whether a value in the text ends with the name, or with as much of its end as is plain. */
static bool mentions(const char *text, const char *name)
{
    const char *end = name + strlen(name), *tail = end;
    while (tail > name && is_plain(tail[-1]))
        tail--;
    if (tail == end)
        return false;
    for (const char *found = strstr(text, tail); found; found = strstr(found + 1, tail)) {
        bool starts_name = tail > name || (found > text && strchr("\"'/\\", found[-1]));
        if (starts_name && !is_plain(found[end - tail]))
            return true;
    }
    return false;
}

/* Returns a Tiled file that uses the image, or NULL. */
static const char *find_user(struct arena *arena, const struct project *project, const char *image)
{
    const char *user = user_in(arena, project->used, image);
    const char *name = name_fold_case(arena, path_name(image));
    for (size_t i = 0; !user && i < project->broken_files.count; i++) {
        struct broken_file file = project->broken_files.items[i];
        if (mentions(file.text, name) || mentions(file.text, path_stem(arena, name)))
            user = file.path;
    }
    return user;
}

/* `image` is `path`, or the file that it links to. */
static bool check_project_of(struct overwrite_rule *rule, const char *image, const char *path,
                             struct error *err)
{
    struct arena *arena = rule->project_arena;
    const char *folder = real_path_with_slash(arena, path_folder(arena, image));
    if (!folder)
        return true;
    const struct project *project = project_of(rule, folder);
    if (project->is_too_large)
        return FAIL(err,
                    "%s: refusing to replace an image that a map may use: %s has over %d files and "
                    "folders, too many to search",
                    path, project->root, MAX_PROJECT_ENTRIES);
    const char *user = find_user(arena, project, image);
    const char *current = real_path_with_slash(arena, ".");
    if (user && current && text_starts_with(user, current))
        user += strlen(current);
    return !user || FAIL(err, "%s: refusing to overwrite an image that %s uses", path, user);
}

/* Fails if a Tiled file uses the image at `path`, or if its project is too large to tell. */
static bool check_projects(struct overwrite_rule *rule, const char *path, struct error *err)
{
    char target[MAX_PATH_SIZE];
    mutex_lock(&rule->lock);
    bool is_unused = check_project_of(rule, path, path, err);
    if (is_unused && system_real_path(path, target))
        is_unused = check_project_of(rule, target, path, err);
    mutex_unlock(&rule->lock);
    return is_unused;
}

static bool check_unused(struct spared_files set, struct arena *scratch, const char *path,
                         struct error *err)
{
    const char *user = user_in(scratch, set, path);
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

static bool check_name(const struct overwrite_rule *rule, struct arena *scratch,
                       struct destination destination, struct error *err)
{
    const char *path = destination.path;
    if (is_stream(destination))
        return true;
    if (!path_name(path)[0] || has_type(destination, FILE_FOLDER))
        return FAIL(err, "%s: this is a folder; name the file to write", path);
    /* A search for maps also reads scripts and XML, which may be the outputs of an earlier run. */
    if (!check_unused(rule->inputs, scratch, path, err) &&
        !(has_generic_extension(path) && file_authorship(path) == AUTHOR_TMRENDER))
        return false;
    if (has_tiled_extension(path))
        return FAIL(err, "%s: refusing to %s a map, tileset, template or world", path,
                    destination.exists ? "overwrite" : "give an output the name of");
    return true;
}

/* An empty or missing file counts as ours, and so does one such as /dev/stdout, which is appended
 * to. */
static enum author find_author(struct destination destination)
{
    if (!has_type(destination, FILE_REGULAR) || !destination.status.size)
        return AUTHOR_TMRENDER;
    enum author author = file_authorship(destination.path);
    /* Another shard may have removed a file of ours while it was being read. */
    return author == AUTHOR_OTHER && file_is_absent(&disk_files, destination.path) ? AUTHOR_TMRENDER
                                                                                   : author;
}

static const char *describe(enum author author)
{
    return author == AUTHOR_EDITED ? "a file that has been edited since tmrender wrote it"
                                   : "a file that tmrender did not write";
}

/* Applies all of the rule but its third part. Gives the `author` of the file unless the answer is
 * never. */
static enum removal judge(const struct overwrite_rule *rule, const char *path, enum author *author,
                          struct error *err)
{
    struct arena scratch = {0};
    struct destination destination = output_file_look_up(&scratch, path);
    enum removal removal = REMOVAL_NEVER;
    if (check_name(rule, &scratch, destination, err)) {
        *author = is_stream(destination) ? AUTHOR_TMRENDER : find_author(destination);
        if (*author == AUTHOR_TMRENDER)
            removal = REMOVAL_ALLOWED;
        else if (check_unused(rule->property_files, &scratch, destination.path, err))
            removal = rule->is_forced ? REMOVAL_ALLOWED : REMOVAL_NEEDS_FORCE;
    }
    arena_free(&scratch);
    return removal;
}

bool overwrite_allows(const struct overwrite_rule *rule, const char *path,
                      enum overwrite_scope scope, struct error *err)
{
    enum author author;
    enum removal removal = strcmp(path, "-") ? judge(rule, path, &author, err) : REMOVAL_ALLOWED;
    if (removal != REMOVAL_NEEDS_FORCE)
        return removal == REMOVAL_ALLOWED;
    if (author != AUTHOR_OTHER_IMAGE || scope != OVERWRITE_ANY_IMAGE)
        error_set(err, "%s: refusing to replace %s", path, describe(author));
    /* Only the cache of projects changes, under its lock. */
    else if (check_projects((struct overwrite_rule *)rule, path, err))
        return true;
    error_classify(err, ERROR_FOREIGN_FILE);
    return false;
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
    enum author author;
    return output_file_is_stream(path) ? REMOVAL_NEVER : judge(rule, path, &author, IGNORE_ERROR);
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
