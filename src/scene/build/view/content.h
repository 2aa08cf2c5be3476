/* content.h: bounds that hold just what is drawn. */
#pragma once

#include "scene/build/builder.h"

/* Replaces the view's areas with the tightest boxes round the content. */
bool fit_to_content(struct builder *builder);
