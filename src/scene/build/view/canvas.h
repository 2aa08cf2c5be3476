/* canvas.h: how large the whole picture is, and how it is projected. */
#pragma once

#include "scene/build/builder.h"

/* The cells that Tiled's canvas holds. */
struct rect cells_on_canvas(const struct map *map);
/* Sets the view's areas and projection, and the canvas's corner. */
bool measure_canvas(struct builder *builder);
bool check_canvas_size(struct builder *builder, struct rect canvas);
