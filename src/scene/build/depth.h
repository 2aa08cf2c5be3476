/* depth.h: drawing order by level. */
#pragma once

#include "scene/build/builder.h"

/* Puts the passes, and what stands in the isometric view, in their drawing order. */
void order_by_depth(struct builder *builder);
