#include "image/encode.h"

bool image_encode(const struct pixel_source *source, const struct encode_options *options,
                  struct output_file *file, struct error *err)
{
    static __typeof__(image_encode) *const encoders[] = {
        [FORMAT_PNG] = encode_png, [FORMAT_JPEG] = encode_jpeg, [FORMAT_BMP] = encode_bmp,
        [FORMAT_TGA] = encode_tga, [FORMAT_WEBP] = encode_webp, [FORMAT_GIF] = encode_gif};
    return encoders[options->format](source, options, file, err);
}
