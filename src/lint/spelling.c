/* Each name is filed under itself, and under each form of it that has a blank for one character.
 * A search then tries every way to undo a slip. */
#include "lint/spelling.h"

#include "base/character.h"
#include "base/names.h"

#include <ctype.h>
#include <string.h>

#define BLANK "\x01"

enum { MIN_SLIP_CHARACTERS = 4, MAX_SLIP_BYTES = 100 };

/* Returns where the next character starts, or the end of the text. */
static const char *skip_character(const char *text)
{
    return *text ? text + character_at(text, strnlen(text, 4)).size : text;
}

static bool may_slip(const char *name)
{
    size_t count = 0;
    for (const char *rest = name; *rest && count < MIN_SLIP_CHARACTERS; rest = skip_character(rest))
        count++;
    return count == MIN_SLIP_CHARACTERS && strlen(name) <= MAX_SLIP_BYTES;
}

/* Returns `name` with `middle` in place of the part from `start` to `end`. */
static const char *splice(struct arena *arena, const char *name, const char *start, const char *end,
                          const char *middle)
{
    return arena_format(arena, "%.*s%s%s", (int)(start - name), name, middle, end);
}

/* Each value points into the list of names. */
const struct dictionary *spelling_of(struct arena *arena, string_list names)
{
    struct dictionary *spelling = dictionary_new(arena);
    for (size_t rank = names.count; rank--;) {
        struct arena scratch = {0};
        const char *name = name_fold_case(&scratch, names.items[rank]);
        dictionary_put(spelling, name, &names.items[rank]);
        for (const char *here = name; *here && may_slip(name); here = skip_character(here)) {
            const char *form = splice(&scratch, name, here, skip_character(here), BLANK);
            if (!isdigit((unsigned char)*here))
                dictionary_put(spelling, form, &names.items[rank]);
        }
        arena_free(&scratch);
    }
    return spelling;
}

/* Lists the forms under which a name that is one slip from `name` would be filed. */
static void list_slips(struct arena *arena, const char *name, string_list *forms)
{
    for (const char *here = name; *here; here = skip_character(here)) {
        const char *next = skip_character(here), *after_next = skip_character(next);
        ARENA_APPEND(arena, *forms, splice(arena, name, here, here, BLANK));
        if (isdigit((unsigned char)*here))
            continue;
        ARENA_APPEND(arena, *forms, splice(arena, name, here, next, BLANK));
        const char *shorter = splice(arena, name, here, next, "");
        if (may_slip(shorter))
            ARENA_APPEND(arena, *forms, shorter);
        const char *swapped = arena_format(arena, "%.*s%.*s", (int)(after_next - next), next,
                                           (int)(next - here), here);
        if (!isdigit((unsigned char)*next))
            ARENA_APPEND(arena, *forms, splice(arena, name, here, after_next, swapped));
    }
    ARENA_APPEND(arena, *forms, arena_format(arena, "%s" BLANK, name));
}

const char *spelling_find(const struct dictionary *spelling, const char *name)
{
    struct arena scratch = {0};
    string_list forms = {0};
    ARENA_APPEND(&scratch, forms, name_fold_case(&scratch, name));
    if (may_slip(forms.items[0]))
        list_slips(&scratch, forms.items[0], &forms);
    const char *const *best = NULL;
    for (size_t i = 0; i < forms.count; i++) {
        const char *const *found = dictionary_get(spelling, forms.items[i]);
        if (found && (!best || found < best))
            best = found;
    }
    arena_free(&scratch);
    return best ? *best : NULL;
}

const char *suggestion(struct arena *arena, const char *name)
{
    return name ? arena_format(arena, "; did you mean '%s'?", name) : "";
}
