#include "base/character.h"

#include <wchar.h>
#include <wctype.h>

enum { LAST_CODE = 0x10ffff };

struct character character_at(const char *text, size_t size)
{
    wchar_t code;
    size_t used = mbrtowc(&code, text, size, &(mbstate_t){0});
    if (used > size || code > LAST_CODE)
        return (struct character){.size = 1, .code = (unsigned char)*text};
    bool overrides = (code >= 0x202a && code <= 0x202e) || (code >= 0x2066 && code <= 0x2069);
    return (struct character){used ? used : 1, (uint32_t)code, true,
                              overrides || iswcntrl((wint_t)code)};
}
