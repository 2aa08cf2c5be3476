#include "load/tree/input.h"

#include "files/git_marks.h"
#include "files/text/utf16.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

enum { READ_SIZE = 64 * 1024 };

bool input_read_more(struct input *input, struct document *document)
{
    struct error cause;
    if (!byte_source_read(input->source, READ_SIZE, &input->buffer, &input->ended, &cause))
        document_fail(document, 0, "%s", cause.message);
    return !document->failed;
}

static bool read_rest(struct input *input, struct document *document)
{
    struct error cause;
    if (!input->ended && !byte_source_read_all(input->source, &input->buffer, &cause))
        document_fail(document, 0, "%s", cause.message);
    input->ended = true;
    return !document->failed;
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
    if (text_is_utf16(&input->buffer) && read_rest(input, document) &&
        !text_convert_from_utf16(&input->buffer))
        document_fail(document, 0, "cannot be read as UTF-16; save it as UTF-8");
    size_t mark_size = byte_order_mark_size(input->buffer.items, input->buffer.count);
    if (mark_size)
        input_drop(input, mark_size);
}

void input_skip_blank_start(struct input *input)
{
    const struct bytes *text = &input->buffer;
    size_t size = byte_order_mark_size(text->items, text->count);
    while (size < text->count && isspace(text->items[size]))
        size++;
    input_drop(input, size);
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
