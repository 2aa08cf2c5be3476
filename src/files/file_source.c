#include "files/file_source.h"

#include "base/integers.h"
#include "base/names.h"
#include "files/path.h"
#include "platform/descriptor.h"

#include <errno.h>
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

static bool get_disk_status(const struct file_source *files, const char *path, enum link_rule rule,
                            struct file_status *status)
{
    (void)files;
    return system_status(path, rule, status);
}

static bool list_disk_folder(const struct file_source *files, const char *folder,
                             name_visitor visit, void *context)
{
    (void)files;
    return system_list_folder(folder, visit, context);
}

static struct byte_source *open_disk_file(const struct file_source *files, const char *path,
                                          struct error *err)
{
    (void)files;
    int descriptor = descriptor_open(path, OPEN_TO_READ);
    if (descriptor >= 0)
        return byte_source_of_descriptor(descriptor);
    error_set(err, "%s", strerror(errno));
    return NULL;
}

const struct file_source disk_files = {
    .name = "disk", .status = get_disk_status, .list = list_disk_folder, .open = open_disk_file};

bool file_is_allowed(const struct file_source *files, const char *path, struct error *err)
{
    return !files->allows || files->allows(files, path, err);
}

bool file_get_status(const struct file_source *files, const char *path, enum link_rule rule,
                     struct file_status *status)
{
    return files->status(files, path, rule, status);
}

bool file_exists(const struct file_source *files, const char *path)
{
    struct file_status status;
    return file_get_status(files, path, FOLLOW_LINK, &status);
}

bool file_has_type(const struct file_source *files, const char *path, enum link_rule rule,
                   enum file_type type)
{
    struct file_status status;
    return file_get_status(files, path, rule, &status) && status.type == type;
}

bool file_is_folder(const struct file_source *files, const char *path)
{
    return file_has_type(files, path, FOLLOW_LINK, FILE_FOLDER);
}

bool file_identify(const struct file_source *files, const char *path,
                   struct file_identity *identity)
{
    struct file_status status;
    if (!file_get_status(files, path, FOLLOW_LINK, &status))
        return false;
    *identity = status.identity;
    return true;
}

int64_t file_size(const struct file_source *files, const char *path)
{
    struct file_status status;
    return file_get_status(files, path, FOLLOW_LINK, &status) ? status.size : 0;
}

const char *file_identity_key(struct arena *arena, const struct file_source *files,
                              const char *path)
{
    struct file_status status;
    if (!file_get_status(files, path, FOLLOW_LINK, &status))
        return NULL;
    return arena_format(arena, "%" PRIx64 ":%" PRIx64, status.identity.device,
                        status.identity.inode);
}

const char *file_version_key(struct arena *arena, const struct file_source *files, const char *path)
{
    struct file_status status;
    if (!file_get_status(files, path, FOLLOW_LINK, &status))
        return NULL;
    return arena_format(arena, "%s:%" PRIx64 ":%" PRIx64 ":%" PRIx64, files->name,
                        status.identity.device, status.identity.inode, status.version);
}

static void ignore_name(void *context, const char *name)
{
    (void)context;
    (void)name;
}

bool file_can_search_folder(const struct file_source *files, const char *folder, struct error *err)
{
    if (!file_is_allowed(files, folder, err))
        return false;
    struct arena scratch = {0};
    bool can = files->list(files, path_join(&scratch, folder, "."), ignore_name, NULL);
    if (!can)
        error_set(err, "%s: %s", folder, strerror(errno));
    arena_free(&scratch);
    return can;
}

struct folder_entry {
    const char *name, *folded;
};

struct listing {
    struct arena *arena;
    LIST(struct folder_entry) entries;
};

static void add_entry(void *context, const char *name)
{
    struct listing *listing = context;
    struct folder_entry entry = {arena_string(listing->arena, name),
                                 name_fold_case(listing->arena, name)};
    LIST_APPEND(listing->entries, entry);
}

static int compare_entries(const void *left, const void *right)
{
    const struct folder_entry *a = left;
    const struct folder_entry *b = right;
    int order = strcmp(a->folded, b->folded);
    return order ? order : strcmp(a->name, b->name);
}

const char **file_list_folder(struct arena *arena, const struct file_source *files,
                              const char *folder)
{
    struct listing listing = {.arena = arena};
    files->list(files, folder, add_entry, &listing);
    size_t count = listing.entries.count;
    LIST_SORT(listing.entries, compare_entries);
    const char **names = arena_allocate(arena, count + 1, sizeof *names);
    for (size_t i = 0; i < count; i++)
        names[i] = listing.entries.items[i].name;
    free(listing.entries.items);
    return names;
}

static struct byte_source *open_named(const struct file_source *files, const char *path,
                                      struct error *err)
{
    struct byte_source *source = files->open(files, path, err);
    if (!source)
        error_prefix(err, "%s", path);
    return source;
}

struct byte_source *file_open(const struct file_source *files, const char *path, struct error *err)
{
    if (!file_is_allowed(files, path, err))
        return NULL;
    /* The type is looked at first, because merely opening a device can do something. */
    struct file_status status;
    if (file_get_status(files, path, FOLLOW_LINK, &status) && status.type != FILE_REGULAR) {
        error_set(err, "%s: not a regular file", path);
        return NULL;
    }
    return open_named(files, path, err);
}

struct byte_source *file_open_input(const struct file_source *files, const char *path,
                                    struct error *err)
{
    if (strcmp(path, "-") != 0)
        return file_is_allowed(files, path, err) ? open_named(files, path, err) : NULL;
    int descriptor = descriptor_duplicate(STANDARD_INPUT);
    if (descriptor >= 0)
        return byte_source_of_descriptor(descriptor);
    error_set(err, "standard input: %s", strerror(errno));
    return NULL;
}

/* `source` is NULL if it could not be opened. */
static bool read_and_close(struct byte_source *source, const char *path, struct bytes *bytes,
                           struct error *err)
{
    if (!source)
        return false;
    bool is_read = byte_source_read_all(source, bytes, err);
    byte_source_close(source);
    return is_read || FAIL_IN(err, "%s", path);
}

bool file_read_whole(const struct file_source *files, const char *path, struct bytes *bytes,
                     struct error *err)
{
    return read_and_close(file_open(files, path, err), path, bytes, err);
}

bool file_read_input(const struct file_source *files, const char *path, struct bytes *bytes,
                     struct error *err)
{
    return read_and_close(file_open_input(files, path, err), path, bytes, err);
}

ptrdiff_t file_read_start(const struct file_source *files, const char *path, void *start,
                          size_t size)
{
    struct byte_source *source = file_open(files, path, IGNORE_ERROR);
    ptrdiff_t count = source ? byte_source_read_at(source, 0, start, size) : -1;
    byte_source_close(source);
    return count;
}

int64_t file_hash_range(struct hasher *hasher, struct byte_source *source, int64_t start,
                        int64_t end)
{
    unsigned char part[64 * 1024];
    int64_t offset = start;
    for (bool has_more = true; has_more && offset < end;) {
        size_t wanted = (size_t)min64(sizeof part, end - offset);
        size_t size = (size_t)max64(byte_source_read_at(source, offset, part, wanted), 0);
        hasher_add(hasher, part, size);
        offset += (int64_t)size;
        has_more = size == wanted;
    }
    return offset - start;
}
