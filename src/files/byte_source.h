/* byte_source.h: an input that is open for reading: a file, a pipe or a block of memory.
 * It belongs to one thread. Its errors give the cause alone, and callers add the file's name. */
#pragma once

#include "base/error.h"
#include "base/memory.h"

#include <stdint.h>

struct byte_source;

/* Takes over the descriptor. */
struct byte_source *byte_source_of_descriptor(int descriptor);
/* Takes over the bytes. */
struct byte_source *byte_source_of_bytes(struct bytes bytes);
/* Borrows the bytes, which must outlive the source. */
struct byte_source *byte_source_of_memory(const unsigned char *data, size_t size);
/* Accepts NULL. */
void byte_source_close(struct byte_source *source);

/* Appends up to `count` more bytes to `bytes`, and tells whether the input has ended. */
bool byte_source_read(struct byte_source *source, size_t count, struct bytes *bytes, bool *ended,
                      struct error *err);
/* Appends all that is left, unless that passes the limit on a file that is read whole. */
bool byte_source_read_all(struct byte_source *source, struct bytes *bytes, struct error *err);
/* How many bytes have been read so far. */
int64_t byte_source_offset(const struct byte_source *source);
/* Fills `data` from a given place, without moving on. Returns how many bytes there were, or -1 with
 * errno set. A pipe cannot do this. */
ptrdiff_t byte_source_read_at(struct byte_source *source, int64_t offset, void *data, size_t size);
