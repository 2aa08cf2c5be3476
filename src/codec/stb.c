/* Compiles stb from the system's headers, as the prebuilt library cannot be configured. */
#include <stdlib.h>

#define STB_IMAGE_IMPLEMENTATION
#define STB_IMAGE_WRITE_IMPLEMENTATION

#ifndef __clang_analyzer__ /* It would follow the calls into code that is not ours to mend. */
#include "codec/stb.h"
#endif
