#include "map/detail_text.h"

#include "base/text.h"

#include <inttypes.h>
#include <string.h>

const char *property_type_text(struct arena *arena, const struct property *property)
{
    if (!property->custom_type)
        return property->type;
    return arena_format(arena, "%s %s", property->type, property->custom_type);
}

const char *part_key(const struct details *part)
{
    static const char *const keys[] = {"id", "tileid", "name", "fileName", "regexp"};
    /* A tile has only one group of collision shapes. */
    if (!strcmp(part->kind, "objectgroup"))
        return NULL;
    for (size_t i = 0; i < COUNT_OF(keys); i++)
        if (details_find(part, keys[i]))
            return keys[i];
    return NULL;
}

const char *part_title(struct arena *arena, const struct details *part)
{
    static const char *const words[][2] = {{"objectgroup", "collision"},
                                           {"object", "shape"},
                                           {"maps", "map"},
                                           {"patterns", "pattern"}};
    const char *title = part->kind;
    for (size_t i = 0; i < COUNT_OF(words); i++)
        if (!strcmp(part->kind, words[i][0]))
            title = words[i][1];
    const char *key = part_key(part);
    if (!key)
        return title;
    return arena_format(arena, "%s %s", title, value_text(arena, details_string(part, key, "")));
}

static void append_details(struct arena *scratch, struct bytes *text, const struct details *details)
{
    size_t start = text->count;
    attribute_list attributes = details_attributes(scratch, details);
    for (size_t i = 0; i < attributes.count; i++) {
        bytes_append_text(text, i ? ", " : "");
        bytes_append_text(text, attributes.items[i].name);
        bytes_append_text(text, " ");
        bytes_append_text(text, value_text(scratch, attributes.items[i].value));
    }
    property_list properties = details_properties(scratch, details);
    if (properties.count) {
        bytes_append_text(text, text->count > start ? ", properties " : "properties ");
        struct property all = {.type = "class", .members = properties};
        bytes_append_text(text, property_text(scratch, &all));
    }
    for (size_t i = 0; i < details->parts.count; i++) {
        bytes_append_text(text, text->count > start ? ", " : "");
        bytes_append_text(text, details->parts.items[i].kind);
        bytes_append_text(text, " (");
        append_details(scratch, text, &details->parts.items[i]);
        bytes_append_text(text, ")");
    }
}

const char *details_text(struct arena *arena, const struct details *details)
{
    struct arena scratch = {0};
    struct bytes text = {0};
    append_details(&scratch, &text, details);
    arena_free(&scratch);
    return bytes_into_string(arena, &text);
}

const char *tile_text(struct arena *arena, const struct map *map,
                      const struct tileset_list *tilesets, uint32_t gid)
{
    uint32_t number = gid & ~GID_FLAGS;
    if (!number)
        return NULL;
    const struct tileset_entry *entry = tileset_list_find(tilesets, gid);
    const char *name = "gid";
    if (entry) {
        name = entry->tileset->name[0] ? entry->tileset->name : "tile";
        number -= entry->first_gid;
    }
    const char *transposed =
        map->grid.orientation == HEXAGONAL ? ", turned 60 degrees" : ", flipped diagonally";
    return arena_format(arena, "%s %" PRIu32 "%s%s%s%s", name, number,
                        gid & GID_MIRROR_X ? ", flipped horizontally" : "",
                        gid & GID_MIRROR_Y ? ", flipped vertically" : "",
                        gid & GID_TRANSPOSE ? transposed : "",
                        gid & GID_TURN_120 ? ", turned 120 degrees" : "");
}
