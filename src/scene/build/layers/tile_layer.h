/* tile_layer.h: the pass of a tile layer, with one stamp for each distinct gid. */
#pragma once

#include "scene/build/builder.h"

bool add_tile_layer(struct builder *builder, const struct layer_site *site);
