#include "animation/animated_tiles.h"

#include "base/intern_table.h"
#include "scene/visit.h"

#include <stdlib.h>

enum { SHORTEST_BLOCK_SHIFT = 4, MOST_BLOCKS = 1 << 21, RHYTHM_BITS = 64 };

struct search {
    struct cast *cast;
    int block_shift;
    struct numbering tiles, rhythms;
};

static rhythm_set rhythm_of(struct search *search, const struct tile *tile)
{
    uint64_t hash = 0;
    for (size_t i = 0; i < tile->frame_count; i++)
        hash = hash_mix(hash, (uint64_t)tile->frames[i].duration);
    return (rhythm_set)1 << numbering_get(&search->rhythms, hash) % RHYTHM_BITS;
}

static void note_sighting(void *context, const struct sighting *sighting)
{
    struct search *search = context;
    struct cast *cast = search->cast;
    const struct tile *tile = sighting->source->animated;
    uint32_t number = numbering_get(&search->tiles, (uintptr_t)tile);
    if (number == cast->actors.count)
        LIST_APPEND(cast->actors,
                    (struct actor){sighting->source->tileset, tile, rhythm_of(search, tile)});
    struct rect box = sighting->box;
    int shift = search->block_shift;
    for (int64_t y = box.top >> shift; y << shift < box.bottom; y++)
        for (int64_t x = box.left >> shift; x << shift < box.right; x++)
            cast->blocks[y * cast->block_count.x + x] |= cast->actors.items[number].rhythm;
}

void cast_find(struct cast *cast, const struct scene *scene)
{
    if (!scene->animations.count)
        return;
    struct search search = {.cast = cast, .block_shift = SHORTEST_BLOCK_SHIFT - 1};
    do {
        int64_t side = INT64_C(1) << ++search.block_shift;
        cast->block_size = (struct position){side, side};
        cast->block_count =
            (struct position){ceil_divide(scene->size.x, side), ceil_divide(scene->size.y, side)};
    } while (cast->block_count.x * cast->block_count.y > MOST_BLOCKS);
    cast->blocks =
        allocate((size_t)(cast->block_count.x * cast->block_count.y), sizeof *cast->blocks);
    scene_visit(scene, rect_at(0, 0, scene->size.x, scene->size.y), ANIMATED_SIGHTS, note_sighting,
                &search);
    numbering_free(&search.tiles);
    numbering_free(&search.rhythms);
}

void cast_free(struct cast *cast)
{
    free(cast->actors.items);
    free(cast->blocks);
}

rhythm_set cast_changes(const struct cast *cast, int64_t time, int64_t other_time)
{
    rhythm_set changes = 0;
    for (size_t i = 0; i < cast->actors.count; i++) {
        struct actor actor = cast->actors.items[i];
        if (tileset_frame_at(actor.tileset, actor.tile->id, time) !=
            tileset_frame_at(actor.tileset, actor.tile->id, other_time))
            changes |= actor.rhythm;
    }
    return changes;
}
