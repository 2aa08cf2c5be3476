#include "files/neighbors.h"

#include "base/dictionary.h"
#include "base/names.h"
#include "files/locate.h"
#include "files/output_file.h"
#include "files/path.h"
#include "files/references.h"
#include "files/url.h"
#include "platform/threads.h"

#include <stdlib.h>
#include <string.h>
#include <strings.h>

/* A name that finds no file as it is written, but may in another case or with other slashes. To
 * learn that costs a listing of folders, so it waits for a question about a file of that name. */
struct inexact_name {
    const char *path, *user;
    struct inexact_name *next;
};

struct reference {
    const char *path, *user;
};

struct neighbors {
    const struct file_source *files;
    file_test is_image;
    struct mutex lock;
    struct arena arena;
    LIST(const char *) inputs; /* Their folders are yet to be searched. */
    LIST(const char *) unread;
    LIST(struct reference) references; /* They are yet to be noted. */
    struct dictionary *places_seen, *paths_seen;
    struct dictionary *users;         /* The key is the identity of the file that is named. */
    struct dictionary *inexact_names; /* The key is last_name_folded(). */
};

static void release(void *data)
{
    struct neighbors *neighbors = data;
    free(neighbors->inputs.items);
    free(neighbors->unread.items);
    free(neighbors->references.items);
    arena_free(&neighbors->arena);
}

struct neighbors *neighbors_new(struct arena *arena, const struct file_source *files,
                                file_test is_image)
{
    struct neighbors *neighbors = ARENA_NEW(arena, struct neighbors);
    *neighbors =
        (struct neighbors){.files = files, .is_image = is_image, .lock = MUTEX_INITIALIZER};
    neighbors->places_seen = dictionary_new(&neighbors->arena);
    neighbors->paths_seen = dictionary_new(&neighbors->arena);
    neighbors->users = dictionary_new(&neighbors->arena);
    neighbors->inexact_names = dictionary_new(&neighbors->arena);
    arena_defer(arena, release, neighbors);
    return neighbors;
}

void neighbors_add_input(struct neighbors *neighbors, const char *path)
{
    LIST_APPEND(neighbors->inputs, path);
}

void neighbors_add_reference(struct neighbors *neighbors, const char *path, const char *user)
{
    struct reference reference = {arena_string(&neighbors->arena, path),
                                  arena_string(&neighbors->arena, user)};
    LIST_APPEND(neighbors->references, reference);
}

/* A place is a name in a folder. Two links to one file are two places, since the paths in a file
 * start from the link. */
static bool is_new_place(struct neighbors *neighbors, struct arena *scratch, const char *folder,
                         const char *name)
{
    const char *key = file_identity_key(scratch, &disk_files, folder);
    return key &&
           dictionary_add_key(neighbors->places_seen, arena_format(scratch, "%s/%s", key, name));
}

static void queue_file(struct neighbors *neighbors, struct arena *scratch, const char *path)
{
    if (is_new_place(neighbors, scratch, path_folder(scratch, path), path_name(path)))
        LIST_APPEND(neighbors->unread, arena_string(&neighbors->arena, path));
}

static void queue_folder_of(struct neighbors *neighbors, const char *path)
{
    struct arena scratch = {0};
    const char *folder = path_folder(&scratch, path);
    if (is_new_place(neighbors, &scratch, folder, ""))
        for (const char **name = file_list_folder(&scratch, &disk_files, folder); *name; name++)
            if (may_be_tiled_file(*name))
                queue_file(neighbors, &scratch, path_beside(&scratch, path, *name));
    arena_free(&scratch);
}

/* An SVG or a map may have any name, so all but plain images are read.
 * A tileset that is missing may have been exported, and is then read under another extension. */
static void follow(struct neighbors *neighbors, struct arena *scratch, const char *path)
{
    const char *found = file_locate_readable(scratch, neighbors->files, path);
    if (found) {
        if (!neighbors->is_image(&disk_files, found))
            queue_file(neighbors, scratch, found);
    } else if (!strcasecmp(path_extension(path), "tsx")) {
        follow(neighbors, scratch, arena_format(scratch, "%s.tsj", path_stem(scratch, path)));
        follow(neighbors, scratch, arena_format(scratch, "%s.json", path_stem(scratch, path)));
    }
}

static const char *last_name_folded(struct arena *arena, const char *path)
{
    const char *name = path_name(path);
    const char *backslash = strrchr(name, '\\');
    return name_fold_case(arena, backslash ? backslash + 1 : name);
}

static void note_reference(struct neighbors *neighbors, struct arena *scratch, const char *path,
                           const char *user)
{
    if (!dictionary_add_key(neighbors->paths_seen, path))
        return;
    struct file_identity identity;
    if (file_identify(&disk_files, path, &identity)) {
        const char **known =
            (const char **)dictionary_slot(neighbors->users, &identity, sizeof identity);
        if (!*known)
            *known = user;
    } else {
        const char *key = last_name_folded(scratch, path);
        void **first = dictionary_slot(neighbors->inexact_names, key, strlen(key));
        struct inexact_name name = {arena_string(&neighbors->arena, path), user, *first};
        *first = arena_copy(&neighbors->arena, &name, 1, sizeof name);
    }
    follow(neighbors, scratch, path);
}

static void read_file(struct neighbors *neighbors, const char *user)
{
    struct arena scratch = {0};
    struct references references = references_read(&scratch, user);
    bool counts = references.is_tiled_file || references.is_svg;
    for (size_t i = 0; counts && i < references.names.count; i++) {
        const char *name = references.names.items[i];
        name = reference_without_file_scheme(name);
        note_reference(neighbors, &scratch, path_beside(&scratch, user, name), user);
    }
    arena_free(&scratch);
}

/* An input may be a map whatever its extension. */
static void queue_input(struct neighbors *neighbors, const char *path)
{
    struct error ignored;
    if (!file_is_allowed(neighbors->files, path, &ignored))
        return;
    queue_folder_of(neighbors, path);
    struct arena scratch = {0};
    if (!may_be_tiled_file(path) && !neighbors->is_image(&disk_files, path))
        queue_file(neighbors, &scratch, path);
    arena_free(&scratch);
}

static void note_added_references(struct neighbors *neighbors)
{
    struct arena scratch = {0};
    for (size_t i = 0; i < neighbors->references.count; i++) {
        struct reference reference = neighbors->references.items[i];
        note_reference(neighbors, &scratch, reference.path, reference.user);
    }
    neighbors->references.count = 0;
    arena_free(&scratch);
}

static void search(struct neighbors *neighbors, const char *path, const char *destination)
{
    queue_folder_of(neighbors, path);
    queue_folder_of(neighbors, destination);
    for (size_t i = 0; i < neighbors->inputs.count; i++)
        queue_input(neighbors, neighbors->inputs.items[i]);
    neighbors->inputs.count = 0;
    note_added_references(neighbors);
    /* Reading a file may add to the list. */
    for (size_t i = 0; i < neighbors->unread.count; i++)
        read_file(neighbors, neighbors->unread.items[i]);
    neighbors->unread.count = 0;
}

static const char *find_inexact_user(const struct neighbors *neighbors, struct arena *scratch,
                                     const char *path, struct file_identity wanted)
{
    const char *key = last_name_folded(scratch, path);
    const struct inexact_name *name = dictionary_find(neighbors->inexact_names, key, strlen(key));
    for (; name; name = name->next) {
        struct file_identity found;
        const char *located = file_locate(scratch, neighbors->files, name->path);
        if (file_identify(&disk_files, located, &found) && !memcmp(&found, &wanted, sizeof found))
            return name->user;
    }
    return NULL;
}

const char *neighbors_find_user(struct neighbors *neighbors, const char *path)
{
    struct arena scratch = {0};
    const char *destination = output_file_destination(&scratch, path);
    const char *user = NULL;
    struct file_identity identity;
    if (file_identify(&disk_files, destination, &identity)) {
        mutex_lock(&neighbors->lock);
        search(neighbors, path, destination);
        user = dictionary_find(neighbors->users, &identity, sizeof identity);
        if (!user)
            user = find_inexact_user(neighbors, &scratch, destination, identity);
        mutex_unlock(&neighbors->lock);
    }
    arena_free(&scratch);
    return user;
}
