/* svg_document.h: prepares an SVG so that librsvg draws it as Tiled does. Tiled sizes and stretches
 * an SVG by Qt's rules, and draws the images that it links. librsvg is never allowed to open a
 * file, so those are read here, as any file that a map names, and put into the markup. */
#pragma once

#include "base/memory.h"
#include "codec/decode.h"
#include "files/file_source.h"
#include "geometry/geometry.h"

struct svg_document;

/* The part of the drawing that is shown, in its own units. */
struct view_box {
    double x, y, width, height;
};

/* Reads plain or gzipped markup. Borrows `image.path`. Returns NULL on failure. */
struct svg_document *svg_document_parse(struct encoded_image image, struct error *err);
void svg_document_free(struct svg_document *svg);

/* Returns false if the document gives neither a size nor a view box. It then shows all that it
 * draws, and the caller must find that area. */
bool svg_document_view(const struct svg_document *svg, struct view_box *view);
/* The size in pixels, which may be past every limit. */
struct position svg_document_size(const struct svg_document *svg, struct view_box view);
/* Replaces each link to an image that is shown with the image itself. */
bool svg_document_embed_links(struct svg_document *svg, struct error *err);
/* Appends the document, made to stretch `view` over `size`. */
void svg_document_write(struct svg_document *svg, struct view_box view, struct position size,
                        struct bytes *markup);

/* If `path` is an SVG that can be read, appends the path of each image that it links, even a
 * missing one, with a NUL after each. */
void svg_file_list_links(const struct file_source *files, const char *path, struct bytes *links);
