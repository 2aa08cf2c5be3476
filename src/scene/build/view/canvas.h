/* canvas.h: how large the whole picture is, and how it is projected. */
#pragma once

#include "scene/build/builder.h"

/* Returns the cells that Tiled's canvas holds. For an infinite map they are whole chunks. */
struct rect cells_on_canvas(const struct map *map);
/* Sets the view's areas and projection, and the canvas's corner. */
bool measure_canvas(struct builder *builder);
/* Fails, saying what stretches the canvas, if a side of it is past the limit. */
bool check_canvas_size(struct builder *builder, struct rect canvas);
