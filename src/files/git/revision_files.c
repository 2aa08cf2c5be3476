/* A revision's folders are read from git's tree objects when they are first looked into. */
#include "base/dictionary.h"
#include "base/hash.h"
#include "files/git/object_store.h"
#include "files/git/repository.h"
#include "files/path.h"
#include "platform/threads.h"

#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { MAX_LINKS = 40 };
enum { MODE_TYPE = 0170000, MODE_FOLDER = 0040000, MODE_LINK = 0120000, MODE_SUBMODULE = 0160000 };

struct entry {
    const char *path; /* It starts from the top of the outermost repository. */
    const char *id;
    unsigned long mode;
    struct entry *parent, *first_child, *next;
    struct object_store *objects; /* This stores it, or an opened submodule's files. */
    const char *repository_path;  /* Those objects' repository lies here. */
    bool is_loaded;
    const char *link_target;
    const char *failure; /* It tells why a folder or link could not be read. */
};

struct revision_files {
    struct file_source source;
    struct revision *revision;
};

struct revision {
    const struct repository *repository;
    struct mutex lock; /* It guards all that follows. */
    struct arena arena;
    struct dictionary *entries; /* It finds them by path. */
    struct entry top;
};

/* One search for a path. */
struct walk {
    struct revision *revision;
    int link_count;
    bool has_left;       /* The path leads out of the repository. */
    const char *failure; /* It leads through something that cannot be read. */
};

static enum file_type type_of(const struct entry *entry)
{
    unsigned long type = entry->mode & MODE_TYPE;
    if (type == MODE_FOLDER || type == MODE_SUBMODULE)
        return FILE_FOLDER;
    return type == MODE_LINK ? FILE_LINK : FILE_REGULAR;
}

static const char *hexadecimal(struct arena *arena, const unsigned char *bytes, size_t size)
{
    char *text = arena_allocate(arena, 2 * size + 1, 1);
    for (size_t i = 0; i < 2 * size; i++)
        text[i] = "0123456789abcdef"[i % 2 ? bytes[i / 2] & 15 : bytes[i / 2] >> 4];
    return text;
}

/* Each record of a tree is a mode in octal, a space, a name, a NUL and an id in binary. */
static void add_children(struct revision *revision, struct entry *folder, struct bytes *tree)
{
    size_t id_size = strlen(folder->id) / 2;
    size_t size = tree->count;
    bytes_append(tree, "", 1);
    const char *text = (const char *)tree->items;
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
        struct entry *child = ARENA_NEW(&revision->arena, struct entry);
        *child = (struct entry){
            .path = path_join(&revision->arena, folder->path, name),
            .id = hexadecimal(&revision->arena, tree->items + id_start, id_size),
            .mode = mode,
            .parent = folder,
            .next = folder->first_child,
            .objects = folder->objects,
            .repository_path = folder->repository_path,
        };
        folder->first_child = child;
        *dictionary_slot(revision->entries, child->path, strlen(child->path)) = child;
    }
}

/* A submodule's repository is named in its working tree, or else kept inside its parent's. */
static bool open_submodule(struct revision *revision, struct entry *entry, struct error *err)
{
    struct arena *arena = &revision->arena;
    const char *top = revision->repository->top;
    const char *folder = top ? arena_format(arena, "%s/%s/.git", top, entry->path) : "";
    if (!file_exists(&disk_files, folder))
        folder = arena_format(arena, "%s/modules/%s", object_store_folder(entry->objects),
                              entry->path + strlen(entry->repository_path));
    if (!file_exists(&disk_files, folder))
        return FAIL(err, "it is not set up");
    entry->repository_path = path_join(arena, entry->path, "");
    entry->objects = object_store_new(arena, folder, err);
    return entry->objects;
}

static bool read_entry(struct revision *revision, struct entry *entry, struct bytes *content,
                       struct error *err)
{
    if ((entry->mode & MODE_TYPE) != MODE_SUBMODULE)
        return object_store_read(entry->objects, entry->id, content, err);
    const char *tree = arena_format(&revision->arena, "%s^{tree}", entry->id);
    bool is_open = open_submodule(revision, entry, err);
    if (is_open && object_store_read(entry->objects, tree, content, err))
        return true;
    error_prefix(err, "submodule %s at %.12s", entry->path, entry->id);
    error_append(err, "; run 'git submodule update --init' and fetch its history");
    return false;
}

/* Reads a folder's entries or a link's target, once. */
static bool load(struct walk *walk, struct entry *entry)
{
    struct revision *revision = walk->revision;
    if (!entry->is_loaded) {
        entry->is_loaded = true;
        struct error cause;
        struct bytes content = {0};
        if (!read_entry(revision, entry, &content, &cause))
            entry->failure = arena_string(&revision->arena, cause.message);
        else if (type_of(entry) == FILE_LINK)
            entry->link_target =
                arena_substring(&revision->arena, (const char *)content.items, content.count);
        else
            add_children(revision, entry, &content);
        free(content.items);
    }
    walk->failure = entry->failure;
    return !entry->failure;
}

static struct entry *fail_with(int cause)
{
    errno = cause;
    return NULL;
}

static struct entry *step(struct walk *walk, struct entry *folder, const char *name, size_t length)
{
    if (type_of(folder) != FILE_FOLDER)
        return fail_with(ENOTDIR);
    if (!length || (length == 1 && name[0] == '.'))
        return folder;
    if (length == 2 && !strncmp(name, "..", 2)) {
        walk->has_left = !folder->parent;
        return folder->parent ? folder->parent : fail_with(ENOENT);
    }
    if (!load(walk, folder))
        return fail_with(EIO);
    char path[MAX_PATH_SIZE];
    size_t size = (size_t)snprintf(path, sizeof path, "%s%s%.*s", folder->path,
                                   folder->parent ? "/" : "", (int)length, name);
    if (size >= sizeof path)
        return fail_with(ENAMETOOLONG);
    struct entry *child = dictionary_find(walk->revision->entries, path, size);
    return child ? child : fail_with(ENOENT);
}

static struct entry *follow(struct walk *walk, struct entry *entry, const char *path,
                            enum link_rule rule)
{
    walk->has_left = path_is_absolute(path);
    if (walk->has_left || !path[0])
        return fail_with(ENOENT);
    for (;;) {
        size_t length = strcspn(path, "/");
        bool is_last = !path[length];
        entry = step(walk, entry, path, length);
        if (entry && type_of(entry) == FILE_LINK && (!is_last || rule == FOLLOW_LINK)) {
            if (++walk->link_count > MAX_LINKS)
                return fail_with(ELOOP);
            if (!load(walk, entry))
                return fail_with(EIO);
            entry = follow(walk, entry->parent, entry->link_target, FOLLOW_LINK);
        }
        if (!entry || is_last)
            return entry;
        path += length + 1;
    }
}

/* An absolute path into the working tree means the same file of the revision. */
static const char *path_from_top(const struct repository *repository, const char *path)
{
    size_t length = repository->top ? strlen(repository->top) : 0;
    bool is_inside = length && !strncmp(path, repository->top, length) && path[length] == '/';
    return is_inside ? path + length + 1 : path;
}

/* A loaded entry never changes, so the result can be used without the lock. */
static const struct entry *find(const struct file_source *files, const char *path,
                                enum link_rule rule, bool wants_children, struct walk *walk)
{
    struct revision *revision = ((const struct revision_files *)files)->revision;
    *walk = (struct walk){.revision = revision};
    mutex_lock(&revision->lock);
    struct entry *entry =
        follow(walk, &revision->top, path_from_top(revision->repository, path), rule);
    if (entry && wants_children && type_of(entry) != FILE_FOLDER)
        entry = fail_with(ENOTDIR);
    else if (entry && wants_children && !load(walk, entry))
        entry = fail_with(EIO);
    mutex_unlock(&revision->lock);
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
        .type = type_of(entry),
        .identity = {hash_bytes(0, entry->path, length), hash_bytes(1, entry->path, length)},
        .version = hash_bytes(0, entry->id, strlen(entry->id)),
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
        visit(context, path_name(child->path));
    return true;
}

static struct byte_source *open_file(const struct file_source *files, const char *path,
                                     struct error *err)
{
    struct walk walk;
    const struct entry *entry = find(files, path, FOLLOW_LINK, false, &walk);
    if (!entry || type_of(entry) != FILE_REGULAR) {
        error_set(err, "%s", strerror(entry ? EISDIR : errno));
        return NULL;
    }
    struct bytes content = {0};
    const char *own_path = entry->path + strlen(entry->repository_path);
    if (object_store_read_file(entry->objects, entry->id, own_path, &content, err))
        return byte_source_of_bytes(content);
    free(content.items);
    return NULL;
}

void revision_files_prefetch(const struct file_source *files, const char *path)
{
    struct walk walk;
    const struct entry *entry = find(files, path, FOLLOW_LINK, false, &walk);
    if (entry && type_of(entry) == FILE_REGULAR)
        object_store_prefetch(entry->objects, entry->id);
}

static bool allows(const struct file_source *files, const char *path, struct error *err)
{
    struct walk walk;
    /* A folder is opened too, so that a search of it learns why that fails. */
    find(files, path, FOLLOW_LINK, true, &walk);
    if (walk.has_left)
        return FAIL(err, "%s: " OUTSIDE_REPOSITORY, path);
    if (walk.failure)
        return FAIL(err, "%s: %s", path, walk.failure);
    return true;
}

static void free_revision(void *revision)
{
    arena_free(&((struct revision *)revision)->arena);
}

const struct file_source *revision_files_new(struct arena *arena,
                                             const struct repository *repository, const char *tree)
{
    struct revision *revision = ARENA_NEW(arena, struct revision);
    *revision = (struct revision){
        .repository = repository,
        .lock = MUTEX_INITIALIZER,
        .top = {"", tree, MODE_FOLDER, .objects = repository->objects, .repository_path = ""},
    };
    revision->entries = dictionary_new(&revision->arena);
    arena_defer(arena, free_revision, revision);

    struct revision_files *files = ARENA_NEW(arena, struct revision_files);
    files->source = (struct file_source){"git", get_status, list_folder, open_file, allows};
    files->revision = revision;
    return &files->source;
}
