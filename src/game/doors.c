#include "game/doors.h"

#include "base/character.h"
#include "base/glob.h"
#include "base/names.h"
#include "base/text.h"
#include "load/tree/document.h"
#include "map/grid.h"

#include <ctype.h>
#include <math.h>
#include <string.h>

static const char *const placeholders[DOOR_PART_COUNT] = {"{map}", "{object}", "{x}", "{y}"};

/* Returns the part whose placeholder starts `glob`, or -1. */
static int placeholder_at(const char *glob)
{
    for (int part = 0; part < DOOR_PART_COUNT; part++)
        if (text_starts_with(glob, placeholders[part]))
            return part;
    return -1;
}

static bool is_name(int part)
{
    return part == DOOR_MAP || part == DOOR_OBJECT;
}

/* A word in braces is surely meant as a placeholder. */
static bool starts_with_braced_word(const char *glob)
{
    size_t length = 1;
    while (glob[0] == '{' && isalpha((unsigned char)glob[length]))
        length++;
    return length > 1 && glob[length] == '}';
}

static bool check_value_glob(const char *glob, struct error *err)
{
    int counts[DOOR_PART_COUNT] = {0};
    bool follows_star = false;
    while (*glob) {
        int part = placeholder_at(glob);
        if (part < 0 && starts_with_braced_word(glob))
            return FAIL(err, "a pattern whose only placeholders are {map}, {object}, {x} and {y}");
        if (part < 0) {
            follows_star = *glob == '*';
            glob += glob[0] == '\\' && glob[1] ? 2 : 1;
            continue;
        }
        if (counts[part]++)
            return FAIL(err, "a pattern that has %s only once", placeholders[part]);
        glob += strlen(placeholders[part]);
        if (placeholder_at(glob) >= 0 || (is_name(part) && (follows_star || *glob == '*')))
            return FAIL(err, "a pattern with some text that shows where %s starts and ends",
                        placeholders[part]);
    }
    if (!counts[DOOR_MAP])
        return FAIL(err, "a pattern with {map} in it, such as 'action=go {map},{x},{y}'");
    if (counts[DOOR_X] != counts[DOOR_Y] || (counts[DOOR_X] && counts[DOOR_OBJECT]))
        return FAIL(err, "a pattern with {object}, or both {x} and {y}, or none of them");
    return true;
}

static bool parse_property_names(char *rest, struct link_pattern *pattern, struct error *err)
{
    const char *names[3] = {0};
    size_t count = 0;
    bool is_valid = !strpbrk(rest, "{}");
    for (; rest && count < COUNT_OF(names); count++) {
        names[count] = take_field(&rest, ",");
        is_valid = is_valid && names[count][0];
    }
    if (!is_valid || rest)
        return FAIL(err, "names of properties, such as map,place or map,x,y, or else NAME=TEXT");
    pattern->properties[DOOR_MAP] = names[0];
    pattern->properties[names[2] ? DOOR_X : DOOR_OBJECT] = names[1];
    pattern->properties[DOOR_Y] = names[2];
    return true;
}

bool link_pattern_parse(struct arena *arena, const char *text, struct link_pattern *pattern,
                        struct error *err)
{
    *pattern = (struct link_pattern){.text = text};
    char *rest = arena_string(arena, text);
    if (!strchr(text, '='))
        return parse_property_names(rest, pattern, err);
    pattern->name_glob = take_field(&rest, "=");
    pattern->value_glob = rest;
    if (!pattern->name_glob[0])
        return FAIL(err, "a pattern with the name of a property before the =");
    return check_value_glob(pattern->value_glob, err);
}

struct span {
    const char *start, *end;
};

/* Steps over a whole number, which must not be a piece of a longer number in `value`. */
static bool take_number(const char *value, const char **text)
{
    const char *digits = *text + (**text == '-');
    const char *end = digits + strspn(digits, "0123456789");
    bool is_fraction = end[0] == '.' && isdigit((unsigned char)end[1]);
    if (end == digits || is_fraction || (*text > value && isdigit((unsigned char)(*text)[-1])))
        return false;
    *text = end;
    return true;
}

static const char *next_character(const char *text)
{
    return text + character_at(text, strnlen(text, 4)).size;
}

/* Steps over a number's placeholder, or over one part of the glob that matches one character. */
static bool take_fixed(const char **glob, const char *value, const char **text, struct span *parts)
{
    int part = placeholder_at(*glob);
    if (part < 0)
        return **text && glob_take_match(glob, text, GLOB_ANY_TEXT);
    *glob += strlen(placeholders[part]);
    parts[part].start = *text;
    bool is_number = take_number(value, text);
    parts[part].end = *text;
    return is_number;
}

/* Each star and each name takes as little as it can. After a mismatch the latest of them takes one
 * more character. Earlier ones never need to, so no value can make the search explode. */
static bool match_value(const char *glob, const char *value, struct span *parts)
{
    struct span star, *stretch = NULL;
    const char *text = value, *after_stretch = NULL;
    while (*glob || *text) {
        int part = placeholder_at(glob);
        if (*glob == '*') {
            stretch = &star;
            star.end = text;
            after_stretch = glob + 1;
        } else if (is_name(part)) {
            if (!*text)
                return false;
            stretch = &parts[part];
            *stretch = (struct span){text, next_character(text)};
            after_stretch = glob + strlen(placeholders[part]);
        } else if (take_fixed(&glob, value, &text, parts)) {
            continue;
        } else if (stretch && *stretch->end) {
            stretch->end = next_character(stretch->end);
        } else {
            return false;
        }
        glob = after_stretch;
        text = stretch->end;
    }
    return true;
}

/* Adds the properties that have plain values to `leaves`, under their dotted names. */
static void flatten(struct arena *arena, property_list *leaves, const char *outer_name,
                    property_list properties)
{
    for (size_t i = 0; i < properties.count; i++) {
        struct property property = properties.items[i];
        if (outer_name && property.name[0])
            property.name = arena_format(arena, "%s.%s", outer_name, property.name);
        else if (outer_name)
            property.name = arena_format(arena, "%s.%zu", outer_name, i + 1);
        flatten(arena, leaves, property.name, property.members);
        /* Tiled writes an unset reference to an object as 0. */
        bool is_unset = property_has_type(&property, "object") && !strcmp(property.value, "0");
        if (property.value[0] && !is_unset)
            ARENA_APPEND(arena, *leaves, property);
    }
}

static const char *find_value(property_list leaves, const char *name)
{
    for (size_t i = 0; name && i < leaves.count; i++)
        if (!strcmp(leaves.items[i].name, name))
            return leaves.items[i].value;
    return NULL;
}

/* Fills `parts` with the text of each, or NULL. Returns false if the property is no such door. */
static bool read_parts(struct arena *scratch, const struct link_pattern *link, property_list leaves,
                       const struct property *property, const char **parts)
{
    if (!link->name_glob) {
        if (strcmp(property->name, link->properties[DOOR_MAP]) != 0)
            return false;
        for (int part = 0; part < DOOR_PART_COUNT; part++)
            parts[part] = find_value(leaves, link->properties[part]);
        return true;
    }
    struct span spans[DOOR_PART_COUNT] = {0};
    if (!glob_matches(link->name_glob, property->name, GLOB_ANY_TEXT) ||
        !match_value(link->value_glob, property->value, spans))
        return false;
    for (int part = 0; part < DOOR_PART_COUNT; part++) {
        size_t length = spans[part].start ? (size_t)(spans[part].end - spans[part].start) : 0;
        parts[part] = length ? arena_substring(scratch, spans[part].start, length) : NULL;
    }
    return true;
}

static bool read_coordinate(const char *text, double *value)
{
    const char *end = parse_real(text, value);
    return end && !end[strspn(end, " ")];
}

static void set_arrival(struct arena *arena, const struct door_options *options,
                        const char *const *parts, struct door *door)
{
    if (parts[DOOR_OBJECT]) {
        door->arrival = ARRIVES_AT_OBJECT;
        door->place = arena_string(arena, parts[DOOR_OBJECT]);
    } else if (parts[DOOR_X] || parts[DOOR_Y]) {
        /* Tiled does not save a class's member that has its default, which is usually 0. */
        const char *x = parts[DOOR_X] ? parts[DOOR_X] : "0";
        const char *y = parts[DOOR_Y] ? parts[DOOR_Y] : "0";
        door->arrival = options->in_pixels ? ARRIVES_AT_PIXEL : ARRIVES_AT_CELL;
        door->place = arena_format(arena, "%s,%s", x, y);
        if (!read_coordinate(x, &door->position.x) || !read_coordinate(y, &door->position.y))
            door->arrival = ARRIVES_AT_NO_NUMBER;
    }
}

/* Of the patterns that match, the first that gives an arrival counts. */
static bool read_door(struct arena *arena, struct arena *scratch,
                      const struct door_options *options, property_list leaves,
                      const struct property *property, struct door *door)
{
    *door = (struct door){0};
    for (size_t i = 0; i < options->links.count && door->arrival == ARRIVES_ANYWHERE; i++) {
        const char *parts[DOOR_PART_COUNT];
        if (!read_parts(scratch, &options->links.items[i], leaves, property, parts))
            continue;
        if (door->map && !parts[DOOR_OBJECT] && !parts[DOOR_X] && !parts[DOOR_Y])
            continue;
        bool is_file = property->path && !strcmp(parts[DOOR_MAP], property->value);
        *door = (struct door){.property = arena_string(arena, property->name),
                              .map = arena_string(arena, parts[DOOR_MAP]),
                              .path = is_file ? arena_string(arena, property->path) : NULL,
                              .link = i};
        for (int part = 0; part < DOOR_PART_COUNT; part++)
            door->parts |= parts[part] ? 1U << part : 0;
        set_arrival(arena, options, parts, door);
    }
    return door->map != NULL;
}

door_list doors_in_properties(struct arena *arena, const struct door_options *options,
                              property_list properties)
{
    door_list doors = {0};
    struct arena scratch = {0};
    property_list leaves = {0};
    if (options->links.count)
        flatten(&scratch, &leaves, NULL, properties);
    for (size_t i = 0; i < leaves.count; i++) {
        struct door door;
        if (read_door(arena, &scratch, options, leaves, &leaves.items[i], &door))
            ARENA_APPEND(arena, doors, door);
    }
    arena_free(&scratch);
    return doors;
}

struct point door_arrival_pixel(const struct door *door, const struct grid *grid)
{
    if (door->arrival == ARRIVES_AT_PIXEL)
        return affine_apply(grid_projection(grid), door->position);
    return grid_cell_middle(grid, (struct point){floor(door->position.x), floor(door->position.y)});
}

bool door_arrives_inside(const struct door *door, const struct grid *grid)
{
    struct position cell = {floor64(door->position.x), floor64(door->position.y)};
    if (door->arrival == ARRIVES_AT_PIXEL)
        cell = grid_cell_at(grid, door_arrival_pixel(door, grid));
    else if (door->arrival != ARRIVES_AT_CELL)
        return true;
    return cell.x >= 0 && cell.x < grid->columns && cell.y >= 0 && cell.y < grid->rows;
}

bool links_check_use(const struct door_options *options, const unsigned *parts_by_link,
                     struct error *err)
{
    for (size_t i = 0; i < options->links.count; i++) {
        const struct link_pattern *link = &options->links.items[i];
        if (!parts_by_link[i])
            return FAIL(err, "%s '%s' matches no object", setting_name(SETTING_LINK), link->text);
        for (int part = 0; part < DOOR_PART_COUNT; part++)
            if (link->properties[part] && !(parts_by_link[i] & 1U << part))
                return FAIL(err, "%s '%s': no door has the property '%s'",
                            setting_name(SETTING_LINK), link->text, link->properties[part]);
    }
    return true;
}
