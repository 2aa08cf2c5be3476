#include "load/tree/parse.h"

#include "files/path.h"
#include "load/tree/parsers.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

/* Passes over any byte order mark, white space and the zero halves of UTF-16. */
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
    if (document->is_json)
        input_decode_text(input, document);
    input_skip_blank_start(input);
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

int source_first_character(struct byte_source *source)
{
    unsigned char start[4096];
    ptrdiff_t size = byte_source_read_at(source, 0, start, sizeof start);
    return size < 0 ? -1 : first_character(&(struct bytes){.items = start, .count = (size_t)size});
}

int file_first_character(const struct file_source *files, const char *path)
{
    struct error ignored;
    struct byte_source *source = file_open(files, path, &ignored);
    int first = source ? source_first_character(source) : -1;
    byte_source_close(source);
    return first;
}

bool file_looks_like_document(const struct file_source *files, const char *path)
{
    return starts_document(file_first_character(files, path));
}
