/* The file sources of repository.h, each a tree of entries. A revision's entries come from git's
 * objects. The working tree's start as git lists them, and when a folder is first looked into, they
 * are matched with the names on the disk, which may be spelled otherwise. */
#include "files/git/repository.h"

#include "base/dictionary.h"
#include "base/digest.h"
#include "base/names.h"
#include "base/text.h"
#include "files/git/object_store.h"
#include "files/path.h"
#include "platform/threads.h"

#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { MODE_TYPE = 0170000, MODE_FOLDER = 0040000, MODE_LINK = 0120000, MODE_SUBMODULE = 0160000 };

/* A repository or one of its submodules. */
struct module {
    const char *path; /* It is "" for the repository, and otherwise ends in a slash. */
    const char *git_folder;
    struct object_store *objects;
};

struct entry {
    const char *path; /* It starts from the top of the outermost repository. */
    enum file_type type;
    bool is_submodule;
    const char *id;        /* It is NULL unless git is known to hold this content. */
    const char *disk_path; /* It is NULL unless the entry is in the working tree. */
    uint64_t disk_version; /* It serves if there is no id. */
    struct entry *parent, *first_child, *next;
    const struct module *module; /* This stores it, or an opened submodule's files. */

    /* These serve the working tree. */
    bool is_missing;  /* Git lists it, but it has not been found on the disk. */
    bool is_sparse;   /* It is, or holds, a file that git does not expect on the disk. */
    bool is_ignored;  /* Git passed it over. */
    bool is_unlisted; /* Git was not asked about what it holds, as with a submodule. */

    /* These are set when a folder is first looked into, or a link is first followed. */
    bool is_loaded;
    const char *link_target;
    const char *failure; /* It tells why that could not be done. */
    int failure_code;    /* This is the errno for it. */
};

struct entry_tree {
    struct file_source source;
    const struct repository *repository;
    struct mutex lock; /* It guards all that follows. */
    struct arena *arena;
    struct dictionary *entries; /* It finds them by path. */
    struct entry top;

    /* These serve the working tree. */
    bool ignores_case;
    struct dictionary *by_loose_path; /* It finds the entries that git lists. */
};

/* One search for a path. */
struct walk {
    struct entry_tree *tree;
    int link_count;
    bool has_left;       /* The path leads out of the repository. */
    const char *failure; /* It leads through something that cannot be read. */
};

static struct entry *find_exactly(const struct entry_tree *tree, const char *path)
{
    return dictionary_get(tree->entries, path);
}

/* `mode` is as in git's trees, and `id` may be NULL. */
static struct entry *add_entry(struct entry_tree *tree, struct entry *folder, const char *name,
                               unsigned long mode, const char *id)
{
    struct entry *child = ARENA_NEW(tree->arena, struct entry);
    *child = (struct entry){
        .path = path_join(tree->arena, folder->path, name),
        .type = (mode & MODE_TYPE) == MODE_LINK ? FILE_LINK : FILE_REGULAR,
        .is_submodule = (mode & MODE_TYPE) == MODE_SUBMODULE,
        .id = id,
        .parent = folder,
        .next = folder->first_child,
        .module = folder->module,
    };
    if (child->is_submodule || (mode & MODE_TYPE) == MODE_FOLDER)
        child->type = FILE_FOLDER;
    folder->first_child = child;
    dictionary_put(tree->entries, child->path, child);
    return child;
}

static const char *hexadecimal(struct arena *arena, const unsigned char *bytes, size_t size)
{
    char *text = arena_allocate(arena, 2 * size + 1, 1);
    for (size_t i = 0; i < 2 * size; i++)
        text[i] = "0123456789abcdef"[i % 2 ? bytes[i / 2] & 15 : bytes[i / 2] >> 4];
    return text;
}

/* Each record of a tree is a mode in octal, a space, a name, a NUL and an id in binary. */
static void add_children(struct entry_tree *tree, struct entry *folder, struct bytes *object)
{
    size_t id_size = strlen(folder->id) / 2;
    size_t size = object->count;
    bytes_append(object, "", 1);
    const char *text = (const char *)object->items;
    for (size_t start = 0; start < size;) {
        char *space;
        unsigned long mode = strtoul(text + start, &space, 8);
        size_t id_start = start + strlen(text + start) + 1;
        start = id_start + id_size;
        if (*space != ' ' || start > size)
            return;
        /* Git does not make such names, and one could lead an output astray. */
        const char *name = space + 1;
        if (strchr(name, '/') || !name[0] || !strcmp(name, ".") || !strcmp(name, ".."))
            continue;
        add_entry(tree, folder, name, mode,
                  hexadecimal(tree->arena, object->items + id_start, id_size));
    }
}

/* A submodule's repository is named in its working tree, or else kept inside its parent's. */
static bool open_submodule(struct entry_tree *tree, struct entry *entry, struct error *err)
{
    struct arena *arena = tree->arena;
    const struct module *parent = entry->module;
    const char *kept = arena_format(arena, "%s/modules/%s", parent->git_folder,
                                    entry->path + strlen(parent->path));
    struct git_target target = {.folder = path_join(arena, tree->repository->top, entry->path)};
    target.git_folder = path_join(arena, target.folder, ".git");
    if (!tree->repository->top[0] || !file_exists(&disk_files, target.git_folder))
        target = (struct git_target){.folder = kept, .git_folder = kept};
    if (!file_exists(&disk_files, target.git_folder))
        return FAIL(err, "it is not set up");
    struct module module = {path_join(arena, entry->path, ""), kept,
                            object_store_new(arena, target, target.folder, err)};
    entry->module = arena_copy(arena, &module, 1, sizeof module);
    return module.objects;
}

static bool read_object(struct entry_tree *tree, struct entry *entry, struct bytes *content,
                        struct error *err)
{
    if (!entry->is_submodule)
        return object_store_read(entry->module->objects, entry->id, content, err);
    const char *name = arena_format(tree->arena, "%s^{tree}", entry->id);
    bool is_open = open_submodule(tree, entry, err);
    if (is_open && object_store_read(entry->module->objects, name, content, err))
        return true;
    error_prefix(err, "submodule %s at %.12s", entry->path, entry->id);
    error_append(err, "; run 'git submodule update --init' and fetch its history");
    return false;
}

static void load_from_git(struct entry_tree *tree, struct entry *entry)
{
    struct error cause;
    struct bytes content = {0};
    if (!read_object(tree, entry, &content, &cause)) {
        entry->failure = arena_string(tree->arena, cause.message);
        entry->failure_code = EIO;
    } else if (entry->type == FILE_LINK) {
        entry->link_target =
            arena_substring(tree->arena, (const char *)content.items, content.count);
    } else {
        add_children(tree, entry, &content);
    }
    free(content.items);
}

/* Returns the place of the entry that git takes for the same file as `path`. macOS may give names
 * with their accents decomposed, and it and Windows in another letter case. */
static struct entry **loose_slot(struct entry_tree *tree, const char *path)
{
    struct arena scratch = {0};
    const char *key = name_compose(&scratch, path);
    if (tree->ignores_case)
        key = name_fold_case(&scratch, key);
    struct entry **slot = dictionary_text_slot(tree->by_loose_path, key);
    arena_free(&scratch);
    return slot;
}

/* Finds or adds the entry for `path`, and those of the folders on the way. An untracked path may be
 * the disk's spelling of a tracked one. */
static struct entry *add_path(struct entry_tree *tree, char *path, unsigned long mode,
                              bool is_tracked)
{
    struct entry *entry = find_exactly(tree, path);
    if (entry)
        return entry;
    struct entry **namesake = loose_slot(tree, path);
    if (*namesake && !is_tracked)
        return *namesake;
    struct entry *folder = &tree->top;
    char *slash = strrchr(path, '/');
    if (slash) {
        *slash = 0;
        folder = add_path(tree, path, MODE_FOLDER, is_tracked);
    }
    entry = add_entry(tree, folder, slash ? slash + 1 : path, mode, NULL);
    entry->is_missing = true;
    if (!*namesake)
        *namesake = entry;
    return entry;
}

/* The record is "STATE MODE ID STAGE\tPATH". State H promises that the file is as in the index,
 * unless a record with another state follows. S and s mark what a sparse checkout leaves out. */
static void add_tracked(struct entry_tree *tree, char *record)
{
    char *id;
    unsigned long mode = strtoul(record + 2, &id, 8);
    id++;
    struct entry *entry = add_path(tree, strchr(id, '\t') + 1, mode, true);
    bool is_sparse = record[0] == 'S' || record[0] == 's';
    entry->is_unlisted = entry->is_submodule;
    entry->id = NULL;
    if (is_sparse || record[0] == 'H')
        entry->id = arena_substring(tree->arena, id, strcspn(id, " "));
    for (; is_sparse && entry; entry = entry->parent) {
        entry->is_sparse = true;
        entry->is_missing = false;
    }
}

/* Git's word for what the file holds is taken only if git has looked at it. */
static void place_on_disk(struct arena *arena, struct entry *entry, const char *name)
{
    entry->disk_path = path_join(arena, entry->parent->disk_path, name);
    entry->is_missing = false;
    if (entry->id && !entry->is_sparse && !entry->is_submodule)
        return;
    struct file_status status = {.type = FILE_REGULAR};
    system_status(entry->disk_path, KEEP_LINK, &status);
    entry->id = NULL;
    entry->type = status.type;
    entry->disk_version = status.version;
}

static void take_other_name(struct entry_tree *tree, struct entry *folder, const char *name)
{
    struct arena *arena = tree->arena;
    const char *path = path_join(arena, folder->path, name);
    if (find_exactly(tree, path))
        return;
    struct entry *namesake = *loose_slot(tree, path);
    struct entry *entry = namesake;
    if (!namesake || namesake->disk_path || namesake->parent != folder) {
        entry = add_entry(tree, folder, name, 0, NULL);
        entry->is_unlisted = folder->is_unlisted || namesake;
        entry->is_ignored = !entry->is_unlisted;
    }
    place_on_disk(arena, entry, name);
}

static bool load_disk_folder(struct entry_tree *tree, struct entry *folder)
{
    if (!file_can_search_folder(&disk_files, folder->disk_path, IGNORE_ERROR))
        return false;
    const char **names = file_list_folder(tree->arena, &disk_files, folder->disk_path);
    for (const char **name = names; *name; name++) {
        struct entry *entry = find_exactly(tree, path_join(tree->arena, folder->path, *name));
        if (entry)
            place_on_disk(tree->arena, entry, *name);
    }
    for (const char **name = names; *name; name++)
        take_other_name(tree, folder, *name);
    return true;
}

static void load_from_disk(struct entry_tree *tree, struct entry *entry)
{
    char target[MAX_PATH_SIZE];
    bool is_link = entry->type == FILE_LINK;
    if (is_link ? !system_read_link(entry->disk_path, target) : !load_disk_folder(tree, entry)) {
        entry->failure_code = errno;
        entry->failure = arena_string(tree->arena, strerror(errno));
    } else if (is_link) {
        entry->link_target = arena_string(tree->arena, target);
    }
}

/* Reads a folder's entries or a link's target, once. A folder that a sparse checkout leaves out has
 * its entries already. */
static bool load(struct walk *walk, struct entry *entry)
{
    if (!entry->is_loaded && entry->id)
        load_from_git(walk->tree, entry);
    else if (!entry->is_loaded && entry->disk_path)
        load_from_disk(walk->tree, entry);
    entry->is_loaded = true;
    walk->failure = entry->failure;
    errno = entry->failure_code;
    return !entry->failure;
}

static struct entry *fail_with(int cause)
{
    errno = cause;
    return NULL;
}

static struct entry *step(struct walk *walk, struct entry *folder, const char *name, size_t length)
{
    if (folder->type != FILE_FOLDER)
        return fail_with(ENOTDIR);
    if (!length || (length == 1 && name[0] == '.'))
        return folder;
    if (length == 2 && !strncmp(name, "..", 2)) {
        walk->has_left = !folder->parent;
        return folder->parent ? folder->parent : fail_with(ENOENT);
    }
    if (!load(walk, folder))
        return NULL;
    char path[MAX_PATH_SIZE];
    size_t size = (size_t)snprintf(path, sizeof path, "%s%s%.*s", folder->path,
                                   folder->parent ? "/" : "", (int)length, name);
    if (size >= sizeof path)
        return fail_with(ENAMETOOLONG);
    struct entry *child = dictionary_find(walk->tree->entries, path, size);
    return child && !child->is_missing ? child : fail_with(ENOENT);
}

/* An absolute path into the working tree means the same file in every revision. */
static struct entry *follow(struct walk *walk, struct entry *entry, const char *path,
                            enum link_rule rule)
{
    const char *top = walk->tree->repository->top;
    if (top[0] && text_starts_with(path, top) && path[strlen(top)] == '/')
        return follow(walk, &walk->tree->top, path + strlen(top) + 1, rule);
    walk->has_left = path_is_absolute(path);
    if (walk->has_left || !path[0])
        return fail_with(ENOENT);
    for (;;) {
        size_t length = strcspn(path, "/");
        bool is_last = !path[length];
        entry = step(walk, entry, path, length);
        if (entry && entry->type == FILE_LINK && (!is_last || rule == FOLLOW_LINK)) {
            if (++walk->link_count > MAX_LINKS)
                return fail_with(ELOOP);
            if (!load(walk, entry))
                return NULL;
            entry = follow(walk, entry->parent, entry->link_target, FOLLOW_LINK);
        }
        if (!entry || is_last)
            return entry;
        path += length + 1;
    }
}

/* Most paths are spelled as their entries are, in a folder that is loaded, and need no walk. */
static struct entry *find_without_walk(const struct entry_tree *tree, const char *path)
{
    struct entry *entry = find_exactly(tree, path);
    if (!entry || entry->is_missing || entry->type == FILE_LINK)
        return NULL;
    return entry->parent->is_loaded && entry->parent->type == FILE_FOLDER ? entry : NULL;
}

/* A loaded entry never changes, so the result can be used without the lock. */
static const struct entry *find(const struct file_source *files, const char *path,
                                enum link_rule rule, bool wants_children, struct walk *walk)
{
    struct entry_tree *tree = (struct entry_tree *)files;
    *walk = (struct walk){.tree = tree};
    mutex_lock(&tree->lock);
    struct entry *entry = find_without_walk(tree, path);
    if (!entry)
        entry = follow(walk, &tree->top, path, rule);
    if (entry && wants_children && entry->type != FILE_FOLDER)
        entry = fail_with(ENOTDIR);
    else if (entry && wants_children && !load(walk, entry))
        entry = NULL;
    mutex_unlock(&tree->lock);
    return entry;
}

static bool get_status(const struct file_source *files, const char *path, enum link_rule rule,
                       struct file_status *status)
{
    struct walk walk;
    const struct entry *entry = find(files, path, rule, false, &walk);
    if (!entry)
        return false;
    size_t length = strlen(entry->path);
    *status = (struct file_status){
        .type = entry->type,
        .identity = {hash_bytes(0, entry->path, length), hash_bytes(1, entry->path, length)},
        .version = entry->id ? hash_bytes(0, entry->id, strlen(entry->id)) : entry->disk_version,
    };
    return true;
}

static bool list_folder(const struct file_source *files, const char *folder, name_visitor visit,
                        void *context)
{
    struct walk walk;
    const struct entry *entry = find(files, folder, FOLLOW_LINK, true, &walk);
    if (!entry)
        return false;
    for (const struct entry *child = entry->first_child; child; child = child->next)
        if (!child->is_missing)
            visit(context, path_name(child->path));
    return true;
}

static struct byte_source *open_file(const struct file_source *files, const char *path,
                                     struct error *err)
{
    struct walk walk;
    const struct entry *entry = find(files, path, FOLLOW_LINK, false, &walk);
    if (!entry || entry->type != FILE_REGULAR) {
        error_set(err, "%s", strerror(entry ? EISDIR : errno));
        return NULL;
    }
    if (!entry->id)
        return disk_files.open(&disk_files, entry->disk_path, err);
    struct bytes content = {0};
    struct object_store *objects = entry->module->objects;
    const char *own_path = entry->path + strlen(entry->module->path);
    bool is_read = entry->disk_path
                       ? file_read_whole(&disk_files, entry->disk_path, &content, err)
                       : object_store_read_file(objects, entry->id, own_path, &content, err);
    if (is_read && object_store_resolve_lfs(objects, own_path, &content, err))
        return byte_source_of_bytes(content);
    free(content.items);
    return NULL;
}

static bool allows(const struct file_source *files, const char *path, struct error *err)
{
    struct walk walk;
    /* A folder is opened too, so that a search of it learns why that fails. */
    find(files, path, FOLLOW_LINK, true, &walk);
    if (walk.has_left)
        return FAIL(err, "%s: it is outside the repository, so no revision holds it", path);
    if (walk.failure)
        return FAIL(err, "%s: %s", path, walk.failure);
    return true;
}

void git_files_prefetch(const struct file_source *files, const char *path)
{
    struct walk walk;
    const struct entry *entry = find(files, path, FOLLOW_LINK, false, &walk);
    if (entry && entry->type == FILE_REGULAR && !entry->disk_path)
        object_store_prefetch(entry->module->objects, entry->id);
}

bool git_files_ignore(const struct file_source *files, const char *path)
{
    struct walk walk;
    const struct entry *entry = find(files, path, KEEP_LINK, false, &walk);
    return entry && entry->is_ignored;
}

static struct entry_tree *new_tree(struct arena *arena, const struct repository *repository)
{
    struct module module = {"", repository->git_folder, repository->objects};
    struct entry_tree *tree = ARENA_NEW(arena, struct entry_tree);
    *tree = (struct entry_tree){
        .source = {"git", get_status, list_folder, open_file, allows},
        .repository = repository,
        .lock = MUTEX_INITIALIZER,
        .arena = arena_child(arena),
        .top = {"", FILE_FOLDER, .module = arena_copy(arena, &module, 1, sizeof module)}};
    tree->entries = dictionary_new(tree->arena);
    return tree;
}

const struct file_source *revision_files_new(struct arena *arena,
                                             const struct repository *repository, const char *id)
{
    struct entry_tree *tree = new_tree(arena, repository);
    tree->top.id = id;
    return &tree->source;
}

const struct file_source *
working_tree_files_new(struct arena *arena, const struct repository *repository, struct error *err)
{
    struct entry_tree *tree = new_tree(arena, repository);
    tree->top.disk_path = repository->top;
    tree->by_loose_path = dictionary_new(tree->arena);
    const char *setting =
        git_ask(arena, USERS_REPOSITORY, NAMES("config", "--bool", "core.ignorecase"), err);
    tree->ignores_case = !texts_differ(setting, "true");
    /* git-lfs would write to the repository. Without it, a file whose time has changed may merely
     * be taken for modified, and its content then decides. */
    char *record =
        git_ask(arena, USERS_REPOSITORY,
                NAMES("-c", "filter.lfs.process=", "-c", "filter.lfs.clean=", "-c",
                      "filter.lfs.required=false", "ls-files", "-z", "-v", "--full-name", "--stage",
                      "--cached", "--modified", "--others", "--exclude-standard", "--", ":/"),
                err);
    /* An untracked file's record is "? PATH". Another repository has one that ends in a slash, and
     * is passed over as git's diff passes it over. */
    LIST(char *) untracked = {0};
    for (size_t length; record && (length = strlen(record)); record += length + 1) {
        if (record[0] != '?')
            add_tracked(tree, record);
        else if (record[length - 1] != '/')
            ARENA_APPEND(arena, untracked, record + 2);
    }
    for (size_t i = 0; i < untracked.count; i++)
        add_path(tree, untracked.items[i], 0, false);
    return record ? &tree->source : NULL;
}
