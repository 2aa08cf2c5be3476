#include "output/project_search.h"

#include "base/dictionary.h"
#include "base/names.h"
#include "base/text.h"
#include "files/locate.h"
#include "files/path.h"
#include "load/file_kind.h"
#include "load/loader.h"

#include <ctype.h>
#include <strings.h>

enum { MAX_PROJECT_ENTRIES = 100000, IDLE_TILESET_BYTES = 16 * 1024 * 1024 };

/* The loader knows only the names that come before the damage, so the text itself is kept. */
struct broken_file {
    const char *path;
    const char *text; /* It is in lower case. */
};

struct project {
    const char *root;
    bool is_too_large;
    struct dictionary *users;      /* It gives a Tiled file that names a file, by its identity. */
    struct dictionary *names_seen; /* Its keys are the paths that Tiled files name. */
    LIST(struct broken_file) broken_files;
};

static void note_root_sign(void *is_root, const char *name)
{
    if (!strcmp(name, ".git") || !strcasecmp(path_extension(name), "tiled-project"))
        *(bool *)is_root = true;
}

/* `folder` and the result are real folders. */
static const char *find_root(struct arena *arena, const char *folder)
{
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

static void note_names(struct arena *arena, struct project *project, const char *const *paths,
                       size_t count, const char *user)
{
    for (size_t i = 0; i < count; i++) {
        if (!dictionary_add_key(project->names_seen, paths[i]))
            continue;
        /* Tiled follows a file: URL, which the loader takes for a path below the map's folder. */
        const char *url = strstr(paths[i], "/file:/");
        const char *found =
            file_locate(arena, &disk_files, url ? url + strlen("/file:") : paths[i]);
        const char *key = file_identity_key(arena, &disk_files, found);
        void **known = key ? dictionary_slot(project->users, key, strlen(key)) : NULL;
        if (known && !*known)
            *known = arena_string(arena, user);
    }
}

/* Dropping the zero bytes leaves the ASCII of UTF-16 readable. */
static void note_broken_file(struct arena *arena, struct project *project, const char *path)
{
    struct bytes text = {0};
    struct error ignored;
    file_read_whole(&disk_files, path, &text, &ignored);
    size_t size = 0;
    for (size_t i = 0; i < text.count; i++)
        if (text.items[i])
            text.items[size++] = (unsigned char)tolower(text.items[i]);
    text.count = size;
    struct broken_file file = {arena_string(arena, path), bytes_into_string(arena, &text)};
    ARENA_APPEND(arena, project->broken_files, file);
}

/* The loader refuses a tileset or template as an input, but still tells what that names. */
static void read_document(struct project_search *search, struct project *project,
                          struct shared_cache *tilesets, const char *path)
{
    struct error ignored;
    bool is_allowed = file_is_allowed(search->files, path, &ignored);
    const struct file_source *files = is_allowed ? search->files : &disk_files;
    if (!tiled_file_kind(files, path) && !file_may_be_broken_map(files, path))
        return;
    struct loader *loader =
        loader_new(files, &(struct load_options){.skips_cells = true}, tilesets);
    if (!loader_read_input(loader, path, &ignored) && !file_is_well_formed(files, path))
        note_broken_file(search->arena, project, path);
    size_t count;
    const char *const *known = loader_known_files(loader, &count);
    note_names(search->arena, project, known, count, path);
    string_list properties = loader_property_files(loader);
    note_names(search->arena, project, properties.items, properties.count, path);
    loader_free(loader);
}

static struct project *read_project(struct project_search *search, const char *root)
{
    struct project *project = ARENA_NEW(search->arena, struct project);
    project->root = root;
    project->users = dictionary_new(search->arena);
    project->names_seen = dictionary_new(search->arena);
    struct arena scratch = {0};
    string_list documents = {0};
    size_t entry_count = 0;
    project->is_too_large = !list_documents(&scratch, root, &documents, &entry_count);
    struct shared_cache *tilesets = shared_cache_new(IDLE_TILESET_BYTES);
    for (size_t i = 0; i < documents.count && !project->is_too_large; i++)
        read_document(search, project, tilesets, documents.items[i]);
    shared_cache_free(tilesets);
    arena_free(&scratch);
    return project;
}

static const struct project *project_of(struct project_search *search, const char *folder)
{
    const struct project **known =
        (const struct project **)dictionary_slot(search->projects, folder, strlen(folder));
    if (!*known) {
        const char *root = find_root(search->arena, folder);
        *known = strcmp(root, folder) ? project_of(search, root) : read_project(search, root);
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
    const char *key = file_identity_key(arena, &disk_files, image);
    const char *user = key ? dictionary_find(project->users, key, strlen(key)) : NULL;
    const char *name = name_fold_case(arena, path_name(image));
    for (size_t i = 0; !user && i < project->broken_files.count; i++) {
        struct broken_file file = project->broken_files.items[i];
        if (mentions(file.text, name) || mentions(file.text, path_stem(arena, name)))
            user = file.path;
    }
    return user;
}

/* `image` is `path`, or the file that it links to. */
static bool check_project_of(struct project_search *search, const char *image, const char *path,
                             struct error *err)
{
    struct arena *arena = search->arena;
    const char *folder = real_path_with_slash(arena, path_folder(arena, image));
    if (!folder)
        return true;
    const struct project *project = project_of(search, folder);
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

bool project_search_finds_unused(struct project_search *search, const char *path, struct error *err)
{
    mutex_lock(&search->lock);
    if (!search->projects)
        search->projects = dictionary_new(search->arena);
    char target[MAX_PATH_SIZE];
    bool is_unused = check_project_of(search, path, path, err);
    if (is_unused && system_real_path(path, target))
        is_unused = check_project_of(search, target, path, err);
    mutex_unlock(&search->lock);
    return is_unused;
}
