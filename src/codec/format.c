#include "codec/format.h"

#include "base/names.h"
#include "base/stated_limits.h"
#include "files/file_source.h"
#include "files/path.h"
#include "files/text/utf16.h"
#include "geometry/geometry.h"
#include "platform/strings.h"

#include <inttypes.h>
#include <string.h>
#include <strings.h>

/* stb_image_write computes sizes in `int`, and a GIF is held whole while it is written. */
#define MAX_STB_PIXELS INT64_C(500000000)
#define MAX_GIF_PIXELS (INT64_C(1) << 28)

/* The members of a signature, from a literal that may hold zeros. */
#define BYTES(literal) (literal), sizeof(literal) - 1

enum { MAX_SIGNATURE = 18 }; /* The longest is TGA's header. */

static bool is_plausible_svg(const unsigned char *data, size_t size)
{
    /* After UTF-16's byte order mark, these bytes serve for either order. */
    if (size && data[0] >= 0xfe)
        return find_bytes(data, size, BYTES("<\0s\0v\0g"));
    bool has_byte_order_mark = byte_order_mark_size(data, size) > 0;
    bool is_markup = has_byte_order_mark || (size && data[0] && strchr("< \t\r\n", data[0]));
    return is_markup && find_bytes(data, size, BYTES("<svg"));
}

static bool is_plausible_netpbm(const unsigned char *data, size_t size)
{
    return size > 2 && data[0] == 'P' && data[1] >= '1' && data[1] <= '7' && data[2] &&
           strchr(" \t\r\n", data[2]);
}

/* A TGA may start with the same four bytes, but then has no count of images after them. */
static bool is_plausible_icon(const unsigned char *data, size_t size)
{
    return size > 4 && data[4] && (!memcmp(data, "\0\0\1\0", 4) || !memcmp(data, "\0\0\2\0", 4));
}

static const struct format_spec formats[] = {
    [FORMAT_PNG] = {.name = "PNG",
                    .extensions = {"png", "apng"},
                    .signatures = {{BYTES("\x89PNG")}},
                    .decode = decode_png,
                    .encode = encode_png,
                    .max_side = MAX_OUTPUT_SIDE,
                    .max_pixels = INT64_MAX},
    [FORMAT_JPEG] = {.name = "JPEG",
                     .extensions = {"jpg", "jpeg"},
                     .signatures = {{BYTES("\xff\xd8\xff")}},
                     .decode = decode_jpeg,
                     .encode = encode_jpeg,
                     .max_side = 65500,
                     .max_pixels = INT64_MAX},
    [FORMAT_BMP] = {.name = "BMP",
                    .extensions = {"bmp"},
                    .signatures = {{BYTES("BM?????????????\0\0\0")}},
                    .decode = decode_bmp,
                    .encode = encode_bmp,
                    .max_side = MAX_OUTPUT_SIDE,
                    .max_pixels = MAX_STB_PIXELS},
    [FORMAT_TGA] = {.name = "TGA",
                    .extensions = {"tga"},
                    .is_plausible = is_plausible_tga,
                    .decode = decode_tga,
                    .encode = encode_tga,
                    .max_side = 65535,
                    .max_pixels = MAX_STB_PIXELS},
    [FORMAT_WEBP] = {.name = "WebP",
                     .extensions = {"webp"},
                     .signatures = {{BYTES("RIFF????WEBP")}},
                     .decode = decode_webp,
                     .encode = encode_webp,
                     .max_side = 16383,
                     .max_pixels = MAX_STB_PIXELS},
    [FORMAT_GIF] = {.name = "GIF",
                    .extensions = {"gif"},
                    .signatures = {{BYTES("GIF8")}},
                    .decode = decode_gif,
                    .encode = encode_gif,
                    .max_side = 65535,
                    .max_pixels = MAX_GIF_PIXELS},
    [FORMAT_SVG] = {.name = "SVG",
                    .extensions = {"svg", "svgz"},
                    .signatures = {{BYTES("\x1f\x8b")}},
                    .is_plausible = is_plausible_svg,
                    .decode = decode_svg,
                    .decodes_premultiplied = true},
    [FORMAT_ASEPRITE] = {.name = "Aseprite",
                         .extensions = {"aseprite", "ase"},
                         .signatures = {{BYTES("????\xe0\xa5")}},
                         .decode = decode_aseprite},
    {.name = "PPM",
     .extensions = {"ppm", "pnm"},
     .signatures = {{BYTES("P6")}},
     .decode = decode_netpbm},
    {.name = "PGM", .extensions = {"pgm"}, .signatures = {{BYTES("P5")}}, .decode = decode_netpbm},

    {.name = "AVIF", .extensions = {"avif"}, .signatures = {{BYTES("????ftypavi")}}},
    {.name = "DDS", .extensions = {"dds"}, .signatures = {{BYTES("DDS ")}}},
    {.name = "DIB", .extensions = {"dib"}, .signatures = {{BYTES("(\0\0\0????????\1\0")}}},
    {.name = "HEIF",
     .extensions = {"heic", "heif"},
     .signatures = {{BYTES("????ftyphei")}, {BYTES("????ftypmif1")}}},
    {.name = "ICNS", .extensions = {"icns"}, .signatures = {{BYTES("icns")}}},
    {.name = "ICO", .extensions = {"ico", "cur"}, .is_plausible = is_plausible_icon},
    {.name = "JPEG 2000", .extensions = {"jp2"}, .signatures = {{BYTES("\0\0\0\x0cjP  ")}}},
    {.name = "JPEG XL",
     .extensions = {"jxl"},
     .signatures = {{BYTES("\xff\x0a")}, {BYTES("\0\0\0\x0cJXL ")}}},
    {.name = "KTX", .extensions = {"ktx", "ktx2"}, .signatures = {{BYTES("\xabKTX ")}}},
    {.name = "OpenEXR", .extensions = {"exr"}, .signatures = {{BYTES("v/1\1")}}},
    {.name = "PCX", .extensions = {"pcx"}, .signatures = {{BYTES("\x0a\5\1")}}},
    {.name = "PDF", .extensions = {"pdf"}, .signatures = {{BYTES("%PDF-")}}},
    {.name = "PBM, or text PPM and PGM",
     .extensions = {"pbm"},
     .is_plausible = is_plausible_netpbm},
    {.name = "PAM", .extensions = {"pam"}, .signatures = {{BYTES("P7\n")}}},
    {.name = "PSD", .extensions = {"psd"}, .signatures = {{BYTES("8BPS")}}},
    {.name = "QOI", .extensions = {"qoi"}, .signatures = {{BYTES("qoif")}}},
    {.name = "Radiance HDR", .extensions = {"hdr"}, .signatures = {{BYTES("#?RADIANCE")}}},
    {.name = "TIFF",
     .extensions = {"tif", "tiff"},
     .signatures = {{BYTES("II*\0")}, {BYTES("MM\0*")}, {BYTES("II+\0")}}},
    {.name = "WBMP", .extensions = {"wbmp"}},
    {.name = "XBM", .extensions = {"xbm"}, .signatures = {{BYTES("#define ")}}},
    {.name = "XCF", .extensions = {"xcf"}, .signatures = {{BYTES("gimp xcf")}}},
    {.name = "XPM", .extensions = {"xpm"}, .signatures = {{BYTES("/* XPM */")}, {BYTES("! XPM2")}}},
};

const struct format_spec *image_format_get(enum image_format format)
{
    return &formats[format];
}

static bool starts_with(const unsigned char *data, size_t size, struct signature signature)
{
    if (!signature.size || size < signature.size)
        return false;
    for (size_t i = 0; i < signature.size; i++)
        if (signature.bytes[i] != '?' && (unsigned char)signature.bytes[i] != data[i])
            return false;
    return true;
}

const struct format_spec *image_format_recognise(const unsigned char *data, size_t size)
{
    for (size_t i = 0; i < COUNT_OF(formats); i++)
        for (size_t k = 0; k < COUNT_OF(formats[i].signatures); k++)
            if (starts_with(data, size, formats[i].signatures[k]))
                return &formats[i];
    for (size_t i = 0; i < COUNT_OF(formats); i++)
        if (formats[i].is_plausible && formats[i].is_plausible(data, size))
            return &formats[i];
    return NULL;
}

const struct format_spec *image_format_of_extension(const char *extension)
{
    for (size_t i = 0; i < COUNT_OF(formats); i++)
        for (size_t k = 0; k < COUNT_OF(formats[i].extensions); k++)
            if (formats[i].extensions[k] && !strcasecmp(extension, formats[i].extensions[k]))
                return &formats[i];
    return NULL;
}

bool path_may_name_svg(const char *path)
{
    const struct format_spec *spec = image_format_of_extension(path_extension(path));
    return !spec || spec == &formats[FORMAT_SVG];
}

void image_format_list_readable(struct error *err)
{
    const char *names[COUNT_OF(formats) + 1] = {0};
    size_t count = 0;
    for (size_t i = 0; i < COUNT_OF(formats); i++)
        if (formats[i].decode)
            names[count++] = formats[i].name;
    struct arena scratch = {0};
    error_append(err, "%s", name_alternatives(&scratch, names));
    arena_free(&scratch);
}

bool image_format_find(const char *name, enum image_format *format)
{
    const struct format_spec *spec = image_format_of_extension(name);
    if (!spec || !spec->encode)
        return false;
    *format = (enum image_format)(spec - formats);
    return true;
}

static const char *const *list_formats(struct arena *arena, bool by_extension)
{
    string_list names = {0};
    for (enum image_format format = 0; formats[format].encode; format++) {
        const struct format_spec *spec = &formats[format];
        const char *name = by_extension ? spec->extensions[0] : name_fold_case(arena, spec->name);
        ARENA_APPEND(arena, names, name);
    }
    ARENA_APPEND(arena, names, NULL);
    return names.items;
}

const char *const *output_format_names(struct arena *arena)
{
    return list_formats(arena, false);
}

/* A user who names such a file expects that format. Any other name gets a PNG, as it does from
 * tmxrasterizer. */
static bool promises_other_format(const char *extension)
{
    static const char *const extensions[] = {
        /* videos */
        "3gp", "avi", "flv", "gifv", "m4v", "mkv", "mng", "mov", "mp4", "mpeg", "mpg", "ogg", "ogv",
        "swf", "webm", "wmv",
        /* the documents of art programs */
        "afphoto", "ai", "clip", "kra", "ora", "pdn", "piskel", "procreate", "psb", "pxo", "pyxel",
        /* images that the table of formats does not know */
        "astc", "basis", "dng", "emf", "eps", "iff", "j2k", "jxr", "lbm", "pkm", "ps", "pvr", "raw",
        "sgi", "wmf",
        /* pages and archives */
        "7z", "bz2", "gz", "htm", "html", "mbtiles", "pmtiles", "rar", "tar", "tgz", "xz", "zip",
        "zst"};
    return image_format_of_extension(extension) ||
           name_is_among(extension, extensions, COUNT_OF(extensions));
}

bool output_format_of_path(const char *path, enum image_format *format, struct error *err)
{
    const char *extension = path_extension(path);
    if (image_format_find(extension, format) || !promises_other_format(extension))
        return true;
    struct arena scratch = {0};
    error_set(err, "%s: .%s files cannot be written; use %s", path, extension,
              name_alternatives(&scratch, list_formats(&scratch, true)));
    arena_free(&scratch);
    return false;
}

bool image_format_check_size(const struct encode_options *options, int64_t width, int64_t height,
                             struct error *err)
{
    enum image_format format = options->format;
    int64_t allowed = options->max_pixels ? options->max_pixels : MAX_OUTPUT_PIXELS;
    bool too_long = max64(width, height) > formats[format].max_side;
    if (!too_long && width * height <= min64(allowed, formats[format].max_pixels))
        return true;
    error_set(err, "the picture would be %" PRId64 " x %" PRId64 ", past the ", width, height);
    if (!too_long && allowed <= formats[format].max_pixels) {
        error_append(err, "limit of %" PRId64 " pixels", allowed);
        error_classify(err, ERROR_TOO_MANY_PIXELS);
    } else {
        error_append(err, "%s limit of %" PRId64 " pixels%s", formats[format].name,
                     too_long ? formats[format].max_side : formats[format].max_pixels,
                     too_long ? " a side" : "");
        error_classify(err,
                       format == FORMAT_PNG ? ERROR_TOO_LARGE_FOR_PNG : ERROR_TOO_LARGE_FOR_FORMAT);
    }
    return false;
}

bool file_looks_like_image(const struct file_source *files, const char *path)
{
    unsigned char start[MAX_SIGNATURE];
    ptrdiff_t size = file_read_start(files, path, start, sizeof start);
    const struct format_spec *spec = size > 0 ? image_format_recognise(start, (size_t)size) : NULL;
    return spec && spec->encode;
}
