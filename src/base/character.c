#include "base/character.h"

#include <utf8proc.h>

static utf8proc_category_t category_of(uint32_t code)
{
    return utf8proc_category((utf8proc_int32_t)code);
}

static bool is_control(uint32_t code)
{
    bool overrides = (code >= 0x202a && code <= 0x202e) || (code >= 0x2066 && code <= 0x2069);
    utf8proc_category_t category = category_of(code);
    return overrides || category == UTF8PROC_CATEGORY_CC || category == UTF8PROC_CATEGORY_ZL ||
           category == UTF8PROC_CATEGORY_ZP;
}

struct character character_at(const char *text, size_t size)
{
    utf8proc_int32_t code;
    utf8proc_ssize_t used =
        utf8proc_iterate((const utf8proc_uint8_t *)text, (utf8proc_ssize_t)size, &code);
    if (used <= 0)
        return (struct character){.size = 1, .code = (unsigned char)*text};
    return (struct character){.size = (size_t)used,
                              .code = (uint32_t)code,
                              .is_valid = true,
                              .is_control = is_control((uint32_t)code)};
}

bool character_is_letter(uint32_t code)
{
    /* Unicode files circled letters, which games use for buttons, under symbols. */
    bool is_enclosed = (code >= 0x24b6 && code <= 0x24e9) || (code >= 0x1f130 && code <= 0x1f149) ||
                       (code >= 0x1f150 && code <= 0x1f169) || (code >= 0x1f170 && code <= 0x1f189);
    utf8proc_category_t category = category_of(code);
    if (category == UTF8PROC_CATEGORY_ND)
        return code > '9';
    return is_enclosed || (category >= UTF8PROC_CATEGORY_LU && category <= UTF8PROC_CATEGORY_LO) ||
           category == UTF8PROC_CATEGORY_MC || category == UTF8PROC_CATEGORY_NL;
}

bool character_is_punctuation(uint32_t code)
{
    switch (category_of(code)) {
    case UTF8PROC_CATEGORY_ZS:
        return code == 0xa0 || code == 0x2007 || code == 0x202f;
    case UTF8PROC_CATEGORY_ZL:
    case UTF8PROC_CATEGORY_ZP:
    case UTF8PROC_CATEGORY_CC:
    case UTF8PROC_CATEGORY_CN:
    case UTF8PROC_CATEGORY_ND:
        return false;
    default:
        return !character_is_letter(code);
    }
}
