/* text.h: turns a text object into outlines to fill. Fonts belong to one thread. */
#pragma once

#include "base/error.h"
#include "geometry/outline.h"
#include "map/map.h"

struct fonts;
struct shared_cache;

/* It is told of each font file that is opened. Before any font is looked for, it is told of the
 * folder of fonts, or of NULL if there is none. */
struct path_observer {
    void (*note)(void *context, const char *path); /* It may be NULL. */
    void *context;
};

/* Loads nothing yet, and lives as long as `arena`. With a `folder`, only the fonts there count as
 * installed. The list of installed fonts is kept in `cache`, whose users must all have one folder.
 */
struct fonts *fonts_new(struct arena *arena, const char *folder, struct shared_cache *cache,
                        struct path_observer observer, const struct warning_sink *warnings);

struct text_request {
    const struct text *text;
    struct point box;   /* The text is laid out in a box of this size. */
    double zoom;        /* The outlines will be enlarged by this much. */
    const char *source; /* Warnings name this file. */
};

/* A glyph or a rule, clipped to the box. */
struct mark {
    const struct outline *outline;
    struct affine transform; /* It gives pixels from the box's top-left corner. */
};

typedef LIST(struct mark) mark_list;

/* Appends to `marks`. New outlines go in `arena`. */
bool text_lay_out(struct fonts *fonts, struct arena *arena, const struct text_request *request,
                  mark_list *marks, struct error *err);
