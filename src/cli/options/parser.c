/* Reads the command line, and the files of arguments that it names, into a struct options. */
#include "base/names.h"
#include "base/stated_limits.h"
#include "cli/command.h"
#include "cli/messages.h"
#include "cli/options/option_spec.h"
#include "files/file_source.h"
#include "files/locate.h"
#include "files/path.h"
#include "files/text/utf16.h"
#include "load/file_kind.h"
#include "platform/process.h"
#include "platform/traits.h"

#include <ctype.h>
#include <getopt.h>
#include <stdlib.h>
#include <string.h>

enum { MAX_OPTIONS = 256 }; /* of all commands together */
enum { OPERAND = 1, FIRST_LONG_CODE = 256, DEFAULT_FRAME_DURATION = 100 };

struct arguments {
    LIST(char *) words;
    string_list places; /* For each word, the FILE:LINE that it came from, or NULL. */
    string_list files;  /* These have been read. */
};

static const char blanks[] = " \t\n\v\f\r";

/* Splits the text of an @FILE into words, as a shell would. */
struct lexer {
    const char *rest;
    char *out; /* The words are written here, one after another. */
    int line;
};

/* Any kind of line end is given as a line feed. */
static char take_character(struct lexer *lexer)
{
    if (!strncmp(lexer->rest, "\r\n", 2))
        lexer->rest++;
    char character = *lexer->rest++;
    if (character != '\r' && character != '\n')
        return character;
    lexer->line++;
    return '\n';
}

static bool is_at_continuation(const struct lexer *lexer)
{
    return lexer->rest[0] == '\\' && (lexer->rest[1] == '\n' || lexer->rest[1] == '\r');
}

static void skip_continuation(struct lexer *lexer)
{
    lexer->rest++;
    take_character(lexer);
}

/* Returns false at the end of the text. */
static bool skip_to_word(struct lexer *lexer)
{
    while (*lexer->rest) {
        if (*lexer->rest == '#')
            lexer->rest += strcspn(lexer->rest, "\r\n");
        else if (is_at_continuation(lexer))
            skip_continuation(lexer);
        else if (strchr(blanks, *lexer->rest))
            take_character(lexer);
        else
            return true;
    }
    return false;
}

/* Whether a backslash within `quote`, or within none if that is 0, quotes the next character.
 * On Windows it is part of a path. */
static bool backslash_quotes(char quote, char next)
{
    if (!next || quote == '\'' || SYSTEM_HAS_WINDOWS_NAMES)
        return false;
    return !quote || strchr("\"\\$`", next);
}

/* Returns false if the text ends within quotes. */
static bool take_word(struct lexer *lexer)
{
    char quote = 0;
    while (*lexer->rest && (quote || !strchr(blanks, *lexer->rest))) {
        if (backslash_quotes(quote, '\\') && is_at_continuation(lexer)) {
            skip_continuation(lexer);
            continue;
        }
        char character = take_character(lexer);
        if (character == '\\' && backslash_quotes(quote, *lexer->rest))
            *lexer->out++ = take_character(lexer);
        else if (character == quote)
            quote = 0;
        else if (!quote && (character == '\'' || character == '"'))
            quote = character;
        else
            *lexer->out++ = character;
    }
    *lexer->out++ = 0;
    return !quote;
}

static void add_word(struct arena *arena, struct arguments *arguments, char *word,
                     const char *place)
{
    ARENA_APPEND(arena, arguments->words, word);
    ARENA_APPEND(arena, arguments->places, place);
}

/* Whether the rest of the line is a comment that was surely meant as a colour. */
static bool is_before_bare_color(const struct lexer *lexer, const char *word)
{
    const char *next = lexer->rest + strspn(lexer->rest, " \t");
    return !strcmp(word, "--background") && next[0] == '#' && isxdigit((unsigned char)next[1]);
}

static bool add_words(struct arena *arena, struct arguments *arguments, const char *path,
                      const char *text, struct error *err)
{
    struct lexer lexer = {text, arena_allocate(arena, strlen(text) + 1, 1), 1};
    while (skip_to_word(&lexer)) {
        char *word = lexer.out;
        const char *place = arena_format(arena, "%s:%d", path, lexer.line);
        if (!take_word(&lexer))
            return FAIL(err, "%s: a quote is not closed", place);
        if (is_before_bare_color(&lexer, word))
            return FAIL(err, "%s: # starts a comment, so the colour of %s needs quotes", place,
                        word);
        add_word(arena, arguments, word, place);
    }
    return true;
}

/* Leaves a NUL after the text. */
static bool read_text(const char *path, struct bytes *text, struct error *err)
{
    if (!file_read_input(&disk_files, path, text, err))
        return FAIL_IN(err, "cannot read the arguments of @%s", path);
    bool is_text = true;
    if (text->count >= 2 && text_is_utf16(text))
        is_text = text_convert_from_utf16(text);
    bytes_append(text, "", 1);
    if (!is_text || strlen((const char *)text->items) + 1 < text->count)
        return FAIL(err, "%s: a file of arguments must be text", path);
    return true;
}

static bool add_file(struct arena *arena, struct arguments *arguments, const char *path,
                     struct error *err)
{
    if (arguments->files.count == MAX_ARGUMENT_FILES)
        return FAIL(err, "%s: @FILE passes the limit of %d files; does one name itself?", path,
                    MAX_ARGUMENT_FILES);
    ARENA_APPEND(arena, arguments->files, path);
    struct bytes text = {0};
    bool sound = read_text(path, &text, err);
    if (sound) {
        const char *start = (const char *)text.items;
        sound = add_words(arena, arguments, path,
                          start + byte_order_mark_size(start, strlen(start)), err);
    }
    free(text.items);
    return sound;
}

/* A file can be called @map.tmx, and an image that is yet to be written @2x.png. */
static bool names_argument_file(const char *word)
{
    if (word[0] != '@' || !word[1])
        return false;
    return !has_image_extension(word) && !file_exists(&disk_files, word);
}

/* While there is a word at `index` and it is an @FILE, replaces it with that file's words. */
static bool expand_files(struct arena *arena, struct arguments *arguments, size_t index,
                         struct error *err)
{
    while (index < arguments->words.count && names_argument_file(arguments->words.items[index])) {
        struct arguments expanded = {.files = arguments->files};
        for (size_t i = 0; i < arguments->words.count; i++) {
            char *word = arguments->words.items[i];
            if (i != index)
                add_word(arena, &expanded, word, arguments->places.items[i]);
            else if (!add_file(arena, &expanded, word + 1, err))
                return false;
        }
        *arguments = expanded;
    }
    return true;
}

struct parser {
    struct options *options;
    /* The command's own options come first. Those of the other commands follow, so that they can
     * be passed over with their values. Of two with one name, the first counts. */
    const struct option_spec *specs[MAX_OPTIONS];
    const char *names[MAX_OPTIONS];
    size_t own_count, count;
    struct option longs[MAX_OPTIONS];
    char shorts[2 * MAX_OPTIONS];
};

static void add_group(struct parser *parser, const struct option_group *group)
{
    for (size_t i = 0; i < parser->count; i++)
        if (parser->specs[i] == group->specs)
            return;
    for (const struct option_spec *spec = group->specs; spec->name; spec++) {
        parser->names[parser->count] = spec->name;
        parser->specs[parser->count++] = spec;
    }
}

static void list_options(struct parser *parser)
{
    for (size_t k = 0; parser->options->command->groups[k]; k++)
        add_group(parser, parser->options->command->groups[k]);
    parser->own_count = parser->count;
    for (size_t i = 0; commands[i]; i++)
        for (size_t k = 0; commands[i]->groups[k]; k++)
            add_group(parser, commands[i]->groups[k]);
    /* Operands come in order whatever the environment says, and a missing value gives ':'. */
    char *shorts = parser->shorts;
    *shorts++ = '-';
    *shorts++ = ':';
    for (size_t i = 0; i < parser->count; i++) {
        const struct option_spec *spec = parser->specs[i];
        parser->longs[i] =
            (struct option){.name = spec->name,
                            .has_arg = spec->value_name ? required_argument : no_argument,
                            .val = FIRST_LONG_CODE + (int)i};
        if (spec->letter)
            *shorts++ = spec->letter;
        if (spec->letter && spec->value_name)
            *shorts++ = ':';
    }
}

static const struct option_spec *find_spec(const struct parser *parser, int code)
{
    if (code >= FIRST_LONG_CODE)
        return parser->specs[code - FIRST_LONG_CODE];
    for (size_t i = 0; code && i < parser->count; i++)
        if (parser->specs[i]->letter == code)
            return parser->specs[i];
    return NULL;
}

/* On Windows, this turns backslashes into slashes, and trusts the path's network share. */
static const char *typed_path(struct arena *arena, const char *typed)
{
    const char *path = path_from_native(arena, typed);
    system_trust_share_of(path);
    return path;
}

/* On Windows only * and ? are wildcards, since brackets are common in names. */
static const char *quote_brackets(struct arena *arena, const char *pattern)
{
    char *quoted = arena_allocate(arena, 2 * strlen(pattern) + 1, 1);
    for (char *out = quoted; *pattern; pattern++) {
        if (*pattern == '[')
            *out++ = '\\';
        *out++ = *pattern;
    }
    return quoted;
}

/* Where shells leave globs alone, as on Windows, a glob adds its matches, or else itself. */
static void add_operand(struct arena *arena, string_list *operands, const char *typed)
{
    const char *path = typed_path(arena, typed);
    string_list matches = {0};
    if (!SYSTEM_SHELL_EXPANDS_GLOBS && strpbrk(path, "*?"))
        matches = file_expand_glob(arena, quote_brackets(arena, path));
    if (!matches.count)
        ARENA_APPEND(arena, *operands, path);
    for (size_t i = 0; i < matches.count; i++)
        ARENA_APPEND(arena, *operands, matches.items[i]);
}

/* `typed` is the option's name in `word`, without dashes or a value. */
static bool fail_unknown(const struct parser *parser, const char *word, const char *typed,
                         struct error *err)
{
    const struct command *command = parser->options->command;
    bool may_be_anothers = strlen(typed) > 1 && !option_find(command->groups, typed);
    for (size_t i = 0; may_be_anothers && commands[i]; i++)
        if (option_find(commands[i]->groups, typed))
            return FAIL(err, "--%s is an option of 'tmrender %s', not of 'tmrender %s'", typed,
                        commands[i]->name, command->name);
    const char *nearest = name_nearest(typed, parser->names, parser->own_count);
    error_set(err, "unknown option '%.*s'", (int)strcspn(word, "="), word);
    if (nearest)
        error_append(err, "; did you mean '--%s'?", nearest);
    else if (command == commands[0])
        error_append(err, "; see 'tmrender --help'");
    else
        error_append(err, "; see 'tmrender %s --help'", command->name);
    return false;
}

/* Scripts give every command the same options for the picture and the search. So these are worth
 * only a warning where the command has no use for them. */
static const struct option_group *const harmless_groups[] = {PICTURE_GROUPS, &search_options, NULL};

/* `word` is the argument from which getopt_long() has just given `code`. */
static bool take_option(const struct parser *parser, int code, const char *word, bool is_from_file,
                        struct error *err)
{
    struct options *options = parser->options;
    const struct option_spec *spec = find_spec(parser, code == ':' || code == '?' ? optopt : code);
    const char *name = word + strspn(word, "-");
    const char *typed = arena_substring(&options->arena, name, strcspn(name, "="));
    /* Abbreviations are refused, since a new option could later make a script's ambiguous.
     * "-output" is a slip, and not -o with a value. */
    bool is_long = word[1] == '-';
    bool is_abbreviated = is_long && spec && strcmp(typed, spec->name) != 0;
    bool lacks_a_dash =
        !is_long && strlen(typed) > 1 && option_find(options->command->groups, typed);
    if (!spec || is_abbreviated || lacks_a_dash)
        return fail_unknown(parser, word, typed, err);
    bool is_own = option_find(options->command->groups, spec->name);
    if (!is_own && !is_from_file && !option_find(harmless_groups, spec->name))
        return fail_unknown(parser, word, spec->name, err);
    /* C libraries differ in which of these they give for an unwanted value. */
    bool is_malformed = code == ':' || code == '?';
    if (is_malformed && spec->value_name)
        return FAIL(err, "--%s needs a value: %s", spec->name, spec->value_name);
    if (is_malformed)
        return FAIL(err, "--%s takes no value", spec->name);
    if (!is_own) {
        if (!is_from_file)
            ARENA_APPEND(&options->arena, options->unused_names, spec->name);
        return true;
    }
    struct error expected;
    const char *const *paths = NAMES("FILE", "DIR", "MAP", "GLOB", "IMAGE", "IMAGE@X,Y[,Z]");
    bool is_path = spec->value_name && name_find(paths, spec->value_name) >= 0;
    const char *value = is_path ? typed_path(&options->arena, optarg) : optarg;
    if (!spec->apply(options, spec, value, &expected))
        return FAIL(err, "--%s is '%s', but must be %s", spec->name, optarg, expected.message);
    ARENA_APPEND(&options->arena, options->given_names, spec->name);
    if (!spec->is_incidental) {
        ARENA_APPEND(&options->arena, options->shaping_words, spec->name);
        ARENA_APPEND(&options->arena, options->shaping_words, spec->value_name ? value : "");
    }
    return true;
}

static bool check_framing(const struct scene_options *scene, struct error *err)
{
    const struct framing *framing = &scene->framing;
    const char *given[4];
    size_t count = 0;
    if (!rect_is_empty(framing->crop))
        given[count++] = "--crop";
    if (!rect_is_empty(framing->crop_cells))
        given[count++] = "--crop-cells";
    if (framing->crop_object)
        given[count++] = "--crop-object";
    if (framing->viewport.x)
        given[count++] = "--viewport";
    if (count > 1)
        return FAIL(err, "%s and %s each choose what is shown; give only one", given[0], given[1]);
    if (framing->viewport.x && scene->fill_box.x)
        return FAIL(err, "--viewport and --fill each set the size; give only one");
    return !framing->has_center || framing->viewport.x || scene->fill_box.x ||
           FAIL(err, "--center needs --viewport WxH or --fill WxH");
}

/* The first argument takes the place of the program's name, which getopt_long() passes over. */
static void drop_first_argument(struct arguments *arguments)
{
    arguments->words.items++;
    arguments->words.count--;
    arguments->places.items++;
    arguments->places.count--;
}

static bool take_command(struct options *options, struct arguments *arguments, struct error *err)
{
    options->wants_help = arguments->words.count > 1 && !strcmp(arguments->words.items[1], "help");
    if (options->wants_help)
        drop_first_argument(arguments);
    const char *word = arguments->words.count > 1 ? arguments->words.items[1] : "-";
    options->command = command_find(word);
    if (options->command)
        drop_first_argument(arguments);
    else if (options->wants_help && word[0] != '-' && strcmp(word, "help") != 0)
        return FAIL(err, "there is no command '%s'; 'tmrender help' lists them", word);
    else
        options->command = commands[0];
    return true;
}

/* An @FILE is expanded only when its turn comes, so an option's value is never taken for one, nor
 * is a word after "--". */
static bool take_arguments(const struct parser *parser, struct arguments *arguments,
                           struct error *err)
{
    struct options *options = parser->options;
    /* 0 makes getopt_long() start afresh. */
    for (optind = 0;;) {
        size_t index = (size_t)max64(optind, 1);
        if (!expand_files(&options->arena, arguments, index, err))
            return false;
        if (index >= arguments->words.count)
            break;
        char **word = &arguments->words.items[index];
        const char *place = arguments->places.items[index];
        /* Qt's own options take one dash. */
        if (!strcmp(*word, "-platform"))
            *word = arena_string(&options->arena, "--platform");
        int code = getopt_long((int)arguments->words.count, arguments->words.items, parser->shorts,
                               parser->longs, NULL);
        if (code == -1)
            break;
        if (code == OPERAND)
            add_operand(&options->arena, &options->operands, optarg);
        else if (!take_option(parser, code, *word, place != NULL, err))
            return place ? FAIL_IN(err, "%s", place) : false;
    }
    for (size_t i = (size_t)max64(optind, 1); i < arguments->words.count; i++)
        add_operand(&options->arena, &options->operands, arguments->words.items[i]);
    return true;
}

bool options_parse(struct options *options, int argc, char **argv, struct error *err)
{
    struct arguments arguments = {0};
    for (int i = 0; i < argc; i++)
        add_word(&options->arena, &arguments, argv[i], NULL);
    if (!expand_files(&options->arena, &arguments, 1, err))
        return false;
    if (!take_command(options, &arguments, err))
        return false;
    options->files = &disk_files;
    options->frame_duration = DEFAULT_FRAME_DURATION;
    options->encoding.threads = available_processors();
    struct parser parser = {.options = options};
    list_options(&parser);

    if (!take_arguments(&parser, &arguments, err))
        return false;
    options->argument_files = arguments.files;
    options->load.grid.orientation = options->scene.orientation;
    options->load.allow_missing = options->scene.allow_missing;
    options->load.kinds_read = ARENA_NEW(&options->arena, struct input_kinds);
    options->load.warnings = &warning_printer;
    options->scene.warnings = &warning_printer;
    if (options->wants_help || options->wants_all_help || options->wants_version)
        return true;
    if (options->encoding.channels && options->scene.keeps_palette)
        return FAIL(err, "--channels and --keep-palette each say how pixels are stored; give one");
    return check_framing(&options->scene, err);
}
