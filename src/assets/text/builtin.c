#include "assets/text/builtin.h"

#include "platform/embed.h"

/* The Makefile defines DEJAVU_DIR. */
EMBED(regular, DEJAVU_DIR "/DejaVuSans.ttf");
EMBED(bold, DEJAVU_DIR "/DejaVuSans-Bold.ttf");
EMBED(oblique, DEJAVU_DIR "/DejaVuSans-Oblique.ttf");
EMBED(bold_oblique, DEJAVU_DIR "/DejaVuSans-BoldOblique.ttf");

struct font_file builtin_font(bool bold, bool oblique)
{
    static const struct font_file files[2][2] = {
        {{regular_start, regular_end}, {oblique_start, oblique_end}},
        {{bold_start, bold_end}, {bold_oblique_start, bold_oblique_end}},
    };
    return files[bold][oblique];
}
