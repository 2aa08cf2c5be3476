/* framing.h: which part of the picture is shown, and at what size. */
#pragma once

#include "scene/build/builder.h"

/* Sets the view's window, scale, size and transforms, and the camera. */
bool frame_view(struct builder *builder);
