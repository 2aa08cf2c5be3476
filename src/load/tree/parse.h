/* parse.h: reads an XML or JSON file into a document, telling which it is by its content. */
#pragma once

#include "base/stated_limits.h"
#include "files/file_source.h"
#include "load/tree/document.h"

/* `document` has its path, model and err set. Its arena is to be freed whatever the result. */
bool document_parse(struct document *document, struct byte_source *source);
/* The first character of a regular file, past a byte-order mark and white space. 0 if there is
 * none, -1 if it cannot be read, and '[' for braces that open an array of numbers. */
int file_first_character(const struct file_source *files, const char *path);
/* Whether the regular file at `path` starts as XML, JSON or Tiled's JavaScript export does. */
bool file_looks_like_document(const struct file_source *files, const char *path);

/* The rest is for the parsers. */

/* Room for the deepest groups and for what lies inside them. */
enum { MAX_NODE = MAX_NESTING + 8 };

/* Attributes are searched one by one, so their number has a limit. */
void check_attribute_count(struct document *document, int line, int count);

struct input {
    struct byte_source *source;
    struct bytes buffer; /* read, and not yet taken by the parser */
    bool ended;
    int line; /* of the start of the buffer */
};

/* Adds to the buffer. False, with the document failed, if the file cannot be read. */
bool input_read_more(struct input *input, struct document *document);
/* Converts UTF-16, and drops a byte-order mark from the front of the buffer. */
void input_decode_text(struct input *input, struct document *document);
/* The same, and drops white space too. */
void input_begin_text(struct input *input, struct document *document);
/* If an LFS pointer or a merge conflict is why the document has failed, says that instead. */
void input_blame_git(struct input *input, struct document *document);
/* Takes `count` bytes from the front of the buffer. */
void input_drop(struct input *input, size_t count);
int count_lines(const unsigned char *text, size_t length);

void parse_xml(struct document *document, struct input *input);
void parse_json(struct document *document, struct input *input);
/* Rewrites the tree of a JSON file with the names and nesting of TMX. */
void reshape_json(struct document *document);
