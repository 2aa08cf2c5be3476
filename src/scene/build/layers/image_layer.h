/* image_layer.h: the pass of an image layer. */
#pragma once

#include "scene/build/builder.h"

bool add_image_layer(struct builder *builder, const struct layer_site *site);
