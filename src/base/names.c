#include "base/names.h"

#include "base/character.h"
#include "base/integers.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>
#include <utf8proc.h>

/* Only this many bytes of two names count towards their distance. */
enum { MAX_COMPARED = 64 };

char *name_fold_case(struct arena *arena, const char *text)
{
    const char *end = text + strlen(text);
    /* A lower-case letter is at most half as long again as its capital. */
    unsigned char *folded = arena_allocate(arena, 2 * (size_t)(end - text) + 1, 1);
    unsigned char *out = folded;
    while (text < end) {
        struct character character = character_at(text, (size_t)(end - text));
        if (character.is_valid)
            out += utf8proc_encode_char(utf8proc_tolower((utf8proc_int32_t)character.code), out);
        else
            *out++ = (unsigned char)*text;
        text += character.size;
    }
    return (char *)folded;
}

char *name_compose(struct arena *arena, const char *text)
{
    const char *rest = text;
    while (*rest && (unsigned char)*rest < 0x80)
        rest++;
    char *composed = *rest ? (char *)utf8proc_NFC((const utf8proc_uint8_t *)text) : NULL;
    char *copy = arena_string(arena, composed ? composed : text);
    free(composed);
    return copy;
}

char *name_loosened(struct arena *arena, const char *text)
{
    return name_fold_case(arena, name_compose(arena, text));
}

char *take_field(char **rest, const char *separators)
{
    char *field = *rest;
    char *end = field + strcspn(field, separators);
    *rest = *end ? end + 1 : NULL;
    *end = 0;
    return field;
}

int name_find(const char *const *names, const char *name)
{
    for (int i = 0; names[i]; i++)
        if (names[i][0] == name[0] && !strcmp(names[i], name))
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

/* Counts the bytes to add, drop or replace to make one text the other, ignoring ASCII case. */
static int64_t edit_distance(const char *a, const char *b)
{
    size_t a_length = strnlen(a, MAX_COMPARED), b_length = strnlen(b, MAX_COMPARED);
    int64_t row[MAX_COMPARED + 1];
    for (size_t j = 0; j <= b_length; j++)
        row[j] = (int64_t)j;
    for (size_t i = 0; i < a_length; i++) {
        int64_t diagonal = row[0];
        row[0]++;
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
