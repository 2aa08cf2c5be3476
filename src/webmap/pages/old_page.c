#include "webmap/pages/old_page.h"

#include "files/pages/page_seal.h"
#include "files/path.h"
#include "webmap/pages/own_file.h"
#include "webmap/pages/page_template.h"

#include <stdlib.h>
#include <string.h>
#include <yajl/yajl_tree.h>

#define DATA_START "type=\"application/json\">"

struct old_slice {
    const char *folder;
    listed_tiles tiles;
};

/* This sums the parts that are the same in every page of release 0.1.0, which has no seal. */
#define CHECKSUM_OF_0_1_0 UINT64_C(0xece40b9fd56191ea)

static bool is_page_of_0_1_0(const struct bytes *page)
{
    enum { TITLE, LEAFLET_STYLES, HEADING, FACTS, LEAFLET_SCRIPT, GAP_COUNT };
    /* These vary with the map, and with the Leaflet that the program was built with. */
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

bool old_page_is_intact(const struct bytes *text)
{
    if (!strstr((const char *)text->items, VIEWER_SIGNATURE))
        return false;
    return page_is_sealed(text) || is_page_of_0_1_0(text);
}

static yajl_val member(yajl_val object, const char *key, yajl_type type)
{
    return yajl_tree_get(object, (const char *[]){key, NULL}, type);
}

/* Each of these three takes any value, or NULL. */
static const char *text_of(yajl_val value)
{
    return YAJL_IS_STRING(value) ? value->u.string : "";
}

static int64_t integer_of(yajl_val value)
{
    return YAJL_IS_INTEGER(value) ? value->u.number.i : 0;
}

static size_t length_of(yajl_val value)
{
    return YAJL_IS_ARRAY(value) ? value->u.array.len : 0;
}

static uint32_t hash_at(const char *digits)
{
    char text[HASH_DIGITS + 1] = {0};
    strncpy(text, digits, HASH_DIGITS);
    return (uint32_t)strtoul(text, NULL, 16);
}

static void read_run(struct arena *arena, yajl_val run, listed_tiles *tiles)
{
    enum { ZOOM, X, FIRST_Y, HASHES, PART_COUNT };
    if (length_of(run) != PART_COUNT)
        return;
    yajl_val *parts = run->u.array.values;
    struct web_tile tile = {(int)integer_of(parts[ZOOM]), integer_of(parts[X]),
                            integer_of(parts[FIRST_Y])};
    const char *hashes = text_of(parts[HASHES]);
    size_t count = strlen(hashes) / HASH_DIGITS;
    for (size_t i = 0; i < count; i++) {
        uint64_t key = web_tile_key(tile) + i;
        ARENA_APPEND(arena, *tiles, (struct listed_tile){key, hash_at(hashes + i * HASH_DIGITS)});
    }
}

static void read_slices(struct arena *arena, yajl_val layers, struct old_page *page)
{
    for (size_t i = 0; i < length_of(layers); i++) {
        yajl_val layer = layers->u.array.values[i];
        const char *folder = text_of(member(layer, "folder", yajl_t_string));
        struct old_slice slice = {.folder = arena_string(arena, folder)};
        yajl_val runs = member(layer, "tiles", yajl_t_array);
        for (size_t k = 0; k < length_of(runs); k++)
            read_run(arena, runs->u.array.values[k], &slice.tiles);
        ARENA_APPEND(arena, page->slices, slice);
    }
}

static struct old_page read_data(struct arena *arena, yajl_val data)
{
    yajl_val side = member(data, "tileSize", yajl_t_number);
    if (!side)
        side = member(data, "pieceSize", yajl_t_number);
    if (!side)
        return (struct old_page){.kind = OLD_PAGE_SITE_INDEX};
    struct old_page page = {.kind = OLD_PAGE_LONE_MAP, .web_tile_side = integer_of(side)};
    yajl_val site = member(data, "site", yajl_t_object);
    if (site) {
        page.kind = OLD_PAGE_SITE_MAP;
        page.site_folder = arena_string(arena, text_of(member(site, "folder", yajl_t_string)));
        page.thumbnail_hash = hash_at(text_of(member(site, "thumbnailHash", yajl_t_string)));
    }
    read_slices(arena, member(data, "layers", yajl_t_array), &page);
    return page;
}

/* The data has no '<' of its own. Returns NULL if there is none. */
static yajl_val parse_data(char *text)
{
    char *start = strstr(text, DATA_START);
    if (!start)
        return NULL;
    start += strlen(DATA_START);
    start[strcspn(start, "<")] = 0;
    return yajl_tree_parse(start, NULL, 0);
}

struct old_page old_page_read(struct arena *arena, const char *folder)
{
    struct bytes text = page_read(path_join(arena, folder, PAGE_NAME));
    yajl_val data = old_page_is_intact(&text) ? parse_data((char *)text.items) : NULL;
    struct old_page page = data ? read_data(arena, data) : (struct old_page){0};
    yajl_tree_free(data);
    free(text.items);
    return page;
}

const struct listed_tile *old_page_find_tile(const struct old_page *page, const char *slice_folder,
                                             struct web_tile tile)
{
    for (size_t i = 0; i < page->slices.count; i++)
        if (!strcmp(page->slices.items[i].folder, slice_folder))
            return listed_tiles_find(&page->slices.items[i].tiles, tile);
    return NULL;
}
