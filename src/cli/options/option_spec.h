/* option_spec.h: how options are described. These tables serve parsing, --help and the shell
 * completions, and a test holds the man page to them. */
#pragma once

#include "cli/options/options.h"

struct option_spec {
    const char *name;       /* It is NULL at the end of a table. */
    char letter;            /* It is 0 if there is no short form. */
    const char *value_name; /* It is NULL for a flag. */
    /* On failure, `err` says what the value must be. */
    bool (*apply)(struct options *options, const struct option_spec *spec, const char *value,
                  struct error *err);
    const char *help; /* It is NULL for an option that --help leaves out. */
    /* The next three lines are for the shared setters, which the macros below name. */
    size_t field, field_size; /* The member lies at this offset in struct options. */
    int64_t low, high;
    const char *const *choices; /* They end in NULL. Completions offer them too. */
    /* Gives choices that are listed elsewhere. They serve as the help if that is NULL. */
    const char *const *(*list_choices)(struct arena *arena);
    bool is_incidental;
};

/* Each returns NULL if the option has none. */
const char *const *option_choices(struct arena *arena, const struct option_spec *spec);
const char *option_help(struct arena *arena, const struct option_spec *spec);

struct option_group {
    const char *heading;
    const struct option_spec *specs;
};

/* Finds an option by its name or letter in `groups`, which end in NULL. Returns NULL for none. */
const struct option_spec *option_find(const struct option_group *const *groups, const char *name);

/* Each follows an option's name and letter in a table. A `member` is of struct options. */
#define OPTION(name_of_value, function, text)                                                      \
    .value_name = (name_of_value), .apply = (function), .help = (text)
#define IN_MEMBER(member)                                                                          \
    .field = offsetof(struct options, member),                                                     \
    .field_size = sizeof(__typeof__(((struct options *)0)->member))
/* Every option counts as shaping the outputs, and so goes into their fingerprints, unless it ends
 * with this. It is for those that only say how to run, or where the files are. */
#define INCIDENTAL .is_incidental = true
/* Sets a bool. */
#define FLAG(member, text) OPTION(NULL, option_set_flag, text), IN_MEMBER(member)
/* Sets a string, which must not be empty. */
#define TEXT(name, member, text) OPTION(name, option_set_text, text), IN_MEMBER(member)
/* Adds to a list of strings. */
#define TEXTS(name, member, text) OPTION(name, option_add_text, text), IN_MEMBER(member)
/* Sets an int or an int64_t. */
#define INTEGER(name, member, lowest, highest, text)                                               \
    OPTION(name, option_set_integer, text), IN_MEMBER(member), .low = (lowest), .high = (highest)
/* Sets a struct position from WxH, or from N for both. */
#define BOX(name, member, longest, text)                                                           \
    OPTION(name, option_set_size, text), IN_MEMBER(member), .high = (longest)
/* Sets a struct rect. */
#define AREA(member, text) OPTION("X,Y,W,H", option_set_rectangle, text), IN_MEMBER(member)
/* Sets an enum to the value's place in `names`. */
#define CHOICE(name, member, names, text)                                                          \
    OPTION(name, option_set_choice, text), IN_MEMBER(member), .choices = (names)

#define OPTION_SETTER(name)                                                                        \
    bool name(struct options *options, __attribute__((unused)) const struct option_spec *spec,     \
              __attribute__((unused)) const char *value,                                           \
              __attribute__((unused)) struct error *err)

OPTION_SETTER(option_set_flag);
OPTION_SETTER(option_set_text);
OPTION_SETTER(option_add_text);
OPTION_SETTER(option_set_integer);
OPTION_SETTER(option_set_size);
OPTION_SETTER(option_set_rectangle);
OPTION_SETTER(option_set_choice);

/* These parsers are for setters. On failure `err` says what the text must be. */
bool parse_integer(const char *text, int64_t low, int64_t high, int64_t *value, struct error *err);
/* Returns the text's place in `choices`, or -1. */
int parse_choice(const char *text, const char *const *choices, struct error *err);
/* Reads exactly `count` numbers within the limit on coordinates, with `separator` between. */
bool parse_reals(const char *text, char separator, double *values, size_t count);
/* The same, and all must be whole. */
bool parse_integers(const char *text, char separator, int64_t *values, size_t count);
/* Reads X,Y. */
bool parse_position(const char *text, struct position *position, struct error *err);
/* Reads X,Y,W,H. */
bool parse_rectangle(const char *text, struct rect *rectangle, struct error *err);
/* Reads WxH, or N for both, each from 1 to `longest`. */
bool parse_size(const char *text, int64_t longest, struct position *size, struct error *err);

/* More than one command takes each of these. */
extern const struct option_group size_options, selection_options, framing_options, camera_options,
    projection_options, overlay_options, palette_options, grid_options, input_options, art_options,
    format_options, compression_options, batch_options, series_options, search_options,
    comparison_options, compared_animation_options, door_options, force_options, general_options;

/* These lead from a model to its picture. */
#define VIEW_GROUPS                                                                                \
    &size_options, &selection_options, &framing_options, &camera_options, &projection_options,     \
        &overlay_options, &palette_options
/* A command that draws its inputs lists these, so that the same options give the same picture. */
#define PICTURE_GROUPS VIEW_GROUPS, &grid_options, &input_options, &art_options
