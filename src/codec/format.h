/* format.h: the one table of image formats: what each is called, how its files start, what reads
 * and writes it, and how large a picture it holds. */
#pragma once

#include "base/error.h"
#include "base/progress.h"

#include <stddef.h>
#include <stdint.h>

/* Those that have a writer come first. */
enum image_format {
    FORMAT_PNG,
    FORMAT_JPEG,
    FORMAT_BMP,
    FORMAT_TGA,
    FORMAT_WEBP,
    FORMAT_GIF,
    FORMAT_SVG,
    FORMAT_ASEPRITE,
};

/* Each is its number of bytes a pixel. Alpha is straight. */
enum pixel_format { PIXELS_INDEXED = 1, PIXELS_RGB = 3, PIXELS_RGBA = 4 };

struct arena;
struct bitmap;
struct encoded_image;
struct byte_sink;
struct file_source;
struct pixel_source;

struct encode_options {
    enum image_format format;
    /* A PNG must have exactly these, RGB or RGBA, unless this is 0. RGB needs an opaque picture. */
    enum pixel_format channels;
    bool small;  /* spend time on a smaller file */
    int quality; /* 1 to 100, or 0 for the format's default */
    int threads;
    int64_t max_pixels;      /* 0 for the stated limit */
    const char *fingerprint; /* goes into the mark (see mark.h); may be NULL */
    struct progress progress;
};

typedef bool image_encoder(const struct pixel_source *source, const struct encode_options *options,
                           struct byte_sink *sink, struct error *err);

/* The first bytes of a file. A '?' stands for any byte. */
struct signature {
    const char *bytes;
    size_t size;
};

struct format_spec {
    const char *name;
    const char *extensions[4]; /* The usual one is first, and unused places are NULL. */
    struct signature signatures[3];
    /* It tells a format that has no signature, and is asked only if no signature matches. */
    bool (*is_plausible)(const unsigned char *data, size_t size);

    /* It is NULL for a format that is known only so that it can be refused by name. */
    bool (*decode)(struct encoded_image image, struct bitmap *bitmap, struct error *err);
    bool decodes_premultiplied;

    /* It is NULL if we do not write the format. The limits are the writer's. */
    image_encoder *encode;
    int64_t max_side, max_pixels;
};

/* Only PNG, BMP and GIF take an indexed source. Only PNG and JPEG are written in bounded memory. */
bool image_encode(const struct pixel_source *source, const struct encode_options *options,
                  struct byte_sink *sink, struct error *err);

/* These are the writers behind image_encode(). */
image_encoder encode_png, encode_jpeg, encode_bmp, encode_tga, encode_webp, encode_gif;

/* These are the readers behind image_decode(). They give straight alpha, unless their row of the
 * table of formats says otherwise. If one fails, its caller frees the pixels. */
bool decode_png(struct encoded_image image, struct bitmap *bitmap, struct error *err);
bool decode_aseprite(struct encoded_image image, struct bitmap *bitmap, struct error *err);
bool decode_jpeg(struct encoded_image image, struct bitmap *bitmap, struct error *err);
bool decode_bmp(struct encoded_image image, struct bitmap *bitmap, struct error *err);
bool decode_tga(struct encoded_image image, struct bitmap *bitmap, struct error *err);
bool decode_webp(struct encoded_image image, struct bitmap *bitmap, struct error *err);
bool decode_gif(struct encoded_image image, struct bitmap *bitmap, struct error *err);
bool decode_netpbm(struct encoded_image image, struct bitmap *bitmap, struct error *err);
bool decode_svg(struct encoded_image image, struct bitmap *bitmap, struct error *err);

/* TGA has no signature, so this looks for a header that makes sense. decode_tga() needs one. */
bool is_plausible_tga(const unsigned char *data, size_t size);

const struct format_spec *image_format_get(enum image_format format);
/* Goes by the content of a file. Returns NULL if it is no known image. */
const struct format_spec *image_format_recognise(const unsigned char *data, size_t size);
/* Ignores case. Returns NULL if the extension is no known image's. */
const struct format_spec *image_format_of_extension(const char *extension);
/* Whether the extension is not that of some other image format. Only an SVG with such a name may
 * link files, so that a map's sources are known without opening every image. */
bool path_may_name_svg(const char *path);
/* Adds "PNG, JPEG, ... or SVG" to the message: the formats that can be read. */
void image_format_list_readable(struct error *err);

/* Takes a name or extension, in any case. Returns false if we do not write that format. */
bool image_format_find(const char *name, enum image_format *format);
/* The formats that can be written, in lower case, in a NULL-terminated list. */
const char *const *output_format_names(struct arena *arena);
/* Sets the format by the extension of `path`, and leaves it as it is if that is unknown. Fails if
 * the extension is that of a format that we do not write. */
bool output_format_of_path(const char *path, enum image_format *format, struct error *err);
/* Fails, naming the limit, if the format cannot hold the picture. */
bool image_format_check_size(const struct encode_options *options, int64_t width, int64_t height,
                             struct error *err);
/* Whether the file starts as an image of a format that we write. */
bool file_looks_like_image(const struct file_source *files, const char *path);
