#include "scene/build/overlays/label.h"

#include "base/color.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#define LINE_HEIGHT 1.25
#define PLATE_COLOR rgba(0x10, 0x10, 0x18, 0xa0)

bool label_lay_out(struct builder *builder, const char *content, int64_t pixel_size, double padding,
                   const char *source, struct label *label)
{
    char start[MAX_LABEL_TEXT + 1];
    size_t length = strnlen(content, MAX_LABEL_TEXT);
    /* The cut must not fall inside a character. */
    while (length && (content[length] & 0xc0) == 0x80)
        length--;
    memcpy(start, content, length);
    start[length] = 0;
    struct text text = {.content = start, .family = "", .pixel_size = pixel_size, .kerning = true};
    /* The box is one line high, so any further lines are left out. */
    double height = floor(LINE_HEIGHT * (double)pixel_size);
    struct text_request request = {&text, {MAX_LABEL, height}, 2, source};
    *label = (struct label){.size = {0, height}, .plate_color = PLATE_COLOR};
    if (!text_lay_out(builder_fonts(builder), builder->arena, &request, &label->marks,
                      builder->err)) {
        free(label->marks.items);
        return false;
    }
    for (size_t i = 0; i < label->marks.count; i++) {
        struct mark *mark = &label->marks.items[i];
        mark->transform.dx += padding;
        double right = affine_apply(mark->transform, mark->outline->high).x;
        label->size.x = fmax(label->size.x, ceil(right + padding));
    }
    return true;
}

struct stamp label_stamp(struct builder *builder, struct label *label, struct point corner)
{
    struct arena *arena = builder->arena;
    struct affine placement =
        affine_then(view_unscaling(&builder->view), affine_shift(corner.x, corner.y));
    struct pen pen = {0};
    pen_rectangle(&pen, (struct point){0, 0}, label->size);
    struct stamp part = {
        .kind = STAMP_FILL_NONZERO,
        .pixel = premultiply(label->plate_color),
        .outline = pen_finish(&pen, arena),
        .transform = placement,
    };
    stamp_list parts = {0};
    LIST_APPEND(parts, part);
    part.pixel = COLOR_WHITE;
    for (size_t i = 0; i < label->marks.count; i++) {
        part.outline = label->marks.items[i].outline;
        part.transform = affine_then(label->marks.items[i].transform, placement);
        LIST_APPEND(parts, part);
    }
    free(label->marks.items);
    return stamp_of_group(arena, parts);
}
