/* Compiles stb from the system's headers: the prebuilt library cannot be configured. */
#include <stdlib.h>

/* Zeroed, because stb leaves some pixels of a damaged file unset. */
#define STBI_MALLOC(size) calloc(1, size)
#define STBI_REALLOC realloc
#define STBI_FREE free
#define STB_IMAGE_IMPLEMENTATION
#define STB_IMAGE_WRITE_IMPLEMENTATION

#ifndef __clang_analyzer__ /* it would follow the calls into code that is not ours to mend */
#include "codec/stb.h"
#endif
