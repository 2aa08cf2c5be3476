#include "files/url.h"

#include "base/text.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

enum { MAX_SHOWN_LENGTH = 80 };

bool reference_is_url(const char *reference)
{
    size_t scheme_length = strcspn(reference, ":/\\");
    return !strncasecmp(reference, "data:", 5) || !strncasecmp(reference, "file:", 5) ||
           (scheme_length > 1 && !strncmp(reference + scheme_length, "://", 3));
}

const char *reference_without_file_scheme(const char *reference)
{
    static const char scheme[] = "file://";
    return text_starts_with(reference, scheme) ? reference + strlen(scheme) : reference;
}

const char *url_unescaped(struct arena *arena, const char *url)
{
    char *plain = arena_allocate(arena, strlen(url) + 1, 1);
    for (char *out = plain; *url; out++) {
        if (url[0] == '%' && isxdigit((unsigned char)url[1]) && isxdigit((unsigned char)url[2])) {
            char digits[] = {url[1], url[2], '\0'};
            *out = (char)strtol(digits, NULL, 16);
            url += 3;
        } else {
            *out = *url++;
        }
    }
    return plain;
}

const char *url_shortened(struct arena *arena, const char *url)
{
    size_t length = strncasecmp(url, "data:", 5) ? strlen(url) : strcspn(url, ";,");
    if (length > MAX_SHOWN_LENGTH)
        length = MAX_SHOWN_LENGTH;
    return arena_format(arena, "%.*s%s", (int)length, url, url[length] ? "..." : "");
}
