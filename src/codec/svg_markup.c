#include "codec/svg_markup.h"

#include "base/stated_limits.h"
#include "geometry/geometry.h"

#include <string.h>

/* Drawing programs declare a few short entities, for styles and namespaces. Once the text is large,
 * those may multiply its size only so many times. */
enum { FREE_EXPANDED_SIZE = 10 * 1000 * 1000, MAX_EXPANSION = 10, MAX_ENTITY_SIZE = 64 * 1024 };
/* libxml2 goes through the declared attributes for each element. */
enum { MAX_DECLARED_ATTRIBUTES = 64 };

/* Each handler is given a context of libxml2's, whose reader is the markup's first member. */
static struct svg_markup *markup_of(void *context)
{
    return ((xmlParserCtxt *)context)->_private;
}

static void on_start(void *context, const xmlChar *name, const xmlChar *prefix, const xmlChar *uri,
                     int namespace_count, const xmlChar **namespaces, int attribute_count,
                     int defaulted_count, const xmlChar **attributes)
{
    struct xml_reader *reader = &markup_of(context)->reader;
    if (((xmlParserCtxt *)context)->nameNr >= MAX_SVG_NESTING)
        xml_reader_fail(reader, "nesting passes the limit of %d levels", MAX_SVG_NESTING);
    else if (attribute_count + namespace_count > MAX_ATTRIBUTES)
        xml_reader_fail(reader, "an element passes the limit of %d attributes", MAX_ATTRIBUTES);
    else
        libxml.xmlSAX2StartElementNs(context, name, prefix, uri, namespace_count, namespaces,
                                     attribute_count, defaulted_count, attributes);
}

/* An entity that stands for a file stays undeclared, so it is never opened, and to use it fails. */
static void on_entity_declaration(void *context, const xmlChar *name, int type,
                                  const xmlChar *public_id, const xmlChar *system_id,
                                  xmlChar *content)
{
    if (type != XML_INTERNAL_GENERAL_ENTITY)
        return;
    if (strchr((char *)content, '&') || strlen((char *)content) > MAX_ENTITY_SIZE)
        xml_reader_fail(&markup_of(context)->reader,
                        "the entity '%s' uses another, or passes the limit of %d KiB", name,
                        MAX_ENTITY_SIZE >> 10);
    else
        libxml.xmlSAX2EntityDecl(context, name, type, public_id, system_id, content);
}

static xmlEntity *on_entity_use(void *context, const xmlChar *name)
{
    struct svg_markup *markup = markup_of(context);
    xmlEntity *entity = libxml.xmlSAX2GetEntity(context, name);
    markup->expansion_left -= entity ? entity->length : 0;
    if (markup->expansion_left >= 0)
        return entity;
    xml_reader_fail(&markup->reader, "its entities enlarge it past the limit of %d times",
                    MAX_EXPANSION);
    return NULL;
}

static void on_attribute_declaration(void *context, const xmlChar *element, const xmlChar *name,
                                     int type, int need, const xmlChar *default_value,
                                     xmlEnumeration *choices)
{
    (void)element, (void)name, (void)type, (void)need, (void)default_value;
    struct svg_markup *markup = markup_of(context);
    libxml.xmlFreeEnumeration(choices);
    markup->declared_attribute_count++;
    if (markup->declared_attribute_count > MAX_DECLARED_ATTRIBUTES)
        xml_reader_fail(&markup->reader, "the DTD passes the limit of %d attributes",
                        MAX_DECLARED_ATTRIBUTES);
}

static void prepare_reader(struct xml_reader *reader)
{
    libxml.xmlSAXVersion(&reader->handlers, 2);
    reader->handlers.startElementNs = on_start;
    reader->handlers.entityDecl = on_entity_declaration;
    reader->handlers.getEntity = on_entity_use;
    reader->handlers.attributeDecl = on_attribute_declaration;
    reader->handlers.externalSubset = NULL;
    reader->handlers.comment = NULL;
    reader->handlers.processingInstruction = NULL;
    reader->options = XML_PARSE_NOENT;
    reader->takes_long_values = true;
}

bool svg_markup_parse(struct svg_markup *markup, const unsigned char *text, size_t size,
                      struct error *err)
{
    if (!size)
        return FAIL(err, "it is empty");
    if (size > MAX_SVG_SIZE)
        return FAIL(err, "it passes the limit of %d MiB", MAX_SVG_SIZE >> 20);
    if (!xml_load_library(err))
        return false;
    struct xml_reader *reader = &markup->reader;
    prepare_reader(reader);
    markup->expansion_left = max64(FREE_EXPANDED_SIZE, MAX_EXPANSION * (int64_t)size);
    for (size_t done = 0; done < size && !reader->failed; done += XML_PIECE_SIZE)
        xml_reader_feed(reader, text + done, (size_t)min64((int64_t)(size - done), XML_PIECE_SIZE),
                        size - done <= XML_PIECE_SIZE);
    if (reader->failed) {
        *err = reader->fault;
        return reader->fault_line && FAIL_IN(err, "line %d", reader->fault_line);
    }
    markup->root = libxml.xmlDocGetRootElement(reader->context->myDoc);
    return markup->root || FAIL(err, "it is empty");
}

void svg_markup_free(struct svg_markup *markup)
{
    xml_reader_free(&markup->reader);
}

void svg_markup_write(const struct svg_markup *markup, struct bytes *out)
{
    xmlBuffer *text = libxml.xmlBufferCreate();
    if (!text || libxml.xmlNodeDump(text, markup->root->doc, markup->root, 0, 0) < 0)
        memory_exhausted();
    bytes_append(out, libxml.xmlBufferContent(text), (size_t)libxml.xmlBufferLength(text));
    libxml.xmlBufferFree(text);
}

xmlNode *svg_next_element(xmlNode *element)
{
    xmlNode *node = element;
    do {
        if (node->type == XML_ELEMENT_NODE && node->children) {
            node = node->children;
            continue;
        }
        while (node && !node->next)
            node = node->parent;
        node = node ? node->next : NULL;
    } while (node && node->type != XML_ELEMENT_NODE);
    return node;
}

/* A prefix that was never declared stays part of the name. */
static bool has_local_name(const xmlChar *written, const char *name)
{
    const char *colon = strchr((const char *)written, ':');
    return !strcmp(colon ? colon + 1 : (const char *)written, name);
}

bool svg_element_is(const xmlNode *element, const char *name)
{
    return has_local_name(element->name, name);
}

static xmlAttr *find_attribute(const xmlNode *element, const char *name)
{
    xmlAttr *attribute = element->properties;
    while (attribute && !has_local_name(attribute->name, name))
        attribute = attribute->next;
    return attribute;
}

const char *svg_element_get(const xmlNode *element, const char *name)
{
    const xmlAttr *attribute = find_attribute(element, name);
    return attribute && attribute->children ? (const char *)attribute->children->content : "";
}

void svg_element_remove(xmlNode *element, const char *name)
{
    for (xmlAttr *attribute; (attribute = find_attribute(element, name));)
        libxml.xmlRemoveProp(attribute);
}

void svg_element_set(xmlNode *element, const char *name, const char *value)
{
    libxml.xmlSetProp(element, (const xmlChar *)name, (const xmlChar *)value);
}
