/* art_budget.h: the limit on the memory of sprites and glyphs. */
#pragma once

#include "assets/image_store.h"
#include "scene/stamp.h"

struct art_budget;

/* The budget lives in the arena, and measures art by how much that grows. */
struct art_budget *art_budget_new(struct arena *arena, struct image_store *images,
                                  struct sprite_cache *sprites);
/* This is like stamp_of_image(), but its stamps draw nothing once the budget is spent. */
struct stamp budgeted_image_stamp(struct art_budget *budget, struct sprite_recipe recipe,
                                  struct affine transform, enum blend_mode mode);
/* This does the same for the marker that stands for a missing tile. */
struct stamp budgeted_marker_stamp(struct art_budget *budget, struct position size, double opacity,
                                   struct affine transform);
/* Counts what the arena has gained since it had that size. */
void art_budget_count_since(struct art_budget *budget, size_t arena_size);
bool art_budget_is_spent(const struct art_budget *budget);
/* Fails, naming the layer, if the budget is spent. */
bool art_budget_check(const struct art_budget *budget, const struct map *map,
                      const struct layer *layer, struct error *err);
