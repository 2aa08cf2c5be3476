/* parse.h: reads an XML or JSON file into a document, telling which it is by its content. */
#pragma once

#include "files/file_source.h"
#include "load/tree/document.h"

/* `document` has its path, model and err set. Its arena is to be freed whatever the result. */
bool document_parse(struct document *document, struct byte_source *source);
/* Returns the first character of a regular file, past a byte-order mark and white space: 0 if there
 * is none, -1 if it cannot be read, and '[' for braces that open an array of numbers. */
int file_first_character(const struct file_source *files, const char *path);
/* The same for a file that is open. It does not move on, and gives -1 for a pipe. */
int source_first_character(struct byte_source *source);
/* Whether the regular file at `path` starts as XML, JSON or Tiled's JavaScript export does. */
bool file_looks_like_document(const struct file_source *files, const char *path);
