/* builtin.h: DejaVu Sans, embedded from the system's package when the program is built. */
#pragma once

#include <stdbool.h>

struct font_file {
    const unsigned char *start, *end;
};

struct font_file builtin_font(bool bold, bool oblique);
