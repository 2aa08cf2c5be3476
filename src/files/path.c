#include "files/path.h"

#include "base/names.h"
#include "files/confinement.h"
#include "platform/descriptor.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

const char *path_name(const char *path)
{
    const char *slash = strrchr(path, '/');
    return slash ? slash + 1 : path;
}

const char *path_extension(const char *path)
{
    const char *dot = strrchr(path_name(path), '.');
    return dot ? dot + 1 : "";
}

const char *path_stem(struct arena *arena, const char *path)
{
    const char *name = path_name(path), *dot = strrchr(name + strspn(name, "."), '.');
    return dot ? arena_substring(arena, path, (size_t)(dot - path)) : path;
}

char *path_join(struct arena *arena, const char *folder, const char *name)
{
    return arena_format(arena, "%s%s%s", folder, path_name(folder)[0] ? "/" : "", name);
}

/* Whether `path`, which ends in a slash, is a folder whose ".." leads back the way it came. */
static bool can_step_back(char *path, size_t length)
{
    struct stat status;
    path[length - 1] = 0;
    const char *name = path_name(path);
    bool can =
        name[0] && strcmp(name, "..") != 0 && !lstat(path, &status) && S_ISDIR(status.st_mode);
    path[length - 1] = '/';
    return can;
}

const char *path_tidy(struct arena *arena, const char *path)
{
    char *tidy = arena_allocate(arena, strlen(path) + 1, 1), *end = tidy;
    for (size_t size; *path; path += size) {
        size = (size_t)(strchrnul(path, '/') - path);
        size += path[size] == '/';
        bool more_follows = path[size] && path[size] != '/';
        if (more_follows && !strncmp(path, "../", 3) && end > tidy &&
            can_step_back(tidy, (size_t)(end - tidy))) {
            end[-1] = 0;
            end = tidy + (path_name(tidy) - tidy);
        } else if (!more_follows || strncmp(path, "./", 2) != 0) {
            end = mempcpy(end, path, size);
        }
        *end = 0;
    }
    return tidy;
}

bool path_is_folder(const char *path)
{
    struct stat status;
    return !stat(path, &status) && S_ISDIR(status.st_mode);
}

int64_t file_size(const char *path)
{
    struct stat status;
    return stat(path, &status) ? 0 : status.st_size;
}

char *path_folder(struct arena *arena, const char *path)
{
    size_t length = (size_t)(path_name(path) - path);
    return length ? arena_substring(arena, path, length) : arena_string(arena, ".");
}

char *path_beside(struct arena *arena, const char *owner, const char *reference)
{
    int folder_length = reference[0] == '/' ? 0 : (int)(path_name(owner) - owner);
    return arena_format(arena, "%.*s%s", folder_length, owner, reference);
}

struct folder_entry {
    const char *name, *folded;
};

static int compare_entries(const void *left, const void *right)
{
    const struct folder_entry *a = left, *b = right;
    int order = strcmp(a->folded, b->folded);
    return order ? order : strcmp(a->name, b->name);
}

const char **path_list_folder(struct arena *arena, const char *folder)
{
    LIST(struct folder_entry) entries = {0};
    DIR *stream = opendir(folder);
    for (const struct dirent *entry; stream && (entry = readdir(stream));)
        LIST_APPEND(entries, (struct folder_entry){arena_string(arena, entry->d_name),
                                                   name_fold_case(arena, entry->d_name)});
    if (stream)
        closedir(stream);
    if (entries.count)
        qsort(entries.items, entries.count, sizeof *entries.items, compare_entries);
    const char **names = arena_allocate(arena, entries.count + 1, sizeof *names);
    for (size_t i = 0; i < entries.count; i++)
        names[i] = entries.items[i].name;
    free(entries.items);
    return names;
}

static bool exists(const char *path)
{
    return !access(path, F_OK);
}

/* `folder` is empty or ends in a slash. NULL if nothing there matches `rest`. */
static const char *find_ignoring_case(struct arena *arena, const char *folder, const char *rest)
{
    size_t length = strcspn(rest, "/");
    const char *part = arena_substring(arena, rest, length);
    const char *folded = name_fold_case(arena, part);
    const char *as_written[] = {part, NULL};
    const char **names = exists(arena_format(arena, "%s%s%s", folder, part, length ? "" : "/"))
                             ? as_written
                             : path_list_folder(arena, folder[0] ? folder : ".");
    for (; *names; names++) {
        if (strcmp(name_fold_case(arena, *names), folded) != 0)
            continue;
        if (!rest[length])
            return arena_format(arena, "%s%s", folder, *names);
        return find_ignoring_case(arena, arena_format(arena, "%s%s/", folder, *names),
                                  rest + length + 1);
    }
    return NULL;
}

/* Tiled drops "folder/.." from a path without looking for the folder. */
static void drop_detours(char *path)
{
    for (char *detour = path; (detour = strstr(detour, "/../"));) {
        char *start = detour;
        while (start > path && start[-1] != '/')
            start--;
        if (strspn(start, ".") >= (size_t)(detour - start)) {
            detour++;
            continue;
        }
        memmove(start, detour + 4, strlen(detour + 4) + 1);
        detour = path;
    }
}

const char *path_locate(struct arena *arena, const char *path)
{
    if (exists(path) || errno == ENAMETOOLONG)
        return path;
    struct arena scratch = {0};
    char *slashed = arena_string(&scratch, path);
    for (char *backslash = slashed; (backslash = strchr(backslash, '\\'));)
        *backslash = '/';
    const char *found = find_ignoring_case(&scratch, "", slashed);
    if (!found) {
        drop_detours(slashed);
        found = find_ignoring_case(&scratch, "", slashed);
    }
    struct error ignored;
    if (found && confinement_allows(found, &ignored))
        path = arena_string(arena, found);
    arena_free(&scratch);
    return path;
}

bool path_identify(const char *path, struct file_identity *identity)
{
    struct stat status;
    if (stat(path, &status))
        return false;
    *identity = (struct file_identity){status.st_dev, status.st_ino};
    return true;
}

const char *path_identity_key(struct arena *arena, const char *path)
{
    struct file_identity identity;
    if (!path_identify(path, &identity))
        return NULL;
    return arena_format(arena, "%" PRIx64 ":%" PRIx64, identity.device, identity.inode);
}

int file_open_unconfined(const char *path, struct error *err)
{
    /* Looked at first, because merely opening a device can do something. */
    struct stat status;
    if (!stat(path, &status) && !S_ISREG(status.st_mode)) {
        error_set(err, "%s: not a regular file", path);
        return -1;
    }
    int descriptor = open(path, O_RDONLY | O_CLOEXEC);
    if (descriptor < 0)
        error_set(err, "%s: %s", path, strerror(errno));
    return descriptor;
}

int file_open_regular(const char *path, struct error *err)
{
    return confinement_allows(path, err) ? file_open_unconfined(path, err) : -1;
}

const char *file_locate_readable(struct arena *arena, const char *path)
{
    struct error ignored;
    struct stat status;
    path = path_locate(arena, path);
    return !stat(path, &status) && S_ISREG(status.st_mode) && confinement_allows(path, &ignored)
               ? path
               : NULL;
}

bool file_read_more(int descriptor, size_t count, struct bytes *bytes, bool *ended,
                    struct error *err)
{
    LIST_RESERVE(*bytes, count);
    *ended = false;
    while (count && !*ended) {
        ptrdiff_t got = descriptor_read(descriptor, bytes->items + bytes->count, count);
        if (got < 0)
            return FAIL(err, "%s", strerror(errno));
        bytes->count += (size_t)got;
        count -= (size_t)got;
        *ended = !got;
    }
    return true;
}

bool file_read_whole(const char *path, struct bytes *bytes, struct error *err)
{
    int descriptor = file_open_regular(path, err);
    if (descriptor < 0)
        return false;
    struct stat status = {0};
    fstat(descriptor, &status);
    bool ended, done = status.st_size < INT32_MAX
                           ? file_read_more(descriptor, (size_t)status.st_size, bytes, &ended, err)
                           : FAIL(err, "the file passes the limit of 2 GiB");
    close(descriptor);
    return done || FAIL_IN(err, "%s", path);
}
