#include "codec/png/png_in_memory.h"

#include <png.h>

bool png_write_in_memory(const struct bitmap *bitmap, struct bytes *file, struct error *err)
{
    png_image image = {.version = PNG_IMAGE_VERSION,
                       .width = (png_uint_32)bitmap->width,
                       .height = (png_uint_32)bitmap->height,
                       .format = PNG_FORMAT_RGBA,
                       .flags = PNG_IMAGE_FLAG_FAST};
    png_alloc_size_t size = PNG_IMAGE_PNG_SIZE_MAX(image);
    *file = (struct bytes){.items = allocate_unset(size, 1), .capacity = size};
    if (!png_image_write_to_memory(&image, file->items, &size, 0, bitmap->pixels, 0, NULL))
        return FAIL(err, "%s", image.message);
    file->count = size;
    return true;
}
