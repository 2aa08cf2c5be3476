#include "load/tree/parse.h"

#include "files/git_marks.h"
#include "files/path.h"
#include "files/text/utf16.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

enum { READ_SIZE = 64 * 1024 };

bool input_read_more(struct input *input, struct document *document)
{
    struct error cause;
    if (!byte_source_read(input->source, READ_SIZE, &input->buffer, &input->ended, &cause))
        document_fail(document, 0, "%s", cause.message);
    return !document->failed;
}

bool input_read_next(struct input *input, struct document *document)
{
    /* Text that fails is kept, since a pipe cannot be read again to look for the cause. */
    if (document->failed || input->ended)
        return false;
    input->buffer.count = 0;
    return input_read_more(input, document);
}

const char *input_text(struct input *input)
{
    LIST_RESERVE(input->buffer, 1);
    input->buffer.items[input->buffer.count] = 0;
    return (const char *)input->buffer.items;
}

int count_lines(const unsigned char *text, size_t length)
{
    /* The count of a block fits in a byte, so the compiler can take a vector of them at once. */
    enum { BLOCK_SIZE = 224 };
    int64_t count = 0;
    size_t done = 0;
    for (; length - done >= BLOCK_SIZE; done += BLOCK_SIZE) {
        uint8_t in_block = 0;
        for (size_t i = 0; i < BLOCK_SIZE; i++)
            in_block = (uint8_t)(in_block + (text[done + i] == '\n'));
        count += in_block;
    }
    for (; done < length; done++)
        count += text[done] == '\n';
    return (int)min64(count, INT32_MAX);
}

void input_drop(struct input *input, size_t count)
{
    input->line =
        (int)min64((int64_t)input->line + count_lines(input->buffer.items, count), INT32_MAX);
    input->buffer.count -= count;
    memmove(input->buffer.items, input->buffer.items + count, input->buffer.count);
}

void input_decode_text(struct input *input, struct document *document)
{
    struct error cause;
    if (text_is_utf16(&input->buffer)) {
        if (!input->ended && !byte_source_read_all(input->source, &input->buffer, &cause))
            document_fail(document, 0, "%s", cause.message);
        else if (!text_convert_from_utf16(&input->buffer))
            document_fail(document, 0, "cannot be read as UTF-16; save it as UTF-8");
        input->ended = true;
    }
    size_t mark_size = byte_order_mark_size(input->buffer.items, input->buffer.count);
    if (mark_size)
        input_drop(input, mark_size);
}

void input_blame_git(struct input *input, struct document *document)
{
    enum { OVERLAP = 16 }; /* more than the mark of a conflict */
    struct error cause;
    bool found = find_git_marks(input->buffer.items, input->buffer.count, &cause);
    /* The parser may be past the mark, so a file is read again as far as it had got. */
    int64_t end = byte_source_offset(input->source);
    unsigned char *block = allocate_unset(READ_SIZE + OVERLAP, 1);
    for (int64_t start = 0; !found && start < end; start += READ_SIZE) {
        ptrdiff_t size = byte_source_read_at(input->source, start, block, READ_SIZE + OVERLAP);
        found = size > 0 && find_git_marks(block, (size_t)size, &cause);
    }
    free(block);
    document->is_placeholder |= found;
    if (found)
        document_fail_instead(document, cause.message);
}

/* Passes over `characters`, and over the zero halves of UTF-16. */
static size_t skip_characters(const struct bytes *text, size_t place, const char *characters)
{
    while (place < text->count && strchr(characters, text->items[place]))
        place++;
    return place;
}

static enum text_start classify_start(const struct bytes *text)
{
    size_t place = skip_characters(text, 0, "\xef\xbb\xbf\xfe\xff \t\r\n");
    if (place == text->count)
        return STARTS_BLANK;
    int first = text->items[place];
    place = skip_characters(text, place, first == '[' ? "[{ \t\r\n\"" : "{ \t\r\n");
    int next = place < text->count ? text->items[place] : 0;
    if (first == '[')
        return isalpha(next) ? STARTS_LIST : STARTS_NUMBERS;
    /* No JSON object starts with a number, so such braces are those of an array in C or Lua. */
    if (first == '{' && (isdigit(next) || next == '-'))
        return STARTS_NUMBERS;
    if (first == '<')
        return STARTS_XML;
    return first == '{' || first == '(' ? STARTS_JSON : STARTS_OTHER;
}

/* Each is known by a member of its JSON, or of its XML root, that no file of Tiled's has. */
static void refuse_other_editors(struct document *document)
{
    static const char ldtk[] =
        "this is a file of LDtk's, not of Tiled's; LDtk can export TMX files";
    static const char ogmo[] = "this is a file of Ogmo Editor's, not of Tiled's";
    static const char *const marks[][2] = {{"__header__", ldtk},     {"jsonVersion", ldtk},
                                           {"layerInstances", ldtk}, {"uniqueIdentifer", ldtk},
                                           {"ogmoVersion", ogmo},    {"OgmoVersion", ogmo}};
    const struct node *root = document->root;
    if (node_has(root, "orientation"))
        return;
    const char *cause = strcasecmp(path_extension(document->path), "oel") ? NULL : ogmo;
    for (size_t i = 0; i < COUNT_OF(marks); i++)
        if (node_has(root, marks[i][0]) || node_child(root, marks[i][0]))
            cause = marks[i][1];
    document->is_foreign = cause;
    if (cause)
        document_fail_instead(document, cause);
}

/* Drops UTF-8's byte order mark and any white space. */
static void skip_blank_start(struct input *input)
{
    const struct bytes *text = &input->buffer;
    size_t size = byte_order_mark_size(text->items, text->count);
    while (size < text->count && isspace(text->items[size]))
        size++;
    input_drop(input, size);
}

static void parse_input(struct document *document, struct input *input)
{
    static const char *const refusals[STARTS_OTHER + 1] = {
        [STARTS_BLANK] = "the file is empty",
        [STARTS_NUMBERS] = "not a Tiled map: it is a list of numbers",
        [STARTS_LIST] = "not a Tiled map: it is a list",
        [STARTS_OTHER] = "not a file of Tiled's: it is neither XML nor JSON",
    };
    enum text_start start = classify_start(&input->buffer);
    document->is_placeholder = start == STARTS_BLANK;
    document->is_json = start == STARTS_JSON;
    if (refusals[start]) {
        document_fail(document, 0, "%s", refusals[start]);
        return;
    }
    if (document->is_json)
        input_decode_text(input, document);
    skip_blank_start(input);
    if (document->is_json)
        parse_json(document, input);
    else
        parse_xml(document, input);
    if (!document->root)
        document_fail(document, 0, "the file has no content");
    else
        refuse_other_editors(document);
    if (document->is_json && !document->failed)
        reshape_json(document);
}

bool document_parse(struct document *document, struct byte_source *source)
{
    struct input input = {.source = source, .line = 1};
    if (input_read_more(&input, document))
        parse_input(document, &input);
    if (document->failed)
        input_blame_git(&input, document);
    free(input.buffer.items);
    return !document->failed;
}

enum text_start source_start(struct byte_source *source)
{
    unsigned char start[4096];
    ptrdiff_t size = byte_source_read_at(source, 0, start, sizeof start);
    return size < 0 ? STARTS_OTHER
                    : classify_start(&(struct bytes){.items = start, .count = (size_t)size});
}

bool file_looks_like_document(const struct file_source *files, const char *path)
{
    struct byte_source *source = file_open(files, path, IGNORE_ERROR);
    enum text_start start = source ? source_start(source) : STARTS_OTHER;
    byte_source_close(source);
    return start == STARTS_XML || start == STARTS_JSON;
}
