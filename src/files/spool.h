/* spool.h: keeps records that are needed later and may be too many for memory. The latest few
 * megabytes are held, and the rest go to a temporary file. */
#pragma once

#include "base/error.h"

#include <stddef.h>
#include <stdint.h>

struct spool;

struct spool_record {
    int64_t offset;
    size_t size;
};

/* Borrows `folder`, where the file is made if one is needed. */
struct spool *spool_new(const char *folder);
void spool_free(struct spool *spool);

/* Any thread may add records. A failure shows when any record is read. */
struct spool_record spool_add(struct spool *spool, const void *data, size_t size);
/* Fills `data`, which has the record's size. Any thread may read, once none is adding. */
bool spool_read(const struct spool *spool, struct spool_record record, void *data,
                struct error *err);
