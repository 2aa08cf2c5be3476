#include "base/glob.h"

#include "base/character.h"
#include "base/memory.h"
#include "base/text.h"

#include <ctype.h>
#include <string.h>

/* Returns the character at `*text`, and steps over it. */
static uint32_t take_character(const char **text)
{
    struct character character = character_at(*text, strnlen(*text, 4));
    *text += character.size;
    return character.code;
}

/* Does so in a pattern, where a backslash quotes the next character. */
static uint32_t take_quoted(const char **pattern)
{
    if ((*pattern)[0] == '\\' && (*pattern)[1])
        ++*pattern;
    return take_character(pattern);
}

/* Steps over one member of a set, and tells whether it has `code`. A member is a character, a range
 * or a class such as [:digit:]. */
static bool take_member(const char **pattern, uint32_t code)
{
    static const struct {
        const char *name;
        int (*has)(int);
        bool has_all_letters;
    } classes[] = {{"[:alnum:]", isalnum, true},   {"[:alpha:]", isalpha, true},
                   {"[:blank:]", isblank, false},  {"[:digit:]", isdigit, false},
                   {"[:lower:]", islower, true},   {"[:punct:]", ispunct, false},
                   {"[:space:]", isspace, false},  {"[:upper:]", isupper, false},
                   {"[:xdigit:]", isxdigit, false}};
    for (size_t i = 0; i < COUNT_OF(classes); i++) {
        if (!text_starts_with(*pattern, classes[i].name))
            continue;
        *pattern += strlen(classes[i].name);
        if (code < 0x80)
            return classes[i].has((int)code);
        return classes[i].has_all_letters && character_is_letter(code);
    }
    uint32_t low = take_quoted(pattern);
    if ((*pattern)[0] != '-' || !(*pattern)[1] || (*pattern)[1] == ']')
        return code == low;
    ++*pattern;
    uint32_t high = take_quoted(pattern);
    return code >= low && code <= high;
}

/* Steps over a whole set, and tells whether it has `code`. A bracket that never closes is an
 * ordinary character. */
static bool take_set(const char **pattern, uint32_t code)
{
    ++*pattern;
    const char *rest = *pattern;
    bool is_negated = *rest == '!' || *rest == '^';
    rest += is_negated;
    const char *first = rest;
    bool has_code = false;
    while (*rest && (*rest != ']' || rest == first))
        has_code |= take_member(&rest, code);
    if (!*rest)
        return code == '[';
    *pattern = rest + 1;
    return has_code != is_negated;
}

bool glob_take_match(const char **pattern, const char **text, enum glob_mode mode)
{
    uint32_t code = take_character(text);
    bool takes_wildcard = mode != GLOB_PATH || code != '/';
    switch (**pattern) {
    case 0:
        return false;
    case '?':
        ++*pattern;
        return takes_wildcard;
    case '[':
        return take_set(pattern, code) && takes_wildcard;
    default:
        return take_quoted(pattern) == code;
    }
}

bool glob_matches(const char *pattern, const char *text, enum glob_mode mode)
{
    /* After a mismatch, the latest star takes one more character. Earlier stars never need to. */
    const char *after_star = NULL;
    const char *star_end = NULL;
    while (*text) {
        if (*pattern == '*') {
            pattern++;
            after_star = pattern;
            star_end = text;
        } else if (!glob_take_match(&pattern, &text, mode)) {
            if (!after_star || (mode == GLOB_PATH && *star_end == '/'))
                return false;
            take_character(&star_end);
            pattern = after_star;
            text = star_end;
        }
    }
    return !pattern[strspn(pattern, "*")];
}

static bool matches_name_or_path(const char *pattern, const char *path)
{
    enum glob_mode mode = strstr(pattern, "**") ? GLOB_ANY_TEXT : GLOB_PATH;
    if (text_starts_with(pattern, "./"))
        return glob_matches(pattern + strlen("./"), path, mode);
    if (text_starts_with(pattern, "**/") && glob_matches(pattern + strlen("**/"), path, mode))
        return true;
    const char *last_slash = strrchr(path, '/');
    if (last_slash && glob_matches(pattern, last_slash + 1, mode))
        return true;
    return glob_matches(pattern, path, mode);
}

bool glob_matches_path(const char *pattern, const char *path, bool is_folder)
{
    size_t length = strlen(pattern);
    if (!length || pattern[length - 1] != '/')
        return matches_name_or_path(pattern, path);
    struct arena scratch = {0};
    const char *without_slash = arena_substring(&scratch, pattern, length - 1);
    bool matches = is_folder && matches_name_or_path(without_slash, path);
    arena_free(&scratch);
    return matches;
}
