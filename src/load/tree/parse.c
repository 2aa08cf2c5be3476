#include "load/tree/parse.h"

#include "files/file_source.h"
#include "files/git_marks.h"
#include "files/path.h"
#include "files/utf16.h"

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

void check_attribute_count(struct document *document, int line, int count)
{
    if (count > MAX_ATTRIBUTES)
        document_fail(document, line, "an element passes the limit of %d attributes",
                      MAX_ATTRIBUTES);
}

int count_lines(const unsigned char *text, size_t length)
{
    size_t count = 0;
    for (size_t i = 0; i < length; i++)
        count += text[i] == '\n';
    return (int)min64((int64_t)count, INT32_MAX);
}

void input_drop(struct input *input, size_t count)
{
    input->line =
        (int)min64((int64_t)input->line + count_lines(input->buffer.items, count), INT32_MAX);
    input->buffer.count -= count;
    memmove(input->buffer.items, input->buffer.items + count, input->buffer.count);
}

/* Where the first character is, past any byte-order mark, white space and zero halves of UTF-16. */
static size_t find_first_character(const struct bytes *start)
{
    static const char skipped[] = "\xef\xbb\xbf\xfe\xff \t\r\n";
    size_t i = 0;
    while (i < start->count && memchr(skipped, start->items[i], sizeof skipped))
        i++;
    return i;
}

static int first_character(const struct bytes *start)
{
    static const char before_number[] = "{ \t\r\n";
    size_t place = find_first_character(start), next = place;
    if (place == start->count)
        return 0;
    while (next < start->count && memchr(before_number, start->items[next], sizeof before_number))
        next++;
    /* No JSON object starts with a number, so such braces are those of an array in C or Lua. */
    bool is_array = next > place && next < start->count &&
                    (isdigit(start->items[next]) || start->items[next] == '-');
    return is_array ? '[' : start->items[place];
}

static bool starts_document(int character)
{
    return character == '<' || character == '{' || character == '(';
}

/* libxml2 reads UTF-16 by itself, but yajl takes only UTF-8. */
static void convert_from_utf16(struct document *document, struct input *input)
{
    while (!input->ended)
        if (!input_read_more(input, document))
            return;
    if (!text_convert_from_utf16(&input->buffer))
        document_fail(document, 0, "cannot be read as UTF-16; save it as UTF-8");
}

void input_decode_text(struct input *input, struct document *document)
{
    static const char byte_order_mark[] = "\xef\xbb\xbf";
    const size_t mark_size = strlen(byte_order_mark);
    if (text_is_utf16(&input->buffer))
        convert_from_utf16(document, input);
    if (input->buffer.count >= mark_size &&
        !memcmp(input->buffer.items, byte_order_mark, mark_size))
        input_drop(input, mark_size);
}

void input_begin_text(struct input *input, struct document *document)
{
    input_decode_text(input, document);
    input_drop(input, find_first_character(&input->buffer));
}

/* Replaces a failure that is only the symptom of `cause`. */
static void fail_instead(struct document *document, const char *cause)
{
    document->failed = false;
    document_fail(document, 0, "%s", cause);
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
        fail_instead(document, cause);
}

void input_blame_git(struct input *input, struct document *document)
{
    enum { OVERLAP = 16 }; /* more than the mark of a conflict */
    struct error cause;
    bool found = find_git_marks(input->buffer.items, input->buffer.count, &cause);
    /* The parser may be past the mark, so a file is read again as far as it had got. */
    int64_t end = byte_source_offset(input->source);
    unsigned char *piece = allocate_unset(READ_SIZE + OVERLAP, 1);
    for (int64_t start = 0; !found && start < end; start += READ_SIZE) {
        ptrdiff_t size = byte_source_read_at(input->source, start, piece, READ_SIZE + OVERLAP);
        found = size > 0 && find_git_marks(piece, (size_t)size, &cause);
    }
    free(piece);
    document->is_placeholder |= found;
    if (found)
        fail_instead(document, cause.message);
}

static void parse_input(struct document *document, struct input *input)
{
    int first = first_character(&input->buffer);
    if (!starts_document(first)) {
        document->is_placeholder = !first;
        document_fail(document, 0,
                      first ? "not a file of Tiled's: it is neither XML nor JSON"
                            : "the file is empty");
        return;
    }
    document->is_json = first != '<';
    if (document->is_json || !text_is_utf16(&input->buffer))
        input_begin_text(input, document);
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

int file_first_character(const struct file_source *files, const char *path)
{
    unsigned char start[4096];
    ptrdiff_t size = file_read_start(files, path, start, sizeof start);
    return size < 0 ? -1 : first_character(&(struct bytes){.items = start, .count = (size_t)size});
}

bool file_looks_like_document(const struct file_source *files, const char *path)
{
    return starts_document(file_first_character(files, path));
}
