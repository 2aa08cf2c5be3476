/* generate.h: makes up maps of solid-colour tiles. A recipe gives the same cells everywhere. */
#pragma once

#include "base/error.h"
#include "load/grid/grid_map.h"

#define GENERATED_LAYER_NAME "Ground"

enum map_style { STYLE_TERRAIN, STYLE_RANDOM };

struct map_recipe {
    enum map_style style;
    uint64_t seed;
    struct grid grid;
    /* Terrain gives these colours equal areas, from the lowest ground to the highest. Without any,
     * it has seas, shores, grass, woods and mountains. */
    struct palette palette;
    int threads;
};

/* Returns the colours of the tiles, whose gids run from 1. */
struct palette recipe_palette(const struct map_recipe *recipe);

/* Receives the gids in order, some at a time, on any thread. Returning false stops the work. */
typedef bool (*gid_sink)(void *context, const uint32_t *gids, size_t count);
/* Returns false if the sink stopped it. */
bool generate_gids(const struct map_recipe *recipe, gid_sink sink, void *context);

/* Saves the map as TMX, with its atlas beside it, unless either file exists. It makes both or
 * neither. */
bool generate_tmx(const struct map_recipe *recipe, const char *path, struct error *err);
