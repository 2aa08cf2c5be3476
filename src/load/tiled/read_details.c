/* Turns elements into their details, which map/details.h describes. */
#include "base/color.h"
#include "base/digest.h"
#include "base/names.h"
#include "base/text.h"
#include "files/byte_sink.h"
#include "files/path.h"
#include "files/url.h"
#include "load/loader_private.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

/* The lists grow in the tree's arena, and only their final form is copied to the model. Attributes
 * and properties start with their names, so they sort as texts do. */
struct details_reader {
    struct document *document;
    attribute_list attributes;
    details_list parts;
};

/* Values */

/* Each plain_ function gives one spelling of a value, so that TMX and JSON compare equal. */
static const char *plain_number(struct arena *arena, const char *text)
{
    if (!text[strspn(text, "0123456789")])
        return arena_string(arena, text);
    char *end;
    double value = strtod(text, &end);
    if (*end || !isfinite(value))
        return arena_string(arena, text);
    return arena_format(arena, "%.15g", value == 0 ? 0 : value);
}

static const char *plain_color(struct arena *arena, const char *text)
{
    uint32_t color;
    if (!color_parse_loosely(text, &color))
        return arena_string(arena, text);
    uint32_t argb = swap_red_and_blue(color);
    if (alpha_of(color) == 255)
        return arena_format(arena, "#%06x", argb & ~COLOR_OPAQUE);
    return arena_format(arena, "#%08x", argb);
}

/* Gives "1,2 3,4" with single spaces. */
static const char *plain_points(struct document *document, const char *text)
{
    struct bytes points = {0};
    for (char *rest = arena_string(&document->arena, text); rest;) {
        char *point = take_field(&rest, " \t\r\n");
        if (*point && points.count)
            bytes_append_text(&points, " ");
        while (point) {
            bytes_append_text(&points, plain_number(&document->arena, take_field(&point, ",")));
            bytes_append_text(&points, point ? "," : "");
        }
    }
    return bytes_into_string(document->model, &points);
}

/* Gives a JSON array as TMX writes it. Only a tile's terrain has -1, for a corner with none. */
static const char *plain_list(struct document *document, const char *text, bool is_terrain)
{
    struct bytes items = {0};
    for (char *rest = arena_substring(&document->arena, text + 1, strlen(text) - 2); rest;) {
        const char *item = take_field(&rest, ",");
        bytes_append_text(&items, is_terrain && !strcmp(item, "-1") ? "" : item);
        bytes_append_text(&items, rest ? "," : "");
    }
    return bytes_into_string(document->model, &items);
}

static const char *path_of(struct document *document, const char *reference)
{
    if (!*reference || reference_is_url(reference))
        return NULL;
    return path_beside(document->model, document->base, reference);
}

/* Properties */

static property_list read_custom_properties(struct document *document, const struct node *owner);

static const char *property_value(struct document *document, const struct property *property,
                                  const char *text)
{
    if (property_has_members(property))
        return "";
    if (property_has_type(property, "bool") && (!strcmp(text, "0") || !strcmp(text, "1")))
        return *text == '1' ? "true" : "false";
    if (property_is_number(property))
        return plain_number(document->model, text);
    return arena_string(document->model, text);
}

static struct property read_property(struct document *document, const struct node *node)
{
    struct arena *model = document->model;
    const char *custom_type = node_string(node, "propertytype", NULL);
    const char *type = node_string(node, "type", NULL);
    struct property property = {
        .name = arena_string(model, node_string(node, "name", "")),
        .type = arena_string(model, type ? type : node_string(node, GUESSED_TYPE, "string")),
        .custom_type = custom_type ? arena_string(model, custom_type) : NULL,
        .type_is_guessed = !type && node_has(node, GUESSED_TYPE),
        .line = node->line,
    };
    /* TMX writes a text of several lines between the tags. */
    const char *text = node_string(node, "value", node->text ? node->text : "");
    property.value = property_value(document, &property, text);
    if (property_has_type(&property, "file"))
        property.path = path_of(document, property.value);
    property.members = read_custom_properties(document, node);
    if (property_has_type(&property, "list"))
        FOR_EACH_CHILD (item, node, "item")
            ARENA_APPEND(model, property.members, read_property(document, item));
    return property;
}

static property_list read_custom_properties(struct document *document, const struct node *owner)
{
    property_list list = {0};
    FOR_EACH_CHILD (properties, owner, "properties")
        FOR_EACH_CHILD (node, properties, "property")
            ARENA_APPEND(&document->arena, list, read_property(document, node));
    list.items =
        sort_into_model(document, list.items, &list.count, sizeof *list.items, compare_texts, true);
    list.capacity = list.count;
    return list;
}

/* Attributes */

static void add_value(struct details_reader *reader, const char *name, const char *value, int line)
{
    static const char *const files[] = {"source", "image.source", "template", "fileName", NULL};
    struct named_value attribute = {name, value, NULL, line};
    if (name_find(files, name) >= 0)
        attribute.path = path_of(reader->document, value);
    if (*value)
        ARENA_APPEND(&reader->document->arena, reader->attributes, attribute);
}

static const char *plain_value(struct document *document, const char *name,
                               const struct attribute *attribute)
{
    static const char *const colors[] = {"color",      "backgroundcolor", "tintcolor",
                                         "text.color", "image.trans",     NULL};
    if (attribute->json_type == JSON_ARRAY)
        return plain_list(document, attribute->value, !strcmp(name, "terrain"));
    if (attribute_is_text(name))
        return arena_string(document->model, attribute->value);
    if (name_find(colors, name) >= 0)
        return plain_color(document->model, attribute->value);
    if (!strcmp(name, "points"))
        return plain_points(document, attribute->value);
    return plain_number(document->model, attribute->value);
}

/* Tiled sets these itself, or they are JSON's words for a child. */
static bool is_left_out(const struct document *document, const struct node *node, const char *name)
{
    static const char *const everywhere[] = {
        "version",  "tiledversion",   "nextlayerid", "nextobjectid",
        "firstgid", "schemaLocation", NULL};
    static const char *const in_layers[] = {"width", "height", "startx", "starty", NULL};
    static const char *const in_json[] = {
        "image",   "imagewidth", "imageheight", "transparentcolor",
        "ellipse", "capsule",    "point",       NULL};
    if (name_find(everywhere, name) >= 0)
        return true;
    if (name_find(in_layers, name) >= 0)
        return name_find(layer_kinds, node->name) >= 0;
    if (!strcmp(name, "type"))
        return !node_is(node, "wangset");
    return document->is_json && name_find(in_json, name) >= 0;
}

/* A child's attributes get its name as `prefix`, which is NULL for the owner's own. */
static void add_attributes(struct details_reader *reader, const struct node *node,
                           const char *prefix)
{
    struct document *document = reader->document;
    for (const struct attribute *a = node->attributes; a; a = a->next) {
        if (document->keeps_few_attributes &&
            name_find(NAMES("source", "template", "fileName", "gid"), a->name) < 0)
            continue;
        if (prefix ? !strcmp(a->name, "text") : is_left_out(document, node, a->name))
            continue;
        const char *name = prefix ? arena_format(document->model, "%s.%s", prefix, a->name)
                                  : arena_string(document->model, a->name);
        if (name_find(NAMES("x", "y"), name) >= 0 && has_old_image_offset(document, node))
            name = *name == 'x' ? "offsetx" : "offsety";
        add_value(reader, name, plain_value(document, name, a), a->line ? a->line : node->line);
    }
}

/* Children */

static void add_animation(struct details_reader *reader, const struct node *animation)
{
    struct byte_sink frames = {0};
    FOR_EACH_CHILD (frame, animation, "frame")
        sink_format(&frames, "%s%s for %s ms", frames.held.count ? ", " : "",
                    node_string(frame, "tileid", "0"), node_string(frame, "duration", "0"));
    add_value(reader, "animation", bytes_into_string(reader->document->model, &frames.held),
              animation->line);
}

static void add_shape(struct details_reader *reader, const struct node *node, enum shape shape)
{
    add_value(reader, "shape", shape_names[shape], node->line);
    add_attributes(reader, node, shape == SHAPE_TEXT ? "text" : NULL);
    if (node->text)
        add_value(reader, "text", arena_string(reader->document->model, node->text), node->line);
}

static void add_embedded_image(struct details_reader *reader, const struct node *image)
{
    const struct node *data = node_child(image, "data");
    if (!data || !data->text)
        return;
    struct hasher *hasher = hasher_new();
    for (char *rest = arena_string(&reader->document->arena, data->text); rest;) {
        const char *digits = take_field(&rest, " \t\r\n");
        hasher_add(hasher, digits, strlen(digits));
    }
    struct digest_text hash = digest_to_text(hasher_finish(hasher));
    add_value(reader, "image.data", arena_format(reader->document->model, "hash %s", hash.digits),
              data->line);
}

/* Tiled saves tiles in the order of their ids, unless they have been rearranged. */
static void add_tile_order(struct details_reader *reader, const struct node *tileset)
{
    bool is_rearranged = false;
    double previous = 0;
    FOR_EACH_CHILD (tile, tileset, "tile") {
        double id = read_real_loosely(tile, "id", 0);
        is_rearranged |= id < previous;
        previous = id;
    }
    if (!is_rearranged)
        return;
    struct byte_sink ids = {0};
    FOR_EACH_CHILD (tile, tileset, "tile")
        sink_format(&ids, "%s%s", ids.held.count ? "," : "", node_string(tile, "id", "0"));
    add_value(reader, "tileorder", bytes_into_string(reader->document->model, &ids.held),
              tileset->line);
}

static bool is_read_elsewhere(const struct node *child)
{
    static const char *const names[] = {
        "properties", "propertytypes", "data", "tileset", "tile", "", NULL};
    const struct node *parent = child->parent;
    if (node_is(child, "object"))
        return !node_is(parent->parent, "tile");
    if (name_find(layer_kinds, child->name) >= 0)
        return !node_is(parent, "tile");
    return name_find(names, child->name) >= 0;
}

static struct details details_of(struct document *document, const struct node *node);

static void add_children(struct details_reader *reader, const struct node *node)
{
    static const char *const wrappers[] = {"wangsets", "terraintypes", "editorsettings", NULL};
    static const char *const singles[] = {"image",     "tileoffset", "grid", "transformations",
                                          "chunksize", "export",     NULL};
    for (const struct node *child = node->first_child; child; child = child->next) {
        int shape = node_is(node, "object") ? name_find(shape_names, child->name) : -1;
        if (shape >= 0) {
            add_shape(reader, child, (enum shape)shape);
        } else if (node_is(child, "animation")) {
            add_animation(reader, child);
        } else if (node_is(node, "layer") && node_is(child, "data") && !reader->document->is_json) {
            /* JSON has the encoding and compression on the layer, and has no default encoding. */
            add_value(reader, "encoding", "xml", child->line);
            add_attributes(reader, child, NULL);
        } else if (name_find(wrappers, child->name) >= 0) {
            add_children(reader, child);
        } else if (name_find(singles, child->name) >= 0) {
            add_attributes(reader, child, child->name);
            add_embedded_image(reader, child);
        } else if (!is_read_elsewhere(child)) {
            ARENA_APPEND(&reader->document->arena, reader->parts,
                         details_of(reader->document, child));
        }
    }
}

static struct details details_of(struct document *document, const struct node *node)
{
    struct details_reader reader = {.document = document};
    add_attributes(&reader, node, NULL);
    add_value(&reader, "class", read_class_name(document, node, ""), node->line);
    add_children(&reader, node);
    if (node_is(node, "tileset"))
        add_tile_order(&reader, node);
    struct details details = {
        .kind = arena_string(document->model, node->name),
        .file = document->path,
        .line = node->line,
        .is_json = document->is_json,
        .id = (int64_t)read_real_loosely(node, "id", 0),
        .properties = read_custom_properties(document, node),
    };
    attribute_list own = reader.attributes;
    own.items =
        sort_into_model(document, own.items, &own.count, sizeof *own.items, compare_texts, true);
    details.attributes = (attribute_list){own.items, own.count, own.count};
    details_list parts = reader.parts;
    parts.items = arena_copy(document->model, parts.items, parts.count, sizeof *parts.items);
    details.parts = (details_list){parts.items, parts.count, parts.count};
    return details;
}

struct details *read_details(struct document *document, const struct node *node)
{
    if (!document->keeps_details)
        return NULL;
    struct details details = details_of(document, node);
    return arena_copy(document->model, &details, 1, sizeof details);
}

static int compare_tiles(const void *left, const void *right)
{
    return COMPARE(((const struct details *)left)->id, ((const struct details *)right)->id);
}

void read_tile_details(struct document *document, const struct node *node, struct tileset *tileset)
{
    if (!document->keeps_details)
        return;
    struct details *tiles =
        arena_allocate(&document->arena, node_count_children(node, "tile"), sizeof *tiles);
    FOR_EACH_CHILD (tile, node, "tile")
        tiles[tileset->tile_details_count++] = details_of(document, tile);
    tileset->tile_details = sort_into_model(document, tiles, &tileset->tile_details_count,
                                            sizeof *tiles, compare_tiles, false);
}
