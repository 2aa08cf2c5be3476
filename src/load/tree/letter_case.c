/* Finds names that would shape the picture if they were in lower case. */
#include "load/tree/document.h"

#include <strings.h>

#define NAMES(...) ((const char *const[]){__VA_ARGS__, NULL})
#define LAYER_NAMES                                                                                \
    "visible", "opacity", "tintcolor", "offsetx", "offsety", "parallaxx", "parallaxy", "mode"

/* The elements that lead to a picture, the commonest first, and the attributes that shape it. */
static const struct element {
    const char *name;
    const char *const *attributes;
} elements[] = {
    {"object",
     NAMES("x", "y", "width", "height", "rotation", "opacity", "visible", "gid", "template")},
    {"tile", NAMES("id", "x", "y", "width", "height")},
    {"frame", NAMES("tileid", "duration")},
    {"image", NAMES("source", "trans")},
    {"polygon", NAMES("points")},
    {"polyline", NAMES("points")},
    {"chunk", NAMES("x", "y", "width", "height")},
    {"objectgroup", NAMES(LAYER_NAMES, "color", "draworder")},
    {"layer", NAMES(LAYER_NAMES, "x", "y", "width", "height")},
    {"imagelayer", NAMES(LAYER_NAMES, "x", "y", "repeatx", "repeaty")},
    {"group", NAMES(LAYER_NAMES)},
    {"data", NAMES("encoding", "compression")},
    {"text", NAMES("fontfamily", "pixelsize", "color", "wrap", "bold", "italic", "underline",
                   "strikeout", "kerning", "halign", "valign")},
    {"tileset", NAMES("firstgid", "source", "tilewidth", "tileheight", "margin", "spacing",
                      "objectalignment", "tilerendersize", "fillmode")},
    {"tileoffset", NAMES("x", "y")},
    {"grid", NAMES("orientation", "width", "height")},
    {"map", NAMES("orientation", "renderorder", "width", "height", "tilewidth", "tileheight",
                  "hexsidelength", "staggeraxis", "staggerindex", "skewx", "skewy", "infinite",
                  "backgroundcolor", "parallaxoriginx", "parallaxoriginy")},
    {"animation", NAMES(NULL)},
    {"template", NAMES(NULL)},
};

struct miscased_name {
    int line;
    const char *written, *meant;
};

static const struct element *find_element(const struct node *node)
{
    for (size_t i = 0; i < COUNT_OF(elements); i++)
        if (node_is(node, elements[i].name))
            return &elements[i];
    return NULL;
}

/* Returns NULL unless `written` is one of the element's attributes in another letter case. */
static const char *find_meant_name(const struct element *element, const char *written)
{
    const char *rest = written;
    while (*rest >= 'a')
        rest++;
    if (!*rest)
        return NULL;
    for (const char *const *name = element->attributes; *name; name++)
        if (!strcasecmp(written, *name))
            return *name;
    return NULL;
}

/* What lies inside other elements is another program's, or is a property. */
static bool find_miscased_name(const struct node *node, struct miscased_name *found)
{
    const struct element *element = find_element(node);
    if (!element)
        return false;
    for (const struct attribute *a = node->attributes; a; a = a->next) {
        const char *meant = find_meant_name(element, a->name);
        if (meant && !node_has(node, meant)) {
            *found = (struct miscased_name){node->line, a->name, meant};
            return true;
        }
    }
    for (const struct node *child = node->first_child; child; child = child->next)
        if (find_miscased_name(child, found))
            return true;
    return false;
}

void check_letter_case(struct document *document, int line, const char *name,
                       const char *const *names)
{
    for (; *names; names++)
        if (!strcasecmp(name, *names) && strcmp(name, *names) != 0)
            document_fail(document, line, "'%s' must be written '%s'", name, *names);
}

void check_attribute_case(struct document *document, const struct warning_sink *warnings)
{
    struct miscased_name found;
    if (!find_miscased_name(document->root, &found))
        return;
    if (document->is_json)
        warn(warnings, "%s:%d: '%s' is ignored; Tiled's key is '%s'", document->path, found.line,
             found.written, found.meant);
    else
        check_letter_case(document, found.line, found.written, NAMES(found.meant));
}
