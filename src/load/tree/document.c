#include "load/tree/document.h"

#include "base/color.h"
#include "base/names.h"
#include "base/stated_limits.h"

#include <inttypes.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

const char *const document_kinds[] = {"map", "tileset", "template", "world", NULL};
const char *const layer_kinds[] = {"layer", "objectgroup", "imagelayer", "group", NULL};

void document_fail_as(struct document *document, enum error_kind kind, int line, const char *format,
                      ...)
{
    if (document->failed)
        return;
    document->failed = true;
    va_list arguments;
    va_start(arguments, format);
    error_vset(document->err, format, arguments);
    va_end(arguments);
    error_classify(document->err, kind);
    if (line)
        error_prefix(document->err, "%s:%d", document->path, line);
    else
        error_prefix(document->err, "%s", document->path);
}

void document_fail_instead(struct document *document, const char *cause)
{
    document->failed = false;
    document_fail(document, 0, "%s", cause);
}

void fail_in_layer(struct document *document, const struct node *layer, int line,
                   const char *format, ...)
{
    struct error fault;
    va_list arguments;
    va_start(arguments, format);
    error_vset(&fault, format, arguments);
    va_end(arguments);
    /* In JSON the name may come after the data. */
    if (node_has(layer, "name"))
        error_prefix(&fault, "layer '%s'", node_string(layer, "name", ""));
    document_fail(document, line, "%s", fault.message);
}

struct node *node_new(struct document *document, struct node *parent, const char *name, int line)
{
    struct node *node = ARENA_NEW(&document->arena, struct node);
    node->name = name;
    node->line = line;
    if (parent)
        node_append(parent, node);
    return node;
}

void node_append(struct node *parent, struct node *child)
{
    child->parent = parent;
    child->next = NULL;
    if (parent->last_child)
        parent->last_child->next = child;
    else
        parent->first_child = child;
    parent->last_child = child;
}

static uint32_t initial_bit(const char *name)
{
    return 1U << (name[0] & 31);
}

struct attribute *node_set(struct document *document, struct node *node, const char *name,
                           const char *value)
{
    struct attribute *attribute = ARENA_NEW(&document->arena, struct attribute);
    *attribute = (struct attribute){.name = name, .value = value, .next = node->attributes};
    node->attributes = attribute;
    node->initials |= initial_bit(name);
    return attribute;
}

struct node *node_child(const struct node *node, const char *name)
{
    FOR_EACH_CHILD (child, node, name)
        return child;
    return NULL;
}

size_t node_count_children(const struct node *node, const char *name)
{
    size_t count = 0;
    FOR_EACH_CHILD (child, node, name)
        count++;
    return count;
}

const char *node_string(const struct node *node, const char *name, const char *fallback)
{
    /* Most of the attributes that readers ask for are absent. */
    if (!(node->initials & initial_bit(name)))
        return fallback;
    for (const struct attribute *a = node->attributes; a; a = a->next)
        if (a->name[0] == name[0] && !strcmp(a->name, name))
            return a->value[0] ? a->value : fallback;
    return fallback;
}

bool node_has(const struct node *node, const char *name)
{
    return node_string(node, name, NULL);
}

void note_unreadable(struct document *document, const struct node *node, const char *name,
                     const char *expected, const char **unreadable)
{
    const char *fault = arena_format(&document->arena, "%s %s is '%.40s', but must be %s",
                                     node->name, name, node_string(node, name, ""), expected);
    if (unreadable)
        *unreadable = arena_format(document->model, "%s:%d: %s", document->path, node->line, fault);
    else
        document_fail(document, node->line, "%s", fault);
}

const char *parse_real(const char *text, double *value)
{
    /* Whole numbers are by far the most common, and much quicker to read. */
    char *end;
    *value = (double)strtoll(text, &end, 10);
    if (end == text || *end == '.' || *end == 'e' || *end == 'E')
        *value = strtod(text, &end);
    return end != text && fabs(*value) <= MAX_COORDINATE ? end : NULL;
}

static bool parse_whole_text(const char *text, double *value)
{
    const char *rest = parse_real(text, value);
    return rest && !rest[strspn(rest, " \t\r\n")];
}

double read_real_loosely(const struct node *node, const char *name, double fallback)
{
    double value;
    const char *text = node_string(node, name, NULL);
    return text && parse_whole_text(text, &value) ? value : fallback;
}

double node_real(struct document *document, const struct node *node, const char *name,
                 double fallback)
{
    double value = fallback;
    const char *text = node_string(node, name, NULL);
    if (!text || parse_whole_text(text, &value))
        return value;
    note_unreadable(document, node, name,
                    "a number such as 0.5, of at most 12 digits before the point", NULL);
    return fallback;
}

int64_t node_integer_in(struct document *document, const struct node *node, const char *name,
                        int64_t fallback, int64_t low, int64_t high)
{
    double value;
    const char *text = node_string(node, name, NULL);
    if (!text)
        return fallback;
    if (parse_whole_text(text, &value) && value == floor(value) && value >= (double)low &&
        value <= (double)high)
        return (int64_t)value;
    document_fail(document, node->line,
                  "%s %s is '%s', but must be a whole number from %" PRId64 " to %" PRId64,
                  node->name, name, text, low, high);
    return fallback;
}

int64_t node_integer(struct document *document, const struct node *node, const char *name,
                     int64_t fallback)
{
    return node_integer_in(document, node, name, fallback, INT32_MIN, INT32_MAX);
}

int node_strict_choice(struct document *document, const struct node *node, const char *name,
                       const char *const *choices)
{
    const char *text = node_string(node, name, choices[0]);
    int choice = name_find(choices, text);
    if (choice >= 0)
        return choice;
    document_fail(document, node->line, "unknown %s '%s'; expected %s", name, text,
                  name_alternatives(&document->arena, choices));
    return 0;
}

bool node_flag(struct document *document, const struct node *node, const char *name, bool fallback,
               const char **unreadable)
{
    double value;
    const char *text = node_string(node, name, NULL);
    if (!text)
        return fallback;
    if (parse_whole_text(text, &value))
        return value != 0;
    /* Tiled ignores the words, which does no harm where they say what it assumes. */
    if (strcasecmp(text, fallback ? "true" : "false") != 0)
        note_unreadable(document, node, name,
                        document->is_json ? "true or false, without quotes" : "0 or 1", unreadable);
    return fallback;
}

uint32_t node_color(struct document *document, const struct node *node, const char *name,
                    uint32_t fallback, const char **unreadable)
{
    const char *text = node_string(node, name, NULL);
    if (text && !color_parse(text, &fallback))
        note_unreadable(document, node, name, "a colour such as #80c040", unreadable);
    return fallback;
}

double node_lenient_real(struct document *document, const struct node *node, const char *name,
                         double fallback, const char **unreadable)
{
    double value = read_real_loosely(node, name, NAN);
    if (isnan(value) && node_has(node, name))
        note_unreadable(document, node, name, "a number such as 0.5", unreadable);
    return isnan(value) ? fallback : value;
}

int node_choice(struct document *document, const struct node *node, const char *name,
                const char *const *choices, const char **unreadable)
{
    int choice = name_find(choices, node_string(node, name, choices[0]));
    if (choice >= 0)
        return choice;
    note_unreadable(document, node, name, name_alternatives(&document->arena, choices), unreadable);
    return 0;
}

bool has_old_image_offset(const struct document *document, const struct node *layer)
{
    return !document->is_json && node_is(layer, "imagelayer") && !node_has(layer, "offsetx") &&
           !node_has(layer, "offsety");
}

static const struct node *find_property(const struct node *owner, const char *name)
{
    FOR_EACH_CHILD (properties, owner, "properties")
        FOR_EACH_CHILD (property, properties, "property")
            if (!strcmp(node_string(property, "name", ""), name))
                return property;
    /* A project's class has members in place of properties. */
    FOR_EACH_CHILD (member, owner, "members")
        if (!strcmp(node_string(member, "name", ""), name))
            return member;
    return NULL;
}

const char *read_class_name(struct document *document, const struct node *owner,
                            const char *fallback)
{
    /* For tiles and objects, every version of Tiled but 1.9 calls it the type. */
    bool has_type = node_is(owner, "tile") || node_is(owner, "object");
    const char *name =
        node_string(owner, "class", has_type ? node_string(owner, "type", NULL) : NULL);
    return name ? arena_string(document->model, name) : fallback;
}

struct z_level read_level(struct document *document, const struct node *owner,
                          struct z_level fallback)
{
    static const char *const names[] = {"z", "zIndex"};
    for (size_t i = 0; i < COUNT_OF(names); i++) {
        const struct node *property = find_property(owner, names[i]);
        double value = property ? read_real_loosely(property, "value", NAN) : NAN;
        if (value == floor(value) && fabs(value) <= INT32_MAX)
            return (struct z_level){true, (int32_t)value, NULL};
        if (property && node_has(property, "value"))
            note_unreadable(document, property, "value", "a whole number, to be a level",
                            &fallback.unreadable);
    }
    return fallback;
}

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
    {"ellipse", NAMES(NULL)},
    {"capsule", NAMES(NULL)},
    {"point", NAMES(NULL)},
};

void check_letter_case(struct document *document, int line, const char *name,
                       const char *const *names)
{
    for (; *names; names++)
        if (!strcasecmp(name, *names) && strcmp(name, *names) != 0)
            document_fail(document, line, "'%s' must be written '%s'", name, *names);
}

/* Nearly every name passes this quick test. */
static bool is_lower_case(const char *name)
{
    while (*name >= 'a')
        name++;
    return !*name;
}

/* What lies inside an unknown element is another program's, or is a property. */
bool check_names(struct document *document, const struct node *node,
                 const struct warning_sink *warnings)
{
    const struct element *element = elements, *end = elements + COUNT_OF(elements);
    bool may_be_miscased = !document->is_json && node->parent && !is_lower_case(node->name);
    for (; element < end && !node_is(node, element->name); element++)
        if (may_be_miscased)
            check_letter_case(document, node->line, node->name, NAMES(element->name));
    if (element == end)
        return !document->failed;
    for (const struct attribute *a = node->attributes; a; a = a->next) {
        if (is_lower_case(a->name))
            continue;
        for (const char *const *meant = element->attributes; *meant; meant++) {
            if (strcasecmp(a->name, *meant) != 0 || node_has(node, *meant))
                continue;
            if (document->is_json)
                warn(warnings, "%s:%d: '%s' is ignored; Tiled's key is '%s'", document->path,
                     node->line, a->name, *meant);
            else
                check_letter_case(document, node->line, a->name, meant);
            return false;
        }
    }
    for (const struct node *child = node->first_child; child; child = child->next)
        if (!check_names(document, child, warnings))
            return false;
    return true;
}

struct sorted_item {
    const unsigned char *item;
    item_comparator compare;
};

static int compare_sorted_items(const void *left, const void *right)
{
    const struct sorted_item *a = left, *b = right;
    int order = a->compare(a->item, b->item);
    return order ? order : COMPARE(a->item, b->item);
}

void *sort_into_model(struct document *document, const void *items, size_t *count, size_t size,
                      item_comparator compare, bool keeps_only_last)
{
    if (!*count)
        return NULL;
    struct sorted_item *order = arena_allocate(&document->arena, *count, sizeof *order);
    for (size_t i = 0; i < *count; i++)
        order[i] = (struct sorted_item){(const unsigned char *)items + i * size, compare};
    qsort(order, *count, sizeof *order, compare_sorted_items);
    unsigned char *sorted = arena_allocate(document->model, *count, size);
    size_t kept = 0;
    for (size_t i = 0; i < *count; i++)
        if (!keeps_only_last || i + 1 == *count || compare(order[i].item, order[i + 1].item))
            memcpy(sorted + size * kept++, order[i].item, size);
    *count = kept;
    return sorted;
}
