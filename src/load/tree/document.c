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

struct attribute *node_set(struct document *document, struct node *node, const char *name,
                           const char *value)
{
    struct attribute *attribute = ARENA_NEW(&document->arena, struct attribute);
    *attribute = (struct attribute){.name = name, .value = value, .next = node->attributes};
    node->attributes = attribute;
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
    for (const struct attribute *a = node->attributes; a; a = a->next)
        if (a->name[0] == name[0] && !strcmp(a->name, name))
            return a->value[0] ? a->value : fallback;
    return fallback;
}

bool node_has(const struct node *node, const char *name)
{
    return node_string(node, name, NULL);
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

double node_real(struct document *document, const struct node *node, const char *name,
                 double fallback)
{
    double value = fallback;
    const char *text = node_string(node, name, NULL);
    if (!text || parse_whole_text(text, &value))
        return value;
    document_fail(
        document, node->line,
        "%s %s is '%s', but must be a number such as 0.5, of at most 12 digits before the point",
        node->name, name, text);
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

const char *describe_unreadable(struct document *document, const struct node *node,
                                const char *name, const char *expected)
{
    return arena_format(document->model, "%s:%d: %s %s is '%.40s', but must be %s", document->path,
                        node->line, node->name, name, node_string(node, name, ""), expected);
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
        *unreadable = describe_unreadable(
            document, node, name, document->is_json ? "true or false, without quotes" : "0 or 1");
    return fallback;
}

bool node_strict_flag(struct document *document, const struct node *node, const char *name)
{
    const char *unreadable = NULL;
    bool flag = node_flag(document, node, name, false, &unreadable);
    if (unreadable && !document->failed) {
        document->failed = true;
        error_set(document->err, "%s", unreadable);
    }
    return flag;
}

uint32_t node_color(struct document *document, const struct node *node, const char *name,
                    uint32_t fallback, const char **unreadable)
{
    const char *text = node_string(node, name, NULL);
    if (text && !color_parse(text, &fallback))
        *unreadable = describe_unreadable(document, node, name, "a colour such as #80c040");
    return fallback;
}

double node_lenient_real(struct document *document, const struct node *node, const char *name,
                         double fallback, const char **unreadable)
{
    double value = fallback;
    const char *text = node_string(node, name, NULL);
    if (!text || parse_whole_text(text, &value))
        return value;
    *unreadable = describe_unreadable(document, node, name, "a number such as 0.5");
    return fallback;
}

int node_choice(struct document *document, const struct node *node, const char *name,
                const char *const *choices, const char **unreadable)
{
    int choice = name_find(choices, node_string(node, name, choices[0]));
    if (choice >= 0)
        return choice;
    *unreadable =
        describe_unreadable(document, node, name, name_alternatives(&document->arena, choices));
    return 0;
}

bool has_old_image_offset(const struct document *document, const struct node *layer)
{
    return !document->is_json && node_is(layer, "imagelayer") && !node_has(layer, "offsetx") &&
           !node_has(layer, "offsety");
}
