#include "files/markup.h"

#include "base/character.h"

#include <string.h>

void markup_print_text(FILE *out, const char *text)
{
    for (const char *end = text + strlen(text); text < end;) {
        struct character character = character_at(text, (size_t)(end - text));
        bool is_barred_from_xml = character.code == 0xfffe || character.code == 0xffff;
        if (strchr("<>&\"'\t\n\r", *text))
            fprintf(out, "&#%d;", *text);
        else if (!character.is_valid || character.is_control || is_barred_from_xml)
            fputs(REPLACEMENT_CHARACTER, out);
        else
            fwrite(text, 1, character.size, out);
        text += character.size;
    }
}

const char *markup_print_up_to(FILE *out, const char *page, const char *gap)
{
    const char *place = strstr(page, gap);
    fwrite(page, 1, (size_t)(place - page), out);
    return place + strlen(gap);
}
