/* label.h: a line of white text on a plate, for overlays. Its size is in output pixels, so it can
 * be read at any scale. */
#pragma once

#include "scene/build/builder.h"

/* A label's text is cut off at MAX_LABEL pixels, or MAX_LABEL_TEXT bytes. */
enum { MAX_LABEL = 1000, MAX_LABEL_TEXT = 1024 };

struct label {
    mark_list marks;
    struct point size; /* The plate has this size, and its corner is the origin of the marks. */
    uint32_t plate_color;
};

/* The plate is at least `padding` wider than the text on each side. Warnings name `source`. */
bool label_lay_out(struct builder *builder, const char *content, int64_t pixel_size, double padding,
                   const char *source, struct label *label);
/* Makes a stamp of the label, with its top-left at `corner` of the view, and frees the label. */
struct stamp label_stamp(struct builder *builder, struct label *label, struct point corner);
