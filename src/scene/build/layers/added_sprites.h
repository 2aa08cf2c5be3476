/* added_sprites.h: the pass of the images that the options stand on cells. */
#pragma once

#include "scene/build/builder.h"

bool add_sprites(struct builder *builder);
