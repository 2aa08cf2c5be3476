/* A source image of any format, with no line of options before it. */
#include "harness.h"

#include "codec/decode.h"
#include "codec/format.h"
#include "codec/png/png_rows.h"
#include "codec/svg_document.h"

#include <stdlib.h>
#include <string.h>

enum { MAX_PIXELS = 1 << 20 };

/* Drawing an SVG may take many seconds, so only our own part is run. */
static void prepare_svg(struct encoded_image image)
{
    struct error err;
    struct svg_document *svg = svg_document_parse(image, &err);
    if (!svg)
        return;
    struct view_box view;
    struct bytes markup = {0};
    if (svg_document_embed_links(svg, &err) && svg_document_view(svg, &view))
        svg_document_write(svg, view, svg_document_size(svg, view), &markup);
    free(markup.items);
    svg_document_free(svg);
}

/* The fast reader may accept only what libpng does, and must give the same colours. */
static void require_libpng_to_agree(struct encoded_image image, struct bitmap bitmap)
{
    struct error err;
    struct position size;
    struct byte_source *source = byte_source_of_memory(image.data, image.size);
    struct png_rows *rows = png_rows_new(source, PNG_PIXEL_CHECKSUMS, &size, &err);
    if (!rows || size.x != bitmap.width || size.y != bitmap.height)
        abort();
    uint32_t *row = allocate((size_t)size.x, sizeof *row);
    for (int64_t y = 0; y < size.y; y++)
        if (!png_rows_next(rows, row, &err) ||
            memcmp(row, bitmap.pixels + y * size.x, (size_t)size.x * sizeof *row) != 0)
            abort();
    free(row);
    png_rows_free(rows);
    byte_source_close(source);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    struct encoded_image image = {
        .data = data, .size = size, .path = "files/fuzzed", .files = scratch_files};
    const struct format_spec *format = image_format_recognise(data, size);
    if (format == image_format_get(FORMAT_SVG)) {
        prepare_svg(image);
        return 0;
    }
    struct error err;
    struct bitmap header, bitmap;
    image.size_only = true;
    if (!image_decode_straight(image, &header, &err) || header.width * header.height > MAX_PIXELS)
        return 0;
    image.size_only = false;
    if (!image_decode_straight(image, &bitmap, &err))
        return 0;
    if (bitmap.width != header.width || bitmap.height != header.height)
        abort();
    if (format == image_format_get(FORMAT_PNG))
        require_libpng_to_agree(image, bitmap);
    free(bitmap.pixels);
    return 0;
}
