/* Undoes every way in which Tiled's JSON differs from TMX, so that one reader serves both. */
#include "base/names.h"
#include "base/text.h"
#include "files/path.h"
#include "load/tree/parse.h"

#include <string.h>
#include <strings.h>

/* Moves the children of `from` that have one name to `to`, under another. */
static void move_children(struct node *from, const char *name, struct node *to, const char *as)
{
    struct node *child = from->first_child;
    from->first_child = NULL;
    from->last_child = NULL;
    for (struct node *next; child; child = next) {
        next = child->next;
        bool moves = node_is(child, name);
        if (moves)
            child->name = as;
        node_append(moves ? to : from, child);
    }
}

/* Gathers the members of an array into one new element. */
static struct node *wrap_children(struct document *document, struct node *node, const char *name,
                                  const char *wrapper_name, const char *as)
{
    struct node *wrapper = node_new(document, NULL, wrapper_name, node->line);
    move_children(node, name, wrapper, as);
    node_append(node, wrapper);
    return wrapper;
}

static void reshape_image(struct document *document, struct node *owner)
{
    if (!node_has(owner, "image"))
        return;
    struct node *image = node_new(document, owner, "image", owner->line);
    node_set(document, image, "source", node_string(owner, "image", ""));
    node_set(document, image, "width", node_string(owner, "imagewidth", ""));
    node_set(document, image, "height", node_string(owner, "imageheight", ""));
    node_set(document, image, "trans", node_string(owner, "transparentcolor", ""));
}

static const char *guess_type(const struct attribute *member)
{
    if (member->json_type == JSON_NUMBER)
        return strpbrk(member->value, ".eE") ? "float" : "int";
    return member->json_type == JSON_BOOLEAN ? "bool" : "string";
}

static struct node *add_member(struct document *document, struct node *list, const char *name,
                               const char *guessed_type, int line)
{
    struct node *property = node_new(document, list, "property", line);
    node_set(document, property, "name", name);
    node_set(document, property, GUESSED_TYPE, guessed_type);
    return property;
}

static void reshape_value(struct document *document, struct node *property);

/* Makes properties of the members of an object. That is the form of a class's value, and of all
 * properties before Tiled 1.2, whose types are in an object of their own. */
static void adopt_members(struct document *document, struct node *members, struct node *owner)
{
    const struct node *types = node_child(owner, "propertytypes");
    struct node *list = node_new(document, owner, "properties", members->line);
    for (const struct attribute *member = members->attributes; member; member = member->next) {
        int line = member->line ? member->line : members->line;
        struct node *property = add_member(document, list, member->name, guess_type(member), line);
        node_set(document, property, "value", member->value);
        if (types && document->keeps_details)
            node_set(document, property, "type", node_string(types, member->name, ""));
        if (!strcmp(member->value, "[]") && member->json_type == JSON_ARRAY &&
            document->keeps_details) {
            node_set(document, property, GUESSED_TYPE, "list");
            move_children(members, member->name, property, "value");
            reshape_value(document, property);
        }
    }
    if (!document->keeps_details)
        return;
    for (struct node *member = members->first_child; member; member = member->next)
        adopt_members(document, member,
                      add_member(document, list, member->name, "class", member->line));
    members->first_child = NULL;
    members->last_child = NULL;
}

/* A class's value is an object, and a list's is an array of items that are like properties. */
static void reshape_value(struct document *document, struct node *property)
{
    FOR_EACH_CHILD (value, property, "value") {
        if (value->in_array) {
            value->name = "item";
            reshape_value(document, value);
        } else {
            adopt_members(document, value, property);
        }
    }
}

static void reshape_properties(struct document *document, struct node *owner)
{
    struct node *first = node_child(owner, "properties");
    if (!first)
        return;
    if (!first->in_array) {
        adopt_members(document, first, owner);
        return;
    }
    struct node *list = wrap_children(document, owner, "properties", "properties", "property");
    if (document->keeps_details)
        FOR_EACH_CHILD (property, list, "property")
            reshape_value(document, property);
}

static void reshape_points(struct document *document, struct node *object, const char *shape)
{
    if (!node_has(object, shape))
        return;
    struct node *list = wrap_children(document, object, shape, shape, "point");
    struct bytes points = {0};
    FOR_EACH_CHILD (point, list, "point") {
        const char *parts[] = {node_string(point, "x", "0"), ",", node_string(point, "y", "0"),
                               " "};
        for (size_t i = 0; i < COUNT_OF(parts); i++)
            bytes_append_text(&points, parts[i]);
    }
    node_set(document, list, "points", bytes_into_string(&document->arena, &points));
}

static void reshape_object(struct document *document, struct node *object)
{
    static const char *const flagged_shapes[] = {"ellipse", "capsule", "point"};
    for (size_t i = 0; i < COUNT_OF(flagged_shapes); i++)
        if (node_flag(document, object, flagged_shapes[i], false, NULL))
            node_new(document, object, flagged_shapes[i], object->line);
    reshape_points(document, object, "polygon");
    reshape_points(document, object, "polyline");
    FOR_EACH_CHILD (text, object, "text")
        text->text = node_string(text, "text", "");
}

/* Before Tiled 1.2, "tiles" was an object whose keys are the ids. */
static void reshape_old_tiles(struct document *document, struct node *tileset)
{
    struct node *by_id = node_child(tileset, "tiles");
    if (!by_id || by_id->in_array)
        return;
    for (struct node *tile = by_id->first_child; tile; tile = tile->next) {
        node_set(document, tile, "id", tile->name);
        tile->name = "tiles";
    }
    by_id->name = "";
    move_children(by_id, "tiles", tileset, "tiles");
}

static void reshape_chunks(struct document *document, struct node *layer)
{
    if (!node_child(layer, "chunks"))
        return;
    FOR_EACH_CHILD (unused, layer, "data")
        unused->name = "";
    struct node *data = wrap_children(document, layer, "chunks", "data", "chunk");
    FOR_EACH_CHILD (chunk, data, "chunk") {
        FOR_EACH_CHILD (run, chunk, "data") {
            chunk->first_cell = run->first_cell;
            chunk->cell_count = run->cell_count;
        }
    }
}

static void check_keys(struct document *document, const struct node *node)
{
    for (const struct attribute *member = node->attributes; member; member = member->next)
        check_letter_case(document, node->line, member->name,
                          NAMES("layers", "tilesets", "data", "chunks", "objects", "image"));
}

static const char *layer_name(struct document *document, const struct node *layer)
{
    check_keys(document, layer);
    bool has_cells = node_child(layer, "data") || node_child(layer, "chunks");
    const char *type = node_string(layer, "type", has_cells ? "tilelayer" : "");
    if (!strcmp(type, "tilelayer"))
        return "layer";
    if (name_find(layer_kinds, type) <= TILE_LAYER)
        fail_in_layer(document, layer, layer->line,
                      "unknown type '%s'; expected tilelayer, objectgroup, imagelayer or group",
                      type);
    return type;
}

/* Returns what TMX calls a child, or NULL if the child has no parts to reshape. */
static const char *name_in_tmx(struct document *document, const struct node *child)
{
    static const struct {
        const char *key, *parent, *name;
    } names[] = {
        {"objects", "objectgroup", "object"},   {"tiles", "tileset", "tile"},
        {"objectgroup", "tile", "objectgroup"}, {"tilesets", "map", "tileset"},
        {"terrains", "tileset", "terrain"},     {"wangsets", "tileset", "wangset"},
        {"colors", "wangset", "wangcolor"},     {"wangtiles", "wangset", "wangtile"},
        {"tileset", "template", "tileset"},     {"object", "template", "object"},
    };
    for (size_t i = 0; i < COUNT_OF(names); i++)
        if (node_is(child, names[i].key) && node_is(child->parent, names[i].parent))
            return names[i].name;
    bool is_layer = node_is(child, "layers") &&
                    (node_is(child->parent, "map") || node_is(child->parent, "group"));
    return is_layer ? layer_name(document, child) : NULL;
}

static void reshape(struct document *document, struct node *node)
{
    reshape_properties(document, node);
    if (node_is(node, "tileset") || node_is(node, "tile") || node_is(node, "imagelayer"))
        reshape_image(document, node);
    if (node_is(node, "object"))
        reshape_object(document, node);
    else if (node_is(node, "tile"))
        wrap_children(document, node, "animation", "animation", "frame");
    else if (node_is(node, "tileset"))
        reshape_old_tiles(document, node);
    else if (node_is(node, "layer"))
        reshape_chunks(document, node);
    for (struct node *child = node->first_child; child; child = child->next) {
        const char *name = name_in_tmx(document, child);
        if (!name || document->failed)
            continue;
        child->name = name;
        reshape(document, child);
    }
}

/* Old files have no "type". */
static const char *kind_of_file(const struct document *document)
{
    const struct node *root = document->root;
    const char *type = node_string(root, "type", "");
    if (name_find(document_kinds, type) >= 0)
        return type;
    if (node_has(root, "maps") || node_has(root, "patterns") ||
        !strcasecmp(path_extension(document->path), "world"))
        return "world";
    if (node_has(root, "layers") || node_has(root, "orientation"))
        return "map";
    if (node_child(root, "object"))
        return "template";
    return node_has(root, "tilewidth") || node_child(root, "tiles") ? "tileset" : "";
}

void reshape_json(struct document *document)
{
    struct node *root = document->root;
    root->name = kind_of_file(document);
    if (node_is(root, "map"))
        check_keys(document, root);
    reshape(document, root);
}
