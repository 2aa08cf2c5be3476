#include "cli/commands/info_details.h"

#include "base/names.h"
#include "cli/messages.h"
#include "map/detail_text.h"

#include <inttypes.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

/* The JSON writer nests only so far. What is deeper is written as text. */
enum { MAX_JSON_DEPTH = 32 };

static void print_value(struct byte_sink *out, struct arena *scratch, const char *value)
{
    sink_text(out, ": ");
    print_escaped(out, value_text(scratch, value));
}

static void print_properties(struct byte_sink *out, struct arena *scratch, property_list properties,
                             bool are_items, int indent)
{
    for (size_t i = 0; i < properties.count; i++) {
        const struct property *property = &properties.items[i];
        sink_format(out, "%*s", indent, "");
        if (are_items)
            sink_text(out, "item");
        else
            print_name(out, "property ", property->name);
        sink_text(out, " (");
        print_escaped(out, property_type_text(scratch, property));
        sink_text(out, ")");
        if (!property_has_members(property))
            print_value(out, scratch, property->value);
        sink_text(out, "\n");
        print_properties(out, scratch, property->members, property_has_type(property, "list"),
                         indent + 2);
    }
}

void print_details(struct byte_sink *out, const struct details *details, const char *const *shown,
                   int indent)
{
    struct arena scratch = {0};
    attribute_list attributes = details_attributes(&scratch, details);
    for (size_t i = 0; i < attributes.count; i++) {
        if (name_find(shown, attributes.items[i].name) >= 0)
            continue;
        sink_format(out, "%*s", indent, "");
        print_escaped(out, attributes.items[i].name);
        print_value(out, &scratch, attributes.items[i].value);
        sink_text(out, "\n");
    }
    print_properties(out, &scratch, details_properties(&scratch, details), false, indent);
    for (size_t i = 0; details && i < details->parts.count; i++) {
        const struct details *part = &details->parts.items[i];
        sink_format(out, "%*s", indent, "");
        print_escaped(out, part_title(&scratch, part));
        sink_text(out, "\n");
        print_details(out, part, (const char *[]){part_key(part), NULL}, indent + 2);
    }
    arena_free(&scratch);
}

void print_tile_details(struct byte_sink *out, const struct tileset *tileset, int indent)
{
    for (size_t i = 0; i < tileset->tile_details_count; i++) {
        const struct details *tile = &tileset->tile_details[i];
        sink_format(out, "%*stile %" PRId64 "\n", indent, "", tile->id);
        print_details(out, tile, (const char *[]){"id", NULL}, indent + 2);
    }
}

/* A value that is not of its type is written as the text that it is. */
static void write_scalar(struct json_writer *json, const char *key, const struct property *property)
{
    const char *text = property->value;
    char *end;
    double number = strtod(text, &end);
    bool is_flag = !strcmp(text, "true") || !strcmp(text, "false");
    if (property_is_number(property) && *text && !*end && isfinite(number))
        json_real(json, key, number);
    else if (property_has_type(property, "bool") && is_flag)
        json_bool(json, key, *text == 't');
    else
        json_string(json, key, text);
}

static void write_property(struct json_writer *json, const char *key,
                           const struct property *property, int depth)
{
    const property_list *members = &property->members;
    if (!property_has_members(property)) {
        write_scalar(json, key, property);
    } else if (depth == MAX_JSON_DEPTH) {
        struct arena scratch = {0};
        json_string(json, key, property_text(&scratch, property));
        arena_free(&scratch);
    } else if (property_has_type(property, "list")) {
        json_begin_array(json, key);
        for (size_t i = 0; i < members->count; i++)
            write_property(json, NULL, &members->items[i], depth + 1);
        json_end_array(json);
    } else {
        json_begin_object(json, key);
        for (size_t i = 0; i < members->count; i++)
            write_property(json, members->items[i].name, &members->items[i], depth + 1);
        json_end_object(json);
    }
}

void write_properties(struct json_writer *json, property_list properties)
{
    write_property(json, "properties",
                   &(struct property){.type = "class", .value = "", .members = properties}, 0);
}

static void write_attributes_at(struct json_writer *json, const struct details *details, int depth);

static void write_part(struct json_writer *json, const struct details *part, int depth)
{
    json_begin_object(json, NULL);
    json_string(json, "kind", part->kind);
    if (depth < MAX_JSON_DEPTH) {
        write_attributes_at(json, part, depth + 1);
        write_properties(json, part->properties);
    } else {
        struct arena scratch = {0};
        json_string(json, "text", details_text(&scratch, part));
        arena_free(&scratch);
    }
    json_end_object(json);
}

static void write_attributes_at(struct json_writer *json, const struct details *details, int depth)
{
    struct arena scratch = {0};
    attribute_list attributes = details_attributes(&scratch, details);
    json_begin_object(json, "attributes");
    for (size_t i = 0; i < attributes.count; i++)
        json_string(json, attributes.items[i].name, attributes.items[i].value);
    json_end_object(json);
    arena_free(&scratch);
    if (!details || !details->parts.count)
        return;
    json_begin_array(json, "parts");
    for (size_t i = 0; i < details->parts.count; i++)
        write_part(json, &details->parts.items[i], depth);
    json_end_array(json);
}

void write_attributes(struct json_writer *json, const struct details *details)
{
    write_attributes_at(json, details, 0);
}

void write_details(struct json_writer *json, const struct details *details)
{
    struct arena scratch = {0};
    write_attributes(json, details);
    write_properties(json, details_properties(&scratch, details));
    arena_free(&scratch);
}
