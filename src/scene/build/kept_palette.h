/* kept_palette.h: makes sure that a scene which is to keep its images' palette only copies their
 * pixels, and finds that palette. */
#pragma once

#include "scene/build/builder.h"

/* Sets the scene's `kept`, once the passes are made and before they are settled.
 * Fails, naming the cause, if anything would add or mix colours. */
bool keep_palette(struct builder *builder, struct scene *scene);
