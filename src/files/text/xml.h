/* xml.h: what every reader of XML shares. The parser is libxml2's push parser, which finds out a
 * file's encoding itself, and is never allowed to open a file or URL. */
#pragma once

#include "base/error.h"
#include "base/memory.h"
#include "platform/shared_library.h"

#include <libxml/SAX2.h>
#include <libxml/parser.h>

#define XML_FUNCTIONS(X)                                                                           \
    X(xmlBufferContent)                                                                            \
    X(xmlBufferCreate)                                                                             \
    X(xmlBufferFree)                                                                               \
    X(xmlBufferLength)                                                                             \
    X(xmlCreatePushParserCtxt)                                                                     \
    X(xmlCtxtUseOptions)                                                                           \
    X(xmlDocGetRootElement)                                                                        \
    X(xmlFreeDoc)                                                                                  \
    X(xmlFreeEnumeration)                                                                          \
    X(xmlFreeParserCtxt)                                                                           \
    X(xmlInitParser)                                                                               \
    X(xmlNodeDump)                                                                                 \
    X(xmlParseChunk)                                                                               \
    X(xmlRemoveProp)                                                                               \
    X(xmlSAX2EntityDecl)                                                                           \
    X(xmlSAX2GetEntity)                                                                            \
    X(xmlSAX2StartElementNs)                                                                       \
    X(xmlSAXVersion)                                                                               \
    X(xmlSetGenericErrorFunc)                                                                      \
    X(xmlSetProp)                                                                                  \
    X(xmlSetStructuredErrorFunc)                                                                   \
    X(xmlStopParser)

/* These may be called once xml_load_library() has succeeded. */
extern struct libxml {
    XML_FUNCTIONS(LIBRARY_POINTER)
} libxml;

/* libxml2 is loaded on first use, because Debian's build brings ICU and the C++ library with it. */
bool xml_load_library(struct error *err);

/* The most that one call of xml_reader_feed() may take. */
enum { XML_PIECE_SIZE = 64 * 1024 };

/* It starts zeroed but for the first five members, and stays at one address. */
struct xml_reader {
    xmlSAXHandler handlers;
    void *user_data;        /* If it is NULL, handlers get the libxml2 context in its place. */
    int options;            /* They are added to those that every reader has. */
    int skipped_lines;      /* They come before the first piece. */
    bool takes_long_values; /* An attribute may pass the limit on a tag. */

    xmlParserCtxt *context; /* The first feed makes it. Its `_private` is this reader. */
    bool failed;
    struct error fault; /* It describes the first failure, without the line. */
    int fault_line;     /* It is 0 if the line is not known. */

    bool is_mislabelled; /* The file says that it is UTF-16, and is not. */
    struct unfinished_tag {
        size_t offset, scanned_size;
        xmlChar open_quote;
        int attribute_count;
    } unfinished;
};

/* Parses the next piece, and returns false once the reader has failed. The library must be loaded,
 * and the first piece must hold all of any XML declaration. */
bool xml_reader_feed(struct xml_reader *reader, const void *piece, size_t size, bool is_last);
/* How many bytes libxml2 holds back until their tag, comment or text goes on. */
size_t xml_reader_held_size(const struct xml_reader *reader);
/* Fails the reader at its current line, unless it has failed already. A handler that calls this
 * must not use its arguments afterwards, since they may be freed. */
void xml_reader_fail(struct xml_reader *reader, const char *format, ...) PRINTF_LIKE(2);
/* Also frees the names that handlers were given, and any tree. It suits arena_defer(). */
void xml_reader_free(void *reader);

/* SAX2 passes each attribute as this many pointers. The value has no NUL after it. */
enum { XML_NAME_FIELD = 0, XML_VALUE_FIELD = 3, XML_VALUE_END_FIELD = 4, XML_FIELD_COUNT = 5 };

/* Copies the value of the attribute whose pointers start at `fields`. */
char *xml_attribute_value(struct arena *arena, const xmlChar **fields);
