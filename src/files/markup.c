#include "files/markup.h"

#include "base/character.h"

#include <string.h>

void markup_print_text(struct byte_sink *out, const char *text)
{
    for (const char *end = text + strlen(text); text < end;) {
        struct character character = character_at(text, (size_t)(end - text));
        bool is_barred_from_xml = character.code == 0xfffe || character.code == 0xffff;
        if (strchr("<>&\"'\t\n\r", *text))
            sink_format(out, "&#%d;", *text);
        else if (!character.is_valid || character.is_control || is_barred_from_xml)
            sink_text(out, REPLACEMENT_CHARACTER);
        else
            sink_append(out, text, character.size);
        text += character.size;
    }
}

const char *markup_print_up_to(struct byte_sink *out, const char *page, const char *gap)
{
    const char *place = strstr(page, gap);
    sink_append(out, page, (size_t)(place - page));
    return place + strlen(gap);
}
