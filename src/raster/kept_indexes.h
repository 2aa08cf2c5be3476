/* kept_indexes.h: reads the stand-ins that a scene with a kept palette draws. */
#pragma once

#include "codec/encode.h"
#include "scene/scene.h"

/* Fails if the format has no palette, or if some pixel has no index that it can store. That may
 * take a drawing of the whole picture. It passes any scene that keeps no palette. */
bool scene_check_indexes(const struct scene *scene, const struct encode_options *options,
                         struct error *err);
/* Gives the colours that the scene shows for these stand-ins. `out` may be `pixels`, and need not
 * be aligned. */
void stand_ins_to_colors(const struct kept_palette *kept, const uint32_t *pixels, size_t count,
                         void *out);
