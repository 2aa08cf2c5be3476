/* Reads objects and their templates. */
#include "base/color.h"
#include "base/names.h"
#include "base/stated_limits.h"
#include "load/loader_private.h"

#include <stdlib.h>
#include <string.h>

enum { DEFAULT_PIXEL_SIZE = 16 };

/* Each list is in the order of its enum. */
static const char *const horizontal_alignments[] = {"left", "center", "right", "justify", NULL};
static const char *const vertical_alignments[] = {"top", "center", "bottom", NULL};

static const struct object plain_object = {.name = "", .visible = true, .opacity = 1};

static const struct text *read_text(struct document *document, const struct node *node)
{
    const char *unreadable = NULL;
    struct text text = {
        .content = arena_string(document->model, node->text ? node->text : ""),
        .family = arena_string(document->model, node_string(node, "fontfamily", "")),
        .pixel_size = node_integer_in(document, node, "pixelsize", 0, INT32_MIN, MAX_FONT_SIZE),
        .color = node_color(document, node, "color", COLOR_OPAQUE, &unreadable),
        .wrap = node_flag(document, node, "wrap", false, &unreadable),
        .bold = node_flag(document, node, "bold", false, &unreadable),
        .italic = node_flag(document, node, "italic", false, &unreadable),
        .underline = node_flag(document, node, "underline", false, &unreadable),
        .strikeout = node_flag(document, node, "strikeout", false, &unreadable),
        .kerning = node_flag(document, node, "kerning", true, &unreadable),
        .horizontal = (enum text_alignment)node_choice(document, node, "halign",
                                                       horizontal_alignments, &unreadable),
        .vertical = (enum text_alignment)node_choice(document, node, "valign", vertical_alignments,
                                                     &unreadable),
    };
    text.unreadable = unreadable;
    if (text.pixel_size <= 0)
        text.pixel_size = DEFAULT_PIXEL_SIZE;
    return arena_copy(document->model, &text, 1, sizeof text);
}

static void read_points(struct document *document, const struct node *node, struct object *object)
{
    LIST(struct point) points = {0};
    for (const char *rest = node_string(node, "points", "");;) {
        const char *start = rest + strspn(rest, " \t\r\n");
        if (!*start)
            break;
        struct point point;
        rest = parse_real(start, &point.x);
        rest = rest && *rest == ',' ? parse_real(rest + 1, &point.y) : NULL;
        if (!rest) {
            document_fail(document, node->line,
                          "%s points must be pairs such as 1.5,2 but have '%.20s'", node->name,
                          start);
            break;
        }
        LIST_APPEND(points, point);
    }
    object->points = arena_copy(document->model, points.items, points.count, sizeof *points.items);
    object->point_count = points.count;
    free(points.items);
}

static uint32_t read_gid(struct document *document, const struct node *node)
{
    double value;
    bool is_number = parse_real(node_string(node, "gid", ""), &value);
    bool is_signed = is_number && value < 0 && is_gid((int64_t)value);
    return (uint32_t)node_integer_in(document, node, "gid", 0, is_signed ? INT32_MIN : 0,
                                     UINT32_MAX);
}

/* `numbers` is one number or a list of them. */
static bool has_nan(const char *numbers)
{
    const char *word = numbers + strspn(numbers, "0123456789.,+-e ");
    return *word == 'n' && !strncmp(word, "nan", 3) && strchr(", ", word[3]);
}

bool object_has_nan(const struct node *node)
{
    static const char *const geometry[] = {"x", "y", "width", "height", "rotation", "points", NULL};
    for (const struct attribute *a = node->attributes; a; a = a->next)
        if (has_nan(a->value) && name_find(geometry, a->name) >= 0)
            return true;
    const struct node *shape = node_child(node, "polygon");
    if (!shape)
        shape = node_child(node, "polyline");
    return shape && object_has_nan(shape);
}

/* A template's instance has a size of its own only if both sides are above 0. */
static bool has_own_size(struct document *document, const struct node *node)
{
    return node_real(document, node, "width", 0) > 0 && node_real(document, node, "height", 0) > 0;
}

/* Returns `object` with all that `node` says of it. */
static struct object apply_attributes(struct document *document, const struct node *node,
                                      const struct tileset_list *tilesets, struct object object,
                                      bool has_template)
{
    object.line = node->line;
    object.id = strtoll(node_string(node, "id", "0"), NULL, 10);
    if (node_has(node, "name"))
        object.name = arena_string(document->model, node_string(node, "name", ""));
    object.class_name = read_class_name(document, node, object.class_name);
    object.level = read_level(document, node, object.level);
    object.x = node_real(document, node, "x", 0);
    object.y = node_real(document, node, "y", 0);
    double width = node_real(document, node, "width", 0);
    double height = node_real(document, node, "height", 0);
    if (!has_template || has_own_size(document, node)) {
        object.width = width;
        object.height = height;
    }
    object.rotation = node_real(document, node, "rotation", object.rotation);
    object.opacity = node_real(document, node, "opacity", object.opacity);
    if (node_has(node, "visible"))
        object.unreadable = NULL;
    object.visible = node_flag(document, node, "visible", object.visible, &object.unreadable);
    uint32_t gid = read_gid(document, node);
    if (gid & ~GID_FLAGS) {
        object.gid = gid;
        object.tilesets = tilesets;
    }
    for (const struct node *child = node->first_child; child; child = child->next) {
        int shape = name_find(shape_names, child->name);
        if (shape < 0)
            continue;
        object.shape = (enum shape)shape;
        if (shape == SHAPE_POLYGON || shape == SHAPE_POLYLINE)
            read_points(document, child, &object);
        else if (shape == SHAPE_TEXT)
            object.text = read_text(document, child);
    }
    return object;
}

static struct object *read_template_object(struct document *document,
                                           const struct tileset_list *tilesets)
{
    const struct node *node = node_child(document->root, "object");
    if (!node) {
        document_fail(document, document->root->line, "the template has no object");
        return NULL;
    }
    struct object object = apply_attributes(document, node, tilesets, plain_object, false);
    object.details = tilesets ? read_details(document, node) : NULL;
    return arena_copy(document->model, &object, 1, sizeof object);
}

/* It leaves out the template's tileset, which could be the one that is being read. */
static const void *read_shape_template(struct loader *loader, struct document *document)
{
    (void)loader;
    return read_template_object(document, NULL);
}

static struct object read_collision_shape(struct loader *loader, struct document *document,
                                          const struct node *node)
{
    const struct object *template = NULL;
    if (node_has(node, "template")) {
        struct error cause;
        const char *path = loader_resolve(loader, document, node_string(node, "template", ""));
        template = loader_read_file(loader, path, "template", read_shape_template, &cause);
        if (!template)
            document_fail(document, node->line, "template %s", cause.message);
    }
    struct object shape =
        apply_attributes(document, node, NULL, template ? *template : plain_object, template);
    if (document->failed)
        shape.failure = arena_string(document->model, document->err->message);
    document->failed = false;
    shape.gid = 0;
    return shape;
}

void read_collision_shapes(struct loader *loader, struct document *document,
                           const struct node *node, struct tile *tile)
{
    const struct node *group = node_child(node, "objectgroup");
    if (!group || document->failed)
        return;
    struct object *shapes =
        arena_allocate(document->model, node_count_children(group, "object"), sizeof *shapes);
    FOR_EACH_CHILD (child, group, "object")
        shapes[tile->collision_shape_count++] = read_collision_shape(loader, document, child);
    tile->collision_shapes = shapes;
}

static const void *read_template(struct loader *loader, struct document *document)
{
    struct tileset_list *tilesets = ARENA_NEW(document->model, struct tileset_list);
    *tilesets = read_tilesets(loader, document, document->root);
    return read_template_object(document, tilesets);
}

const struct object *loader_read_template(struct loader *loader, const char *path,
                                          struct error *err)
{
    return loader_read_file(loader, path, "template", read_template, err);
}

/* Tiled passes over a template instance's gid of 0 and its incomplete size, so they override
 * nothing. */
static void drop_idle_overrides(struct document *document, const struct node *node,
                                attribute_list *attributes)
{
    bool has_tile = read_gid(document, node) & ~GID_FLAGS;
    bool has_size = has_own_size(document, node);
    size_t kept = 0;
    for (size_t i = 0; i < attributes->count; i++) {
        const char *name = attributes->items[i].name;
        bool is_size = !strcmp(name, "width") || !strcmp(name, "height");
        bool is_idle = is_size ? !has_size : !has_tile && !strcmp(name, "gid");
        if (!is_idle)
            attributes->items[kept++] = attributes->items[i];
    }
    attributes->count = kept;
}

struct object read_object(struct loader *loader, struct document *document, const struct node *node,
                          const struct tileset_list *tilesets)
{
    struct object base = plain_object;
    const struct object *template = NULL;
    if (node_has(node, "template")) {
        struct error cause;
        const char *path = loader_resolve(loader, document, node_string(node, "template", ""));
        template = loader_read_template(loader, path, &cause);
        if (template)
            base = *template;
        else
            base.failure = arena_format(document->model, "template %s", cause.message);
    }
    struct details *details = read_details(document, node);
    if (details)
        details->template = base.details;
    if (details && template)
        drop_idle_overrides(document, node, &details->attributes);
    base.details = details;
    return apply_attributes(document, node, tilesets, base, template);
}
