/* xml.h: what every reader of XML shares. The parser is expat, which opens no file or URL. It knows
 * few encodings, so it is given only UTF-8. */
#pragma once

#include "base/error.h"
#include "base/memory.h"

/* Without this, expat's header hides its limits on entities. */
#define XML_DTD 1
#include <expat.h>

/* The size of the XML declaration that `text` starts with, or 0 if it has none. */
size_t xml_declaration_size(const struct bytes *text);
/* Whether a document that starts so, after any byte order mark, declares an encoding that is not
 * one of Unicode's. */
bool xml_declares_legacy_encoding(const struct bytes *start);
/* Replaces a whole document with its UTF-8, as its first bytes or its declaration call for. On
 * failure `text` holds what came before the fault. */
bool xml_convert_to_utf8(struct bytes *text, struct error *err);

/* The parser passes `context` to its handlers. The caller frees it with XML_ParserFree(). */
XML_Parser xml_parser_new(void *context);
/* Says why the parser has failed, and quotes the text there, but does not give the line. */
void xml_describe_fault(XML_Parser parser, struct error *err);
/* The name without its namespace's prefix. */
const char *xml_local_name(const char *name);
bool xml_is_namespace_declaration(const char *attribute_name);
