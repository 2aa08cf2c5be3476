/* stb.h: stb_image and stb_image_write, configured alike for their users and for stb.c. Of the
 * formats that stb_image reads, it gets only PPM and PGM right, so the others are left out. */
#pragma once

#define STBI_ONLY_PNM
#define STBI_NO_LINEAR
#define STBI_NO_STDIO
#define STBI_WRITE_NO_STDIO

#include <stb_image.h>
#include <stb_image_write.h>
