/* stb.h: stb_image_write, configured alike for its users and for stb.c. */
#pragma once

#define STBI_WRITE_NO_STDIO

#include <stb_image_write.h>
