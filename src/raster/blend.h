/* blend.h: Tiled's blend modes other than normal. */
#pragma once

#include "map/map.h"

/* `opacity`, out of 255, fades between the pixel as it was and as blended. */
void blend_row(uint32_t *out, const uint32_t *source, size_t count, enum blend_mode mode,
               uint32_t opacity);
