/* input.h: buffered reading for the parsers of text. Faults go to the document. */
#pragma once

#include "files/byte_source.h"
#include "load/tree/document.h"

struct input {
    struct byte_source *source;
    struct bytes buffer; /* It holds what was read, and the parser has not yet taken. */
    bool ended;
    int line; /* The buffer starts on this line. */
};

/* Adds to the buffer. Returns false, with the document failed, if the file cannot be read. */
bool input_read_more(struct input *input, struct document *document);
/* Converts UTF-16, and drops a byte-order mark from the front of the buffer. */
void input_decode_text(struct input *input, struct document *document);
/* Drops UTF-8's byte order mark and any white space from the front of the buffer. */
void input_skip_blank_start(struct input *input);
/* If an LFS pointer or a merge conflict is why the document has failed, says that instead. */
void input_blame_git(struct input *input, struct document *document);
/* Takes `count` bytes from the front of the buffer. */
void input_drop(struct input *input, size_t count);
/* Counts the line feeds. */
int count_lines(const unsigned char *text, size_t length);
