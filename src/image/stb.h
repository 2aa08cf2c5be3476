/* stb.h: stb_image and stb_image_write, configured alike for their users and for stb.c. */
#pragma once

/* The formats left out have known faults. */
#define STBI_ONLY_PNG
#define STBI_ONLY_BMP
#define STBI_ONLY_GIF
#define STBI_ONLY_TGA
#define STBI_NO_ZLIB /* decode_png.c inflates instead */
#define STBI_NO_LINEAR
#define STBI_NO_STDIO
#define STBI_MAX_DIMENSIONS (1 << 28)
#define STBI_WRITE_NO_STDIO

#include <stb_image.h>
#include <stb_image_write.h>
