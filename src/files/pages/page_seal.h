/* page_seal.h: the checksum that ends an HTML page, by which a later run tells a page as it was
 * written from one that someone has edited. Line endings do not count, as git may change them. */
#pragma once

#include "files/byte_sink.h"

#include <stdbool.h>
#include <stdint.h>

/* Appends the seal to a page that is all in memory. */
void page_seal(struct byte_sink *page);

/* The text has no carriage returns, and a NUL after it. It is empty if it cannot be read. The
 * caller frees the items. The functions below take a page from here. */
struct bytes page_read(const char *path);
bool page_is_sealed(const struct bytes *page);

/* What stands round the seal, so that it can end a file in another language than HTML. */
struct seal_frame {
    const char *before, *after;
};

void page_seal_in(struct byte_sink *page, struct seal_frame frame);
bool page_is_sealed_in(const struct bytes *page, struct seal_frame frame);

/* A part of a page that varies. It starts after `before`, and ends where `after` starts. */
struct page_gap {
    const char *before, *after;
};

/* Release 0.1.0 sealed no page, so its pages are known by the checksum of all but their gaps, which
 * are in order. This returns that, or 0 if a gap is missing, and gives each gap's own checksum. */
uint64_t page_checksum_without_gaps(const struct bytes *page, const struct page_gap *gaps,
                                    size_t gap_count, uint64_t *gap_checksums);
