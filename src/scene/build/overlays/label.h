/* label.h: a line of white text on a plate, for overlays. Its size is in output pixels, so it can
 * be read at any scale. */
#pragma once

#include "scene/build/builder.h"

/* Its text is cut off at that many pixels, or bytes. */
enum { MAX_LABEL = 1000, MAX_LABEL_TEXT = 1024 };

struct label {
    mark_list marks;
    struct point size; /* of the plate, whose corner is the marks' origin */
    uint32_t plate_color;
};

/* A label at least `padding` wider than its text on each side. `source` is named in warnings. */
bool label_lay_out(struct builder *builder, const char *content, int64_t pixel_size, double padding,
                   const char *source, struct label *label);
/* `corner` is on the canvas. Frees the label. */
struct stamp label_stamp(struct builder *builder, struct label *label, struct point corner);
