/* stb.h: stb_image and stb_image_write, configured alike for their users and for stb.c. */
#pragma once

/* Its readers of other formats refuse or misread ordinary files. */
#define STBI_ONLY_TGA
#define STBI_NO_LINEAR
#define STBI_NO_STDIO
#define STBI_MAX_DIMENSIONS (1 << 28)
#define STBI_WRITE_NO_STDIO

#include <stb_image.h>
#include <stb_image_write.h>
