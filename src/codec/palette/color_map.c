#include "codec/palette/color_map.h"

#include <string.h>

uint32_t stand_in_over(uint32_t source, uint32_t below)
{
    if (!source)
        return below;
    bool covers_something = below && stand_in_kind(below) != STAND_IN_CLEAR;
    if (covers_something && stand_in_kind(source) == STAND_IN_CLEAR)
        return below;
    if (covers_something && stand_in_kind(source) == STAND_IN_TRANSLUCENT)
        return stand_in(stand_in_index(source), STAND_IN_MIXED);
    return source;
}

void color_map_take(struct color_map *map, uint32_t table[PALETTE_CAPACITY], size_t count)
{
    if (!map)
        return;
    *map = (struct color_map){.count = count};
    memcpy(map->colors, table, count * sizeof *table);
    for (size_t i = 0; i < PALETTE_CAPACITY; i++)
        table[i] = stand_in(i, STAND_IN_PLAIN);
}

uint32_t color_map_stand_in(const struct color_map *map, size_t index)
{
    if (index >= map->count)
        return stand_in(index, STAND_IN_UNLISTED);
    uint32_t alpha = alpha_of(map->colors[index]);
    if (alpha == 255)
        return stand_in(index, STAND_IN_PLAIN);
    return stand_in(index, alpha ? STAND_IN_TRANSLUCENT : STAND_IN_CLEAR);
}

unsigned char color_map_empty_index(const struct color_map *map)
{
    for (size_t i = 0; i < map->count; i++)
        if (!alpha_of(map->colors[i]))
            return (unsigned char)i;
    return 0;
}

void stand_ins_to_indexes(const uint32_t *pixels, size_t count, unsigned char empty_index,
                          unsigned char *indexes)
{
    for (size_t i = 0; i < count; i++)
        indexes[i] = pixels[i] ? stand_in_index(pixels[i]) : empty_index;
}

struct color_map color_map_keyed(const struct color_map *map, uint32_t key)
{
    struct color_map keyed = *map;
    for (size_t i = 0; key && i < keyed.count; i++)
        if (keyed.colors[i] == key)
            keyed.colors[i] = with_alpha(key, 0);
    return keyed;
}

struct color_map color_map_as_stored(const struct color_map *map, enum image_format format)
{
    struct color_map stored = *map;
    if (format == FORMAT_PNG)
        return stored;
    if (format == FORMAT_GIF) {
        stored.count = 2;
        while (stored.count < map->count)
            stored.count *= 2;
    }
    for (size_t i = 0; i < stored.count; i++)
        stored.colors[i] |= COLOR_OPAQUE;
    size_t empty = color_map_empty_index(map);
    if (format == FORMAT_GIF && !alpha_of(map->colors[empty]))
        stored.colors[empty] = map->colors[empty];
    return stored;
}

bool color_maps_equal(const struct color_map *a, const struct color_map *b)
{
    return a->count == b->count && !memcmp(a->colors, b->colors, a->count * sizeof *a->colors);
}
