#include "webmap/viewer_seal.h"

#include "base/crc64.h"
#include "files/file_source.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define SEAL_FORMAT "<!-- tmrender %016" PRIx64 " -->\n"
#define WEB_TILE_SIDE_KEY "\"pieceSize\":"

/* Of the parts that are the same in every page of release 0.1.0, which has no seal. */
#define CHECKSUM_OF_0_1_0 UINT64_C(0xece40b9fd56191ea)

enum { SEAL_SIZE = sizeof "<!-- tmrender 0123456789abcdef -->\n" - 1 };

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

void viewer_seal(struct byte_sink *page)
{
    const char *text = (const char *)page->held.items;
    sink_format(page, SEAL_FORMAT, checksum(0, text, text + page->held.count));
}

static bool is_sealed(const char *page, size_t size)
{
    if (size < SEAL_SIZE)
        return false;
    const char *end = page + size - SEAL_SIZE;
    char seal[SEAL_SIZE + 1];
    snprintf(seal, sizeof seal, SEAL_FORMAT, checksum(0, page, end));
    return !strcmp(end, seal);
}

static bool is_page_of_0_1_0(const char *page, size_t size)
{
    enum { TITLE, LEAFLET_STYLES, HEADING, FACTS, LEAFLET_SCRIPT, GAP_COUNT };
    /* What varies: with the map, and with the Leaflet that the program was built with. */
    static const struct {
        const char *before, *after;
    } gaps[GAP_COUNT] = {
        [TITLE] = {"<title>", "<"},
        [LEAFLET_STYLES] = {"<style>\n", "\nhtml, body, #map {"},
        [HEADING] = {"<b>", "<"},
        [FACTS] = {"application/json\">", "</script>"},
        [LEAFLET_SCRIPT] = {"<script>\n", "</script>"},
    };
    uint64_t sum = 0, gap_sums[GAP_COUNT];
    const char *rest = page;
    for (int i = 0; i < GAP_COUNT; i++) {
        const char *start = strstr(rest, gaps[i].before);
        if (!start)
            return false;
        start += strlen(gaps[i].before);
        sum = checksum(sum, rest, start);
        rest = strstr(start, gaps[i].after);
        if (!rest)
            return false;
        gap_sums[i] = checksum(0, start, rest);
    }
    return gap_sums[TITLE] == gap_sums[HEADING] &&
           checksum(sum, rest, page + size) == CHECKSUM_OF_0_1_0;
}

/* The text has no carriage returns, and a NUL after it. It is empty if it cannot be read. */
static struct bytes read_page(const char *path)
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

struct found_viewer viewer_examine(const char *path)
{
    struct bytes bytes = read_page(path);
    const char *page = (const char *)bytes.items;
    const char *side = strstr(page, WEB_TILE_SIDE_KEY);
    struct found_viewer found = {0};
    if (side && (is_sealed(page, bytes.count) || is_page_of_0_1_0(page, bytes.count)))
        found = (struct found_viewer){true, strtoll(side + strlen(WEB_TILE_SIDE_KEY), NULL, 10)};
    free(bytes.items);
    return found;
}
