#include "base/names.h"
#include "cli/command.h"
#include "cli/messages.h"
#include "files/file_source.h"
#include "files/path.h"
#include "platform/processors.h"

#include <getopt.h>
#include <string.h>

enum { MAX_OPTIONS = 128, OPERAND = 1, FIRST_LONG_CODE = 256, DEFAULT_FRAME_DURATION = 100 };

struct parser {
    struct options *options;
    const struct option_spec *specs[MAX_OPTIONS];
    const char *names[MAX_OPTIONS];
    int count;
    struct option longs[MAX_OPTIONS];
    char shorts[2 * MAX_OPTIONS];
};

static void list_options(struct parser *parser)
{
    /* Operands come in order whatever the environment says, and a missing value gives ':'. */
    char *shorts = parser->shorts;
    *shorts++ = '-';
    *shorts++ = ':';
    const struct option_group *groups[MAX_GROUPS];
    for (size_t i = 0, count = command_groups(parser->options->command, groups); i < count; i++) {
        for (const struct option_spec *spec = groups[i]->specs; spec->name; spec++) {
            int place = parser->count++;
            parser->specs[place] = spec;
            parser->names[place] = spec->name;
            parser->longs[place] =
                (struct option){spec->name, spec->value_name ? required_argument : no_argument,
                                NULL, FIRST_LONG_CODE + place};
            if (spec->letter)
                *shorts++ = spec->letter;
            if (spec->letter && spec->value_name)
                *shorts++ = ':';
        }
    }
}

static const struct option_spec *find_spec(const struct parser *parser, int code)
{
    if (code >= FIRST_LONG_CODE)
        return parser->specs[code - FIRST_LONG_CODE];
    for (int i = 0; code && i < parser->count; i++)
        if (parser->specs[i]->letter == code)
            return parser->specs[i];
    return NULL;
}

/* `typed` is the name in `word`. */
static bool fail_unknown(const struct parser *parser, const char *word, const char *typed,
                         struct error *err)
{
    const struct command *command = parser->options->command;
    for (size_t i = 0; commands[i] && !command_find_option(command, typed); i++)
        if (command_find_option(commands[i], typed))
            return FAIL(err, "--%s is an option of 'tmrender %s', not of 'tmrender %s'", typed,
                        commands[i]->name, command->name);
    const char *nearest = name_nearest(typed, parser->names, (size_t)parser->count);
    error_set(err, "unknown option '%.*s'", (int)strcspn(word, "="), word);
    if (nearest)
        error_append(err, "; did you mean '--%s'?", nearest);
    else if (command == commands[0])
        error_append(err, "; see 'tmrender --help'");
    else
        error_append(err, "; see 'tmrender %s --help'", command->name);
    return false;
}

/* `word` is the argument from which getopt_long() has just given `code`. */
static bool take_option(const struct parser *parser, int code, const char *word, struct error *err)
{
    struct options *options = parser->options;
    const struct option_spec *spec = find_spec(parser, code == ':' || code == '?' ? optopt : code);
    const char *name = word + strspn(word, "-");
    const char *typed = arena_substring(&options->arena, name, strcspn(name, "="));
    /* Abbreviations are refused, since a new option could later make a script's ambiguous.
     * "-output" is a slip, and not -o with a value. */
    if (!spec || (word[1] == '-' ? strcmp(typed, spec->name) != 0
                                 : command_find_option(options->command, typed) != NULL))
        return fail_unknown(parser, word, typed, err);
    if (code == ':')
        return FAIL(err, "--%s needs a value: %s", spec->name, spec->value_name);
    if (code == '?')
        return FAIL(err, "--%s takes no value", spec->name);
    struct error expected;
    return spec->apply(options, spec, optarg, &expected) ||
           FAIL(err, "--%s is '%s', but must be %s", spec->name, optarg, expected.message);
}

/* NULL if `word` names none. */
static const struct command *find_command(const char *word)
{
    size_t i = 0;
    while (commands[i] && strcmp(commands[i]->name, word) != 0)
        i++;
    return commands[i];
}

static bool check_framing(const struct framing *framing, struct error *err)
{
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
    return !framing->has_center || framing->viewport.x ||
           FAIL(err, "--center needs --viewport WxH");
}

bool options_parse(struct options *options, int argc, char **argv, struct error *err)
{
    options->command = argc > 1 ? find_command(argv[1]) : NULL;
    if (options->command) {
        argc--;
        argv++;
    } else {
        options->command = commands[0];
    }
    options->files = &disk_files;
    options->frame_duration = DEFAULT_FRAME_DURATION;
    options->encoding.threads = available_processors();
    struct parser parser = {.options = options};
    list_options(&parser);

    /* 0 makes getopt_long() start afresh. */
    for (optind = 0; max64(optind, 1) < argc;) {
        char **word = &argv[max64(optind, 1)];
        /* Qt's own options take one dash. */
        if (!strcmp(*word, "-platform"))
            *word = arena_string(&options->arena, "--platform");
        int code = getopt_long(argc, argv, parser.shorts, parser.longs, NULL);
        if (code == -1)
            break;
        if (code == OPERAND)
            ARENA_APPEND(&options->arena, options->operands, optarg);
        else if (!take_option(&parser, code, *word, err))
            return false;
    }
    for (int64_t i = max64(optind, 1); i < argc; i++)
        ARENA_APPEND(&options->arena, options->operands, argv[i]);
    options->load.grid.orientation = options->scene.orientation;
    options->load.allow_missing = options->scene.allow_missing;
    options->load.warnings = options->scene.warnings = &warning_printer;
    if (options->wants_help || options->wants_version)
        return true;
    return check_framing(&options->scene.framing, err);
}

void options_free(struct options *options)
{
    arena_free(&options->arena);
}

bool options_encoding_for(const struct options *options, const char *path,
                          struct encode_options *encoding, struct error *err)
{
    const char *extension = path_extension(path);
    *encoding = options->encoding;
    return options->format_extension || image_format_find(extension, &encoding->format) ||
           !image_format_is_foreign(extension) ||
           FAIL(err, "%s: .%s images cannot be written; use png, jpg, bmp, tga, webp or gif", path,
                extension);
}

struct session *options_new_session(const struct options *options, struct shared_cache *cache)
{
    struct session *session = session_new(options->files, &options->load, &options->scene, cache,
                                          options->encoding.threads);
    for (size_t i = 0; i < options->named_files.count; i++)
        loader_remember(session->loader, options->named_files.items[i]);
    return session;
}

void overwrite_rule_add_session(struct overwrite_rule *overwrite_rule,
                                const struct session *session, const char *user)
{
    size_t count;
    const char *const *paths = loader_known_files(session->loader, &count);
    for (size_t i = 0; i < count; i++)
        overwrite_rule_add_file(overwrite_rule, paths[i], user);
}

void options_audit_selectors(const struct options *options, const struct world *const *worlds,
                             size_t count)
{
    struct arena scratch = {0};
    struct selector_audit *audit = selector_audit_new(&scratch, &options->scene.selection);
    for (size_t i = 0; i < count; i++)
        selector_audit_add(audit, worlds[i]);
    selector_audit_report(audit, &warning_printer);
    arena_free(&scratch);
}

bool options_shard_takes(const struct options *options, uint64_t key)
{
    struct shard shard = options->shard;
    return !shard.count || hash_mix(0, key) % (uint64_t)shard.count == (uint64_t)shard.number - 1;
}
