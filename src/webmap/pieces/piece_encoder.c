#include "webmap/pieces/piece_encoder.h"

#include "base/color.h"
#include "codec/png/png_writer.h"
#include "output/seal.h"
#include "raster/kernels.h"
#include "webmap/pieces/piece_pixels.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

struct piece_encoder {
    struct encode_options options;
    struct png_writer *writer; /* It is kept, so that each PNG need not set up a compressor. */
    struct byte_sink file;
    struct error err;
    const struct kernels *kernels;
    struct pixel_source source;
    struct piece_image image; /* It is the one that the source gives. */
    unsigned char *found_indexes;
    struct color_set found_palette;
};

static void fill(void *context, int worker, struct rect area, unsigned char *out, size_t stride)
{
    (void)worker;
    const struct piece_encoder *encoder = context;
    size_t count = (size_t)rect_width(area);
    for (int64_t y = area.top; y < area.bottom; y++, out += stride) {
        int64_t start = y * encoder->source.width + area.left;
        if (encoder->source.pixel_format == PIXELS_INDEXED)
            memcpy(out, encoder->image.indexes + start, count);
        else if (encoder->source.pixel_format == PIXELS_RGB)
            encoder->kernels->pack_rgb(out, encoder->image.colors + start, count);
        else
            memcpy(out, encoder->image.colors + start, count * PIXELS_RGBA);
    }
}

struct piece_encoder *piece_encoder_new(struct position size, const struct encode_options *options)
{
    struct piece_encoder *encoder = allocate(1, sizeof *encoder);
    encoder->options = (struct encode_options){.format = options->format,
                                               .small = options->small,
                                               .quality = options->quality,
                                               .threads = 1,
                                               .fingerprint = BLANK_SEAL};
    encoder->writer = png_writer_new(&encoder->options, &encoder->file, &encoder->err);
    encoder->kernels = chosen_kernels();
    encoder->source =
        (struct pixel_source){.width = size.x, .height = size.y, .context = encoder, .fill = fill};
    encoder->found_indexes = allocate_unset((size_t)size.x, (size_t)size.y);
    return encoder;
}

void piece_encoder_free(struct piece_encoder *encoder)
{
    if (!encoder)
        return;
    png_writer_free(encoder->writer);
    free(encoder->file.held.items);
    free(encoder->found_indexes);
    free(encoder);
}

static size_t pixel_count(const struct piece_encoder *encoder)
{
    return (size_t)(encoder->source.width * encoder->source.height);
}

struct digest piece_hash(const struct piece_encoder *encoder, const struct piece_image *image)
{
    const struct color_map *palette = image->palette;
    struct digest parts[3] = {0};
    if (palette) {
        parts[0] = digest_of(image->indexes, pixel_count(encoder));
        parts[1] = digest_of(palette->colors, palette->count * sizeof *palette->colors);
    } else {
        parts[0] = digest_of(image->colors, pixel_count(encoder) * sizeof *image->colors);
    }
    const struct encode_options *options = &encoder->options;
    parts[2] = (struct digest){(uint64_t)options->quality, options->small};
    return digest_of(parts, sizeof parts);
}

static struct fingerprint fingerprint_of_hash(struct digest hash)
{
    struct fingerprint fingerprint;
    snprintf(fingerprint.text, sizeof fingerprint.text, "%s", digest_to_text(hash).digits);
    return fingerprint;
}

bool piece_file_is_current(const char *path, struct digest hash)
{
    struct fingerprint sealed, wanted = fingerprint_of_hash(hash);
    return seal_read_fingerprint(path, &sealed) && !strcmp(sealed.text, wanted.text);
}

static enum pixel_format direct_format(const struct piece_image *image)
{
    return image->coverage == COVERS_ALL ? PIXELS_RGB : PIXELS_RGBA;
}

static void use_palette(struct pixel_source *source, const uint32_t *colors, size_t count)
{
    source->pixel_format = PIXELS_INDEXED;
    source->palette_size = count;
    memcpy(source->palette, colors, sizeof source->palette);
}

static void choose_png_pixel_format(struct piece_encoder *encoder)
{
    struct piece_image *image = &encoder->image;
    if (image->palette) {
        use_palette(&encoder->source, image->palette->colors, image->palette->count);
        return;
    }
    struct color_set *found = &encoder->found_palette;
    memset(found, 0, sizeof *found);
    image->indexes = encoder->found_indexes;
    if (piece_index_colors(found, image->colors, pixel_count(encoder), encoder->found_indexes))
        use_palette(&encoder->source, found->colors, found->count);
    else
        encoder->source.pixel_format = direct_format(image);
}

static bool encode_as_png(struct piece_encoder *encoder)
{
    struct pixel_source *source = &encoder->source;
    choose_png_pixel_format(encoder);
    source->has_unordered_palette =
        source->pixel_format == PIXELS_INDEXED && !encoder->options.small;
    png_writer_put_header(encoder->writer, source, 0);
    if (!png_writer_put_pixels(encoder->writer, source))
        return false;
    return png_writer_put_end(encoder->writer);
}

/* A JPEG is transparent nowhere, and the page shows none of it beyond the picture. Black there
 * would still bleed into the picture's edge, so the edge is repeated. The caller frees the copy. */
static uint32_t *with_edges_repeated(const struct piece_encoder *encoder, const uint32_t *colors)
{
    size_t width = (size_t)encoder->source.width, count = pixel_count(encoder);
    uint32_t *filled = allocate_unset(count, sizeof *filled);
    for (size_t i = 0; i < count; i++) {
        if (alpha_of(colors[i]) || !i)
            filled[i] = colors[i] | COLOR_OPAQUE;
        else
            filled[i] = filled[i < width ? i - 1 : i - width];
    }
    return filled;
}

static bool encode_as_webp_or_jpeg(struct piece_encoder *encoder)
{
    uint32_t *filled = NULL;
    if (encoder->options.format == FORMAT_JPEG && encoder->image.coverage != COVERS_ALL) {
        filled = with_edges_repeated(encoder, encoder->image.colors);
        encoder->image = (struct piece_image){.colors = filled, .coverage = COVERS_ALL};
    }
    encoder->source.pixel_format = direct_format(&encoder->image);
    bool done = image_encode(&encoder->source, &encoder->options, &encoder->file, &encoder->err);
    free(filled);
    return done;
}

const struct bytes *piece_encode(struct piece_encoder *encoder, const struct piece_image *image,
                                 struct digest hash, struct error *err)
{
    encoder->image = *image;
    encoder->file.held.count = 0;
    bool is_png = encoder->options.format == FORMAT_PNG;
    bool done = is_png ? encode_as_png(encoder) : encode_as_webp_or_jpeg(encoder);
    if (!done) {
        *err = encoder->err;
        return NULL;
    }
    struct fingerprint fingerprint = fingerprint_of_hash(hash);
    seal_image(&encoder->file.held, &fingerprint);
    return &encoder->file.held;
}
