/* overlays.h: what is drawn over the picture to explain it, such as objects' names. */
#pragma once

#include "scene/build/builder.h"

bool add_overlays(struct builder *builder);
