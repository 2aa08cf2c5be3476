#include "base/names.h"
#include "base/path.h"
#include "base/pipeline.h"
#include "cli/option_table.h"

#include <getopt.h>
#include <stdlib.h>
#include <string.h>

enum { MOST_OPTIONS = 128, OPERAND = 1, FIRST_LONG_CODE = 256, DEFAULT_FRAME_DURATION = 100 };

struct getopt_tables {
    struct option longs[MOST_OPTIONS];
    char shorts[2 * MOST_OPTIONS];
};

static void fill_getopt_tables(struct getopt_tables *tables)
{
    /* Operands come in order whatever the environment says, and a missing value gives ':'. */
    char *shorts = stpcpy(tables->shorts, "-:");
    for (int i = 0; option_specs[i].name; i++) {
        const struct option_spec *spec = &option_specs[i];
        tables->longs[i] =
            (struct option){spec->name, spec->value_name ? required_argument : no_argument, NULL,
                            FIRST_LONG_CODE + i};
        if (spec->letter)
            *shorts++ = spec->letter;
        if (spec->letter && spec->value_name)
            *shorts++ = ':';
    }
}

static const struct option_spec *find_spec(int code)
{
    if (code >= FIRST_LONG_CODE)
        return &option_specs[code - FIRST_LONG_CODE];
    for (const struct option_spec *spec = option_specs; code && spec->name; spec++)
        if (spec->letter == code)
            return spec;
    return NULL;
}

static bool is_long_name(const char *name)
{
    for (const struct option_spec *spec = option_specs; spec->name; spec++)
        if (!strcmp(spec->name, name))
            return true;
    return false;
}

/* The name in "--name=value" or "-name". */
static const char *typed_name(struct arena *arena, const char *word)
{
    word += strspn(word, "-");
    return arena_substring(arena, word, strcspn(word, "="));
}

static bool fail_unknown(struct arena *arena, const char *word, struct error *err)
{
    const char *names[MOST_OPTIONS];
    size_t count = 0;
    for (; option_specs[count].name; count++)
        names[count] = option_specs[count].name;
    const char *nearest = name_nearest(typed_name(arena, word), names, count);
    error_set(err, "unknown option '%.*s'", (int)strcspn(word, "="), word);
    if (nearest)
        error_append(err, "; did you mean '--%s'?", nearest);
    else
        error_append(err, "; see 'tmrender --help'");
    return false;
}

static bool apply(struct options *options, const struct option_spec *spec, const char *value,
                  struct error *err)
{
    struct error expected;
    void *field = (char *)options + spec->field;
    if (spec->apply)
        return spec->apply(options, value, &expected) ||
               FAIL(err, "--%s is '%s', but must be %s", spec->name, value, expected.message);
    if (spec->value_name)
        LIST_APPEND(*(selector_list *)field, value);
    else
        *(bool *)field = true;
    return true;
}

/* `word` is the argument from which getopt_long() has just given `code`. */
static bool take_option(struct options *options, struct arena *arena, int code, const char *word,
                        struct error *err)
{
    const struct option_spec *spec = find_spec(code == ':' || code == '?' ? optopt : code);
    /* Abbreviations are refused, since a new option could later make a script's ambiguous.
     * "-output" is a slip, and not -o with a value. */
    const char *typed = typed_name(arena, word);
    if (!spec || (word[1] == '-' ? strcmp(typed, spec->name) != 0 : is_long_name(typed)))
        return fail_unknown(arena, word, err);
    if (code == ':')
        return FAIL(err, "--%s needs a value: %s", spec->name, spec->value_name);
    if (code == '?')
        return FAIL(err, "--%s takes no value", spec->name);
    return apply(options, spec, optarg, err);
}

static bool take_operands(struct options *options, const char **operands, size_t count,
                          struct error *err)
{
    if (count && !strcmp(operands[0], "render") && (count > 1 || !options->output)) {
        operands++;
        count--;
    }
    if (!count)
        return FAIL(
            err, "no map was given; try 'tmrender map.tmx -o map.png', or see 'tmrender --help'");
    options->input = operands[0];
    options->output_is_operand = !options->output;
    if (count > 1U + options->output_is_operand)
        return FAIL(err, "'%s' is one file too many: give one map and one image",
                    operands[1 + options->output_is_operand]);
    if (options->output_is_operand)
        options->output = count > 1 ? operands[1] : "";
    return options->output[0] || FAIL(err, "no output was given; name the image with -o FILE");
}

static bool choose_format(struct options *options, struct error *err)
{
    const char *extension = path_extension(options->output);
    if (!options->format_is_given && !image_format_find(extension, &options->encoding.format) &&
        image_format_is_foreign(extension))
        return FAIL(err, "%s: .%s images cannot be written; use png, jpg, bmp, tga or webp",
                    options->output, extension);
    options->scene.flatten = options->encoding.format == FORMAT_JPEG;
    return true;
}

bool options_parse(struct options *options, int argc, char **argv, struct error *err)
{
    struct arena scratch = {0};
    struct getopt_tables *tables = ARENA_NEW(&scratch, struct getopt_tables);
    const char **operands = arena_allocate(&scratch, (size_t)argc, sizeof *operands);
    size_t operand_count = 0;
    fill_getopt_tables(tables);
    options->frame_duration = DEFAULT_FRAME_DURATION;
    options->encoding.threads = available_processors();

    bool valid = true;
    for (optind = 1; valid && optind < argc;) {
        /* Qt's own options take one dash. */
        if (!strcmp(argv[optind], "-platform"))
            argv[optind] = arena_string(&scratch, "--platform");
        const char *word = argv[optind];
        int code = getopt_long(argc, argv, tables->shorts, tables->longs, NULL);
        if (code == -1)
            break;
        if (code == OPERAND)
            operands[operand_count++] = optarg;
        else
            valid = take_option(options, &scratch, code, word, err);
    }
    while (valid && optind < argc)
        operands[operand_count++] = argv[optind++];
    if (valid && !options->wants_help && !options->wants_version)
        valid = take_operands(options, operands, operand_count, err) && choose_format(options, err);
    arena_free(&scratch);
    return valid;
}

void options_free(struct options *options)
{
    for (const struct option_spec *spec = option_specs; spec->name; spec++)
        if (spec->value_name && !spec->apply)
            free(((selector_list *)((char *)options + spec->field))->items);
}

void options_print_help(FILE *out)
{
    enum { HELP_COLUMN = 29 };
    fputs("Render a Tiled map or world as an image.\n"
          "\n"
          "Examples:\n"
          "  tmrender map.tmx -o out.png\n"
          "  tmrender map.tmx --size 256 --hide-object-layers -o minimap.png\n"
          "  tmrender map.tmx --scale 3 --hide-layer Collision -o preview.png\n"
          "\n"
          "Usage:\n"
          "  tmrender [render] [OPTIONS] MAP -o IMAGE\n"
          "  tmrender [OPTIONS] MAP IMAGE            (tmxrasterizer's form)\n",
          out);
    for (const struct option_spec *spec = option_specs; spec->name; spec++) {
        if (spec->heading)
            fprintf(out, "\n%s:\n", spec->heading);
        if (!spec->help)
            continue;
        int width = spec->letter ? fprintf(out, "  -%c, ", spec->letter) : fprintf(out, "  ");
        width += fprintf(out, "--%s %s", spec->name, spec->value_name ? spec->value_name : "");
        fprintf(out, "%*s%s\n", HELP_COLUMN - width, "", spec->help);
    }
    fputs("\nThe exit status is 0, or 2 for any error. 'man tmrender' has the details.\n", out);
}
