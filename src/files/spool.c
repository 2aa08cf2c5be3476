#include "files/spool.h"

#include "base/memory.h"
#include "files/path.h"
#include "platform/descriptor.h"
#include "platform/temporary_file.h"
#include "platform/threads.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>

enum { MAX_HELD_BYTES = 4 * 1024 * 1024 };

struct spool {
    const char *folder;
    struct mutex lock; /* It guards all that follows. */
    struct temporary_file file;
    bool has_file;
    int64_t file_size;
    struct bytes held; /* These are whole records, which follow those in the file. */
    int failure;       /* This is the errno of the first write that failed, or 0. */
};

struct spool *spool_new(const char *folder)
{
    struct spool *spool = allocate(1, sizeof *spool);
    *spool = (struct spool){.folder = folder, .lock = MUTEX_INITIALIZER};
    return spool;
}

void spool_free(struct spool *spool)
{
    if (spool->has_file)
        temporary_file_discard(&spool->file);
    free(spool->held.items);
    free(spool);
}

static bool write_held(struct spool *spool)
{
    if (!spool->has_file) {
        struct arena scratch = {0};
        const char *beside = path_join(&scratch, spool->folder, "spool");
        spool->has_file = temporary_file_create(&spool->file, beside, false);
        arena_free(&scratch);
    }
    if (!spool->has_file)
        return false;
    return descriptor_write(spool->file.descriptor, spool->held.items, spool->held.count);
}

struct spool_record spool_add(struct spool *spool, const void *data, size_t size)
{
    if (!size)
        return (struct spool_record){0};
    mutex_lock(&spool->lock);
    if (spool->held.count + size > MAX_HELD_BYTES) {
        if (!spool->failure && !write_held(spool))
            spool->failure = errno;
        spool->file_size += (int64_t)spool->held.count;
        spool->held.count = 0;
    }
    struct spool_record record = {spool->file_size + (int64_t)spool->held.count, size};
    bytes_append(&spool->held, data, size);
    mutex_unlock(&spool->lock);
    return record;
}

bool spool_read(const struct spool *spool, struct spool_record record, void *data,
                struct error *err)
{
    int failure = spool->failure;
    if (!failure && record.size && record.offset >= spool->file_size) {
        memcpy(data, spool->held.items + (record.offset - spool->file_size), record.size);
    } else if (!failure && record.size) {
        errno = EIO; /* A short read sets none. */
        if ((size_t)descriptor_read_at(spool->file.descriptor, record.offset, data, record.size) !=
            record.size)
            failure = errno;
    }
    return !failure ||
           FAIL(err, "%s: cannot use a temporary file there: %s", spool->folder, strerror(failure));
}
