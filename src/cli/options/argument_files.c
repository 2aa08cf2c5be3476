#include "cli/options/argument_files.h"

#include "base/stated_limits.h"
#include "files/file_source.h"
#include "files/text/utf16.h"
#include "load/file_kind.h"
#include "platform/traits.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

static const char blanks[] = " \t\n\v\f\r";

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

struct arguments arguments_of(struct arena *arena, char **words, size_t count)
{
    struct arguments arguments = {0};
    for (size_t i = 0; i < count; i++)
        add_word(arena, &arguments, words[i], NULL);
    return arguments;
}

bool arguments_expand(struct arena *arena, struct arguments *arguments, size_t index,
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
