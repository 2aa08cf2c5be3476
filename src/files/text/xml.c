#include "files/text/xml.h"

#include "base/stated_limits.h"
#include "files/library.h"
#include "platform/threads.h"

#include <string.h>

#if LIBXML_VERSION >= 21400
#define LIBXML_SONAME "libxml2.so.16"
#else
#define LIBXML_SONAME "libxml2.so.2"
#endif

#if LIBXML_VERSION >= 21200
typedef const xmlError *reported_error;
#else
typedef xmlError *reported_error;
#endif

#define SYMBOL(name) LIBRARY_SYMBOL(libxml, name)

struct libxml libxml = {XML_FUNCTIONS(LIBRARY_POINTER_VALUE)};

static bool is_loaded;
static struct error load_failure;

static void load_once(void)
{
    static const struct library_symbol symbols[] = {XML_FUNCTIONS(SYMBOL){NULL, NULL}};
    is_loaded = !LOADS_LIBRARIES || library_load(LIBXML_SONAME, "libxml2", symbols, &load_failure);
    if (is_loaded)
        libxml.xmlInitParser();
}

bool xml_load_library(struct error *err)
{
    static struct once once = ONCE_INITIALIZER;
    run_once(&once, load_once);
    return is_loaded || FAIL(err, "to read XML, %s", load_failure.message);
}

void xml_reader_fail(struct xml_reader *reader, const char *format, ...)
{
    if (reader->failed)
        return;
    reader->failed = true;
    reader->fault_line = reader->context->input->line;
    va_list arguments;
    va_start(arguments, format);
    error_vset(&reader->fault, format, arguments);
    va_end(arguments);
    libxml.xmlStopParser(reader->context);
}

/* Prefixes are ignored, so it does not matter whether they are declared. */
static void on_error(void *data, reported_error error)
{
    struct xml_reader *reader = data;
    if (error->code == XML_ERR_NO_MEMORY)
        memory_exhausted();
    if (reader->failed || error->level < XML_ERR_ERROR || error->domain == XML_FROM_NAMESPACE)
        return;
    const char *message = error->message ? error->message : "";
    /* libxml2 calls a document empty if no tag follows its declaration. */
    if (error->code == XML_ERR_DOCUMENT_EMPTY)
        message =
            "expected '<'; if its encoding is unusual or not the declared one, save it as UTF-8";
    reader->failed = true;
    reader->fault_line = error->line;
    reader->is_mislabelled = error->code == XML_ERR_INVALID_ENCODING;
    error_set(&reader->fault, "malformed XML: %.*s", (int)strcspn(message, "\n"), message);
}

static void drop_message(void *data, const char *format, ...)
{
    (void)data, (void)format;
}

/* Without XML_PARSE_HUGE, a value may have only 10 MB. It also lifts the limits on depth and on
 * entities, so each reader keeps its own. */
static void make_context(struct xml_reader *reader, int options)
{
    reader->handlers.initialized = XML_SAX2_MAGIC;
    reader->context =
        libxml.xmlCreatePushParserCtxt(&reader->handlers, reader->user_data, NULL, 0, NULL);
    if (!reader->context)
        memory_exhausted();
    reader->context->_private = reader;
    reader->context->input->line += reader->skipped_lines;
    libxml.xmlCtxtUseOptions(reader->context, options | XML_PARSE_NONET | XML_PARSE_HUGE);
}

void xml_reader_free(void *reader)
{
    xmlParserCtxt *context = ((struct xml_reader *)reader)->context;
    if (!context)
        return;
    libxml.xmlFreeDoc(context->myDoc);
    libxml.xmlFreeParserCtxt(context);
}

/* libxml2 prints its errors unless the thread has handlers. librsvg must not inherit ours. */
static void parse_piece(struct xml_reader *reader, const void *piece, size_t size, bool is_last)
{
    libxml.xmlSetStructuredErrorFunc(reader, on_error);
    libxml.xmlSetGenericErrorFunc(NULL, drop_message);
    if (libxml.xmlParseChunk(reader->context, piece, (int)size, is_last) != 0 &&
        reader->context->disableSAX)
        xml_reader_fail(reader, "malformed XML");
    libxml.xmlSetStructuredErrorFunc(NULL, NULL);
}

size_t xml_reader_held_size(const struct xml_reader *reader)
{
    return (size_t)(reader->context->input->end - reader->context->input->cur);
}

/* libxml2 compares each attribute of a tag with all the others before it reports any. So they are
 * counted here, while it waits for the end of the tag. */
static void count_unfinished_attributes(struct xml_reader *reader)
{
    const xmlParserInput *input = reader->context->input;
    struct unfinished_tag *tag = &reader->unfinished;
    size_t offset = input->consumed + (size_t)(input->cur - input->base);
    if (offset != tag->offset)
        *tag = (struct unfinished_tag){.offset = offset};
    for (size_t size = xml_reader_held_size(reader); tag->scanned_size < size;) {
        xmlChar c = input->cur[tag->scanned_size++];
        if (tag->open_quote && c == tag->open_quote) {
            tag->open_quote = 0;
        } else if (!tag->open_quote && (c == '"' || c == '\'')) {
            tag->open_quote = c;
            tag->attribute_count++;
        }
    }
    if (tag->attribute_count > MAX_ATTRIBUTES)
        xml_reader_fail(reader, "an element passes the limit of %d attributes", MAX_ATTRIBUTES);
}

static void check_held_text(struct xml_reader *reader, const void *piece, size_t piece_size)
{
    size_t size = xml_reader_held_size(reader);
    const xmlChar *held = reader->context->input->cur;
    bool is_markup = size > 1 && held[0] == '<';
    bool may_be_long = !is_markup || reader->takes_long_values;
    /* Each piece with a '>' makes libxml2 search all that it holds again. */
    if (size > MAX_TAG && (!may_be_long || memchr(piece, '>', piece_size)))
        xml_reader_fail(reader, "a tag or comment passes the limit of %d MiB", MAX_TAG >> 20);
    else if (is_markup && held[1] != '!' && held[1] != '?')
        count_unfinished_attributes(reader);
}

bool xml_reader_feed(struct xml_reader *reader, const void *piece, size_t size, bool is_last)
{
    bool is_first = !reader->context;
    if (is_first)
        make_context(reader, reader->options);
    parse_piece(reader, piece, size, is_last);
    /* Programs on .NET often label UTF-8 as UTF-16. Later versions of libxml2 only warn of it. */
    if (is_first && reader->is_mislabelled) {
        xml_reader_free(reader);
        reader->failed = false;
        make_context(reader, reader->options | XML_PARSE_IGNORE_ENC);
        parse_piece(reader, piece, size, is_last);
    }
    if (!reader->failed && !is_last)
        check_held_text(reader, piece, size);
    return !reader->failed;
}

/* Unless it is told to expand entities, libxml2 passes an ampersand as "&#38;". */
char *xml_attribute_value(struct arena *arena, const xmlChar **fields)
{
    static const char rest_of_ampersand[] = "#38;";
    const xmlChar *next = fields[XML_VALUE_FIELD], *end = fields[XML_VALUE_END_FIELD];
    char *value = arena_allocate(arena, (size_t)(end - next) + 1, 1);
    for (char *out = value; next < end; next++) {
        *out++ = (char)*next;
        if (*next == '&' && !strncmp((const char *)next + 1, rest_of_ampersand, 4))
            next += strlen(rest_of_ampersand);
    }
    return value;
}
