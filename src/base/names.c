#include "base/names.h"

#include "geometry/geometry.h"

#include <ctype.h>
#include <limits.h>
#include <locale.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>
#include <wchar.h>
#include <wctype.h>

enum { MAX_COMPARED = 64 };

void names_use_utf8(void)
{
    setlocale(LC_CTYPE, "C.UTF-8");
}

char *name_fold_case(struct arena *arena, const char *text)
{
    size_t left = strlen(text);
    /* A lower-case letter is at most half as long again as its capital. */
    char *folded = arena_allocate(arena, 2 * left + MB_LEN_MAX, 1), *end = folded;
    while (left) {
        mbstate_t state = {0};
        wchar_t letter;
        size_t size = mbrtowc(&letter, text, left, &state);
        if (size > left) {
            size = 1;
            *end++ = *text;
        } else {
            end += wcrtomb(end, (wchar_t)towlower((wint_t)letter), &state);
        }
        text += size;
        left -= size;
    }
    return folded;
}

int name_find(const char *const *names, const char *name)
{
    for (int i = 0; names[i]; i++)
        if (!strcmp(names[i], name))
            return i;
    return -1;
}

bool name_is_among(const char *name, const char *const *names, size_t count)
{
    for (size_t i = 0; i < count; i++)
        if (!strcasecmp(name, names[i]))
            return true;
    return false;
}

char *name_alternatives(struct arena *arena, const char *const *names)
{
    char *list = arena_string(arena, names[0]);
    for (size_t i = 1; names[i]; i++)
        list = arena_format(arena, "%s%s%s", list, names[i + 1] ? ", " : " or ", names[i]);
    return list;
}

/* Levenshtein's, ignoring ASCII case. */
static int64_t edit_distance(const char *a, const char *b)
{
    size_t a_length = strnlen(a, MAX_COMPARED), b_length = strnlen(b, MAX_COMPARED);
    int64_t row[MAX_COMPARED + 1];
    for (size_t j = 0; j <= b_length; j++)
        row[j] = (int64_t)j;
    for (size_t i = 0; i < a_length; i++) {
        int64_t diagonal = row[0]++;
        for (size_t j = 0; j < b_length; j++) {
            bool differ = tolower((unsigned char)a[i]) != tolower((unsigned char)b[j]);
            int64_t best = min64(diagonal + differ, min64(row[j], row[j + 1]) + 1);
            diagonal = row[j + 1];
            row[j + 1] = best;
        }
    }
    return row[b_length];
}

const char *name_nearest(const char *typed, const char *const *candidates, size_t count)
{
    size_t length = strlen(typed);
    const char *nearest = NULL;
    int64_t too_far = max64((int64_t)length / 3, length > 3 ? 2 : 1) + 1;
    for (size_t i = 0; i < count; i++) {
        bool abbreviated = length > 2 && !strncasecmp(typed, candidates[i], length);
        int64_t distance = abbreviated ? 1 : edit_distance(typed, candidates[i]);
        if (distance < too_far) {
            too_far = distance;
            nearest = candidates[i];
        }
    }
    return nearest;
}
