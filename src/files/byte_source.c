#include "files/byte_source.h"

#include "platform/descriptor.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>

enum { READ_SIZE = 64 * 1024, MAX_WHOLE_SIZE = INT32_MAX - 1 };

struct byte_source {
    int descriptor; /* It is -1 for a block of memory. */
    const unsigned char *block;
    size_t block_size;
    void *owned_block; /* It is NULL if the block is borrowed. */
    int64_t offset;    /* This much has been read. */
};

struct byte_source *byte_source_of_descriptor(int descriptor)
{
    struct byte_source *source = allocate(1, sizeof *source);
    source->descriptor = descriptor;
    return source;
}

struct byte_source *byte_source_of_memory(const unsigned char *data, size_t size)
{
    struct byte_source *source = byte_source_of_descriptor(-1);
    source->block = data;
    source->block_size = size;
    return source;
}

struct byte_source *byte_source_of_bytes(struct bytes bytes)
{
    struct byte_source *source = byte_source_of_memory(bytes.items, bytes.count);
    source->owned_block = bytes.items;
    return source;
}

void byte_source_close(struct byte_source *source)
{
    if (!source)
        return;
    if (source->descriptor >= 0)
        descriptor_close(source->descriptor);
    free(source->owned_block);
    free(source);
}

int64_t byte_source_offset(const struct byte_source *source)
{
    return source->offset;
}

ptrdiff_t byte_source_read_at(struct byte_source *source, int64_t offset, void *data, size_t size)
{
    if (source->descriptor >= 0)
        return descriptor_read_at(source->descriptor, offset, data, size);
    if ((size_t)offset >= source->block_size)
        return 0;
    size_t left = source->block_size - (size_t)offset;
    size_t count = size < left ? size : left;
    memcpy(data, source->block + offset, count);
    return (ptrdiff_t)count;
}

bool byte_source_read(struct byte_source *source, size_t count, struct bytes *bytes, bool *ended,
                      struct error *err)
{
    LIST_RESERVE(*bytes, count);
    *ended = false;
    while (count && !*ended) {
        unsigned char *room = bytes->items + bytes->count;
        ptrdiff_t got = source->descriptor >= 0
                            ? descriptor_read(source->descriptor, room, count)
                            : byte_source_read_at(source, source->offset, room, count);
        if (got < 0)
            return FAIL(err, "%s", strerror(errno));
        source->offset += got;
        bytes->count += (size_t)got;
        count -= (size_t)got;
        *ended = !got;
    }
    return true;
}

bool byte_source_read_all(struct byte_source *source, struct bytes *bytes, struct error *err)
{
    int64_t size =
        source->descriptor >= 0 ? descriptor_size(source->descriptor) : (int64_t)source->block_size;
    for (bool ended = false; !ended;) {
        if (size > MAX_WHOLE_SIZE || source->offset > MAX_WHOLE_SIZE)
            return FAIL(err, "the file passes the limit of 2 GiB");
        /* Asking for one byte more than a file holds finds its end without growing the list. */
        size_t count = size > source->offset ? (size_t)(size - source->offset) + 1 : READ_SIZE;
        if (!byte_source_read(source, count, bytes, &ended, err))
            return false;
    }
    return true;
}
