#include "cli/options/option_spec.h"

#include "base/names.h"
#include "load/tree/document.h"

#include <ctype.h>
#include <inttypes.h>
#include <math.h>
#include <stdlib.h>

enum { MAX_NUMBERS = 4 };

const char *const *option_choices(struct arena *arena, const struct option_spec *spec)
{
    return spec->list_choices ? spec->list_choices(arena) : spec->choices;
}

const char *option_help(struct arena *arena, const struct option_spec *spec)
{
    if (spec->help || !spec->list_choices)
        return spec->help;
    return name_alternatives(arena, spec->list_choices(arena));
}

const struct option_spec *option_find(const struct option_group *const *groups, const char *name)
{
    for (; name[0] && *groups; groups++)
        for (const struct option_spec *spec = (*groups)->specs; spec->name; spec++)
            if (name[1] ? !strcmp(spec->name, name) : spec->letter == name[0])
                return spec;
    return NULL;
}

bool parse_integer(const char *text, int64_t low, int64_t high, int64_t *value, struct error *err)
{
    char *end;
    *value = strtoll(text, &end, 10);
    return (end != text && !*end && *value >= low && *value <= high) ||
           FAIL(err, "a whole number from %" PRId64 " to %" PRId64, low, high);
}

int parse_choice(const char *text, const char *const *choices, struct error *err)
{
    struct arena scratch = {0};
    int choice = name_find(choices, name_fold_case(&scratch, text));
    error_set(err, "%s", name_alternatives(&scratch, choices));
    arena_free(&scratch);
    return choice;
}

bool parse_reals(const char *text, char separator, double *values, size_t count)
{
    for (size_t i = 0; i < count; i++) {
        const char *end = parse_real(text, &values[i]);
        int expected = i + 1 < count ? separator : 0;
        if (!end || tolower((unsigned char)*end) != expected)
            return false;
        text = end + 1;
    }
    return true;
}

bool parse_integers(const char *text, char separator, int64_t *values, size_t count)
{
    double reals[MAX_NUMBERS];
    if (count > MAX_NUMBERS || !parse_reals(text, separator, reals, count))
        return false;
    for (size_t i = 0; i < count; i++) {
        if (reals[i] != floor(reals[i]))
            return false;
        values[i] = (int64_t)reals[i];
    }
    return true;
}

bool parse_position(const char *text, struct position *position, struct error *err)
{
    int64_t values[2];
    if (!parse_integers(text, ',', values, 2))
        return FAIL(err, "two whole numbers, such as 12,7");
    *position = (struct position){values[0], values[1]};
    return true;
}

bool parse_rectangle(const char *text, struct rect *rectangle, struct error *err)
{
    int64_t values[4];
    if (!parse_integers(text, ',', values, 4) || values[2] < 1 || values[3] < 1)
        return FAIL(err, "X,Y,W,H in whole numbers, with W and H above 0");
    *rectangle = rect_at(values[0], values[1], values[2], values[3]);
    return true;
}

bool parse_size(const char *text, int64_t longest, struct position *size, struct error *err)
{
    int64_t sides[2] = {0};
    if (parse_integers(text, 0, sides, 1))
        sides[1] = sides[0];
    else if (!parse_integers(text, 'x', sides, 2))
        sides[0] = 0;
    *size = (struct position){sides[0], sides[1]};
    return (min64(size->x, size->y) >= 1 && max64(size->x, size->y) <= longest) ||
           FAIL(err, "WxH or N, in whole numbers from 1 to %" PRId64, longest);
}

static void *field_of(struct options *options, const struct option_spec *spec)
{
    return (char *)options + spec->field;
}

OPTION_SETTER(option_set_flag)
{
    *(bool *)field_of(options, spec) = true;
    return true;
}

OPTION_SETTER(option_set_text)
{
    *(const char **)field_of(options, spec) = value;
    return value[0] || FAIL(err, "a name");
}

OPTION_SETTER(option_add_text)
{
    string_list *list = field_of(options, spec);
    ARENA_APPEND(&options->arena, *list, value);
    return true;
}

OPTION_SETTER(option_set_integer)
{
    int64_t number;
    if (!parse_integer(value, spec->low, spec->high, &number, err))
        return false;
    if (spec->field_size == sizeof(int))
        *(int *)field_of(options, spec) = (int)number;
    else
        *(int64_t *)field_of(options, spec) = number;
    return true;
}

OPTION_SETTER(option_set_size)
{
    return parse_size(value, spec->high, field_of(options, spec), err);
}

OPTION_SETTER(option_set_rectangle)
{
    return parse_rectangle(value, field_of(options, spec), err);
}

OPTION_SETTER(option_set_choice)
{
    int choice = parse_choice(value, spec->choices, err);
    *(int *)field_of(options, spec) = choice;
    return choice >= 0;
}
