#include "webmap/viewer_seal.h"

#include "files/pages/page_seal.h"

#include <stdlib.h>
#include <string.h>

#define WEB_TILE_SIDE_KEY "\"pieceSize\":"

/* Of the parts that are the same in every page of release 0.1.0, which has no seal. */
#define CHECKSUM_OF_0_1_0 UINT64_C(0xece40b9fd56191ea)

static bool is_page_of_0_1_0(const struct bytes *page)
{
    enum { TITLE, LEAFLET_STYLES, HEADING, FACTS, LEAFLET_SCRIPT, GAP_COUNT };
    /* What varies: with the map, and with the Leaflet that the program was built with. */
    static const struct page_gap gaps[GAP_COUNT] = {
        [TITLE] = {"<title>", "<"},
        [LEAFLET_STYLES] = {"<style>\n", "\nhtml, body, #map {"},
        [HEADING] = {"<b>", "<"},
        [FACTS] = {"application/json\">", "</script>"},
        [LEAFLET_SCRIPT] = {"<script>\n", "</script>"},
    };
    uint64_t gap_sums[GAP_COUNT];
    uint64_t sum = page_checksum_without_gaps(page, gaps, GAP_COUNT, gap_sums);
    return sum == CHECKSUM_OF_0_1_0 && gap_sums[TITLE] == gap_sums[HEADING];
}

struct found_viewer viewer_examine(const char *path)
{
    struct bytes bytes = page_read(path);
    const char *page = (const char *)bytes.items;
    const char *side = strstr(page, WEB_TILE_SIDE_KEY);
    struct found_viewer found = {0};
    if (side && (page_is_sealed(&bytes) || is_page_of_0_1_0(&bytes)))
        found = (struct found_viewer){true, strtoll(side + strlen(WEB_TILE_SIDE_KEY), NULL, 10)};
    free(bytes.items);
    return found;
}
