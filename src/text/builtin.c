#include "text/builtin.h"

/* The Makefile defines DEJAVU_DIR. */
#define EMBED(name, file)                                                                          \
    __asm__(".pushsection .rodata\n"                                                               \
            ".balign 16\n" #name "_start:\n"                                                       \
            ".incbin \"" DEJAVU_DIR "/" file "\"\n" #name "_end:\n"                                \
            ".popsection");                                                                        \
    extern const unsigned char name##_start[], name##_end[]

EMBED(regular, "DejaVuSans.ttf");
EMBED(bold, "DejaVuSans-Bold.ttf");
EMBED(oblique, "DejaVuSans-Oblique.ttf");
EMBED(bold_oblique, "DejaVuSans-BoldOblique.ttf");

struct font_file builtin_font(bool bold, bool oblique)
{
    static const struct font_file files[2][2] = {
        {{regular_start, regular_end}, {oblique_start, oblique_end}},
        {{bold_start, bold_end}, {bold_oblique_start, bold_oblique_end}},
    };
    return files[bold][oblique];
}
