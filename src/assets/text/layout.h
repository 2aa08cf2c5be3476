/* layout.h: turns a text object into outlines to fill. For one thread. */
#pragma once

#include "base/error.h"
#include "geometry/outline.h"
#include "map/map.h"

struct fonts;

/* Is told of each font file that is opened. Before any font is looked for, it is told of the folder
 * of fonts, or of NULL if there is none. */
struct path_observer {
    void (*note)(void *context, const char *path); /* may be NULL */
    void *context;
};

/* Loads nothing yet, and lives as long as `arena`. With a `folder`, only the fonts there count as
 * installed. */
struct fonts *fonts_new(struct arena *arena, const char *folder, struct path_observer observer,
                        const struct warning_sink *warnings);

struct text_request {
    const struct text *text;
    struct point box;   /* its size */
    double zoom;        /* how much the outlines will be enlarged */
    const char *source; /* the file to name in warnings */
};

/* A glyph or a rule, clipped to the box. */
struct mark {
    const struct outline *outline;
    struct affine transform; /* to pixels from the box's top-left */
};

typedef LIST(struct mark) mark_list;

/* Appends to `marks`. New outlines go in `arena`. */
bool text_lay_out(struct fonts *fonts, struct arena *arena, const struct text_request *request,
                  mark_list *marks, struct error *err);
