/* Each name is filed under itself, and under what is left when any one character is dropped. Two
 * names that are one slip apart always share one of those keys. */
#include "lint/spelling.h"

#include "base/character.h"
#include "base/dictionary.h"
#include "base/names.h"

#include <string.h>

enum { MIN_SLIP_LENGTH = 4, MAX_SLIP_LENGTH = 100 };

/* A name in lower case. */
typedef LIST(uint32_t) code_list;

struct entry {
    code_list codes;
    size_t rank;
    const struct entry *next; /* It has the same key, and a later rank. */
};

struct spelling {
    string_list names;
    struct dictionary *entries;
};

static code_list codes_of(struct arena *arena, const char *name)
{
    const char *text = name_fold_case(arena, name), *end = text + strlen(text);
    code_list codes = {.items = arena_allocate(arena, (size_t)(end - text) + 1, sizeof(uint32_t))};
    while (text < end) {
        struct character character = character_at(text, (size_t)(end - text));
        codes.items[codes.count++] = character.code;
        text += character.size;
    }
    return codes;
}

static bool is_digit(uint32_t code)
{
    return code >= '0' && code <= '9';
}

/* The first key is the name itself, and key N lacks its Nth character. */
static size_t count_keys(code_list name)
{
    return name.count < MIN_SLIP_LENGTH || name.count > MAX_SLIP_LENGTH ? 1 : name.count + 1;
}

/* `buffer` has room for MAX_SLIP_LENGTH codes. */
static code_list key_of(code_list name, size_t number, uint32_t *buffer)
{
    if (!number)
        return name;
    memcpy(buffer, name.items, (number - 1) * sizeof *buffer);
    memcpy(buffer + number - 1, name.items + number, (name.count - number) * sizeof *buffer);
    return (code_list){.items = buffer, .count = name.count - 1};
}

/* No slip drops a digit, so that key would only crowd numbered names together. */
static bool is_useful_key(code_list name, size_t number)
{
    return !number || !is_digit(name.items[number - 1]);
}

struct spelling *spelling_of(struct arena *arena, string_list names)
{
    struct spelling *spelling = ARENA_NEW(arena, struct spelling);
    *spelling = (struct spelling){names, dictionary_new(arena)};
    for (size_t rank = names.count; rank--;) {
        code_list codes = codes_of(arena, names.items[rank]);
        for (size_t number = 0; number < count_keys(codes); number++) {
            if (!is_useful_key(codes, number))
                continue;
            uint32_t buffer[MAX_SLIP_LENGTH];
            code_list key = key_of(codes, number, buffer);
            void **first =
                dictionary_slot(spelling->entries, key.items, key.count * sizeof *buffer);
            *first =
                arena_copy(arena, &(struct entry){codes, rank, *first}, 1, sizeof(struct entry));
        }
    }
    return spelling;
}

/* What is left of two names, once their common start and end are gone, must be one slip. */
static bool are_alike(code_list a, code_list b)
{
    bool may_slip = count_keys(a) > 1 && count_keys(b) > 1;
    while (a.count && b.count && a.items[a.count - 1] == b.items[b.count - 1]) {
        a.count--;
        b.count--;
    }
    while (a.count && b.count && a.items[0] == b.items[0]) {
        a = (code_list){.items = a.items + 1, .count = a.count - 1};
        b = (code_list){.items = b.items + 1, .count = b.count - 1};
    }
    if (!a.count && !b.count)
        return true;
    if (a.count == 2 && b.count == 2)
        return may_slip && a.items[0] == b.items[1] && a.items[1] == b.items[0];
    return may_slip && a.count <= 1 && b.count <= 1;
}

const char *spelling_find(const struct spelling *spelling, const char *name)
{
    struct arena scratch = {0};
    code_list codes = codes_of(&scratch, name);
    size_t best = spelling->names.count;
    for (size_t number = 0; number < count_keys(codes); number++) {
        if (!is_useful_key(codes, number))
            continue;
        uint32_t buffer[MAX_SLIP_LENGTH];
        code_list key = key_of(codes, number, buffer);
        const struct entry *entry =
            dictionary_find(spelling->entries, key.items, key.count * sizeof *buffer);
        for (; entry && entry->rank < best; entry = entry->next)
            if (are_alike(codes, entry->codes))
                best = entry->rank;
    }
    arena_free(&scratch);
    return best < spelling->names.count ? spelling->names.items[best] : NULL;
}

const char *suggestion(struct arena *arena, const char *name)
{
    return name ? arena_format(arena, "; did you mean '%s'?", name) : "";
}
