/* parse.h: reads an XML or JSON file into a document, telling which it is by its content. */
#pragma once

#include "base/stated_limits.h"
#include "files/file_source.h"
#include "load/tree/document.h"

/* `document` has its path, model and err set. Its arena is to be freed whatever the result. */
bool document_parse(struct document *document, struct byte_source *source);

enum text_start {
    STARTS_BLANK,
    STARTS_XML,
    STARTS_JSON,    /* an object, or a script round one */
    STARTS_NUMBERS, /* an array of them */
    STARTS_LIST,    /* an array of other things */
    STARTS_OTHER,
};

/* What an open file starts as. It does not move on, so a pipe gives STARTS_OTHER. */
enum text_start source_start(struct byte_source *source);
/* Whether the regular file at `path` starts as XML, JSON or Tiled's JavaScript export does. */
bool file_looks_like_document(const struct file_source *files, const char *path);

/* What follows is for the parsers of text, whose faults go to the document. */

struct input {
    struct byte_source *source;
    struct bytes buffer; /* It holds what was read, and the parser has not yet taken. */
    bool ended;
    int line; /* The buffer starts on this line. */
};

/* Adds to the buffer. Returns false, with the document failed, if the file cannot be read. */
bool input_read_more(struct input *input, struct document *document);
/* Replaces what the buffer holds. Returns false at the end, or once the document has failed. */
bool input_read_next(struct input *input, struct document *document);
/* Returns what the buffer holds, with a NUL after it. */
const char *input_text(struct input *input);
/* Converts UTF-16, and drops a byte-order mark from the front of the buffer. */
void input_decode_text(struct input *input, struct document *document);
/* If an LFS pointer or a merge conflict is why the document has failed, says that instead. */
void input_blame_git(struct input *input, struct document *document);
/* Takes `count` bytes from the front of the buffer. */
void input_drop(struct input *input, size_t count);
/* Counts the line feeds. */
int count_lines(const unsigned char *text, size_t length);

/* Room for the deepest groups and for what lies inside them. */
enum { MAX_NODE_DEPTH = MAX_NESTING + 8 };

void parse_xml(struct document *document, struct input *input);
void parse_json(struct document *document, struct input *input);
/* Rewrites the tree of a JSON file with the names and nesting of TMX. */
void reshape_json(struct document *document);
