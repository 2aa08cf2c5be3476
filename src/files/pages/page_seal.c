#include "files/pages/page_seal.h"

#include "base/crc64.h"
#include "files/file_source.h"

#include <inttypes.h>
#include <stdio.h>
#include <string.h>

#define SEAL_FORMAT "%stmrender %016" PRIx64 "%s\n"

static const struct seal_frame html_comment = {"<!-- ", " -->"};

static uint64_t checksum(uint64_t sum, const char *text, const char *end)
{
    while (text < end) {
        const char *stop = memchr(text, '\r', (size_t)(end - text));
        stop = stop ? stop : end;
        sum = crc64(sum, text, (size_t)(stop - text));
        text = stop + (stop < end);
    }
    return sum;
}

void page_seal_in(struct byte_sink *page, struct seal_frame frame)
{
    const char *text = (const char *)page->held.items;
    sink_format(page, SEAL_FORMAT, frame.before, checksum(0, text, text + page->held.count),
                frame.after);
}

void page_seal(struct byte_sink *page)
{
    page_seal_in(page, html_comment);
}

struct bytes page_read(const char *path)
{
    struct bytes page = {0};
    struct error ignored;
    file_read_whole(&disk_files, path, &page, &ignored);
    size_t size = 0;
    for (size_t i = 0; i < page.count; i++)
        if (page.items[i] != '\r')
            page.items[size++] = page.items[i];
    page.count = size;
    LIST_RESERVE(page, 1);
    page.items[size] = 0;
    return page;
}

bool page_is_sealed_in(const struct bytes *page, struct seal_frame frame)
{
    size_t seal_size =
        (size_t)snprintf(NULL, 0, SEAL_FORMAT, frame.before, UINT64_C(0), frame.after);
    if (page->count < seal_size)
        return false;
    const char *text = (const char *)page->items;
    const char *end = text + page->count - seal_size;
    struct arena scratch = {0};
    const char *seal =
        arena_format(&scratch, SEAL_FORMAT, frame.before, checksum(0, text, end), frame.after);
    bool is_sealed = !strcmp(end, seal);
    arena_free(&scratch);
    return is_sealed;
}

bool page_is_sealed(const struct bytes *page)
{
    return page_is_sealed_in(page, html_comment);
}

uint64_t page_checksum_without_gaps(const struct bytes *page, const struct page_gap *gaps,
                                    size_t gap_count, uint64_t *gap_checksums)
{
    const char *text = (const char *)page->items, *rest = text;
    uint64_t sum = 0;
    for (size_t i = 0; i < gap_count; i++) {
        const char *start = strstr(rest, gaps[i].before);
        if (!start)
            return 0;
        start += strlen(gaps[i].before);
        sum = checksum(sum, rest, start);
        rest = strstr(start, gaps[i].after);
        if (!rest)
            return 0;
        gap_checksums[i] = checksum(0, start, rest);
    }
    return checksum(sum, rest, text + page->count);
}
