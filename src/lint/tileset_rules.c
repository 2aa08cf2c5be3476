/* Checks tilesets, and whether they have the tiles that others name. */
#include "lint/checker.h"

#include <inttypes.h>

/* Why the tileset has no such tile, or NULL if it has or its atlas cannot be read. */
static const char *find_tile_fault(struct checker *checker, const struct tileset *tileset,
                                   int64_t id)
{
    if (tileset->failure)
        return NULL;
    if (tileset->atlas) {
        struct position size = measure_image(checker, tileset->atlas);
        if (!size.x || !rect_is_empty(tileset_atlas_part(tileset, size, id)))
            return NULL;
    } else {
        const struct tile *tile = tileset_find_tile(tileset, id);
        if (tile && tile->image)
            return NULL;
    }
    return arena_format(&checker->scratch, "tileset '%.200s' has no tile %" PRId64, tileset->name,
                        id);
}

const char *find_gid_fault(struct checker *checker, const struct tileset_list *tilesets,
                           uint32_t gid)
{
    if (!(gid & ~GID_FLAGS))
        return NULL;
    const struct tileset_entry *entry = tileset_list_find(tilesets, gid);
    if (!entry)
        return "it belongs to no tileset";
    return find_tile_fault(checker, entry->tileset, (gid & ~GID_FLAGS) - entry->first_gid);
}

static void check_atlas(struct checker *checker, const struct tileset *tileset)
{
    const struct details *details = tileset->details;
    check_image(checker, details, tileset->atlas);
    check_value(checker, details, tileset->atlas->unreadable);
    struct position size = measure_image(checker, tileset->atlas);
    if (!size.x || tileset->failure)
        return;
    int64_t recorded = tileset_recorded_columns(tileset);
    int64_t columns = tileset_atlas_layout(tileset, size).x;
    if (recorded && recorded != columns)
        add_problem(checker, RULE_ATLAS_RESIZED, details->file, details->line,
                    "%s is %" PRId64 " x %" PRId64 " and has %" PRId64
                    " columns, but tileset '%s' records %" PRId64,
                    tileset->atlas->path, size.x, size.y, columns, tileset->name, recorded);
}

static void check_tile(struct checker *checker, const struct tileset *tileset,
                       const struct details *details)
{
    check_property_files(checker, details);
    const struct tile *tile = tileset_find_tile(tileset, details->id);
    if (!tile)
        return;
    check_image(checker, details, tile->image);
    for (size_t i = 0; i < tile->frame_count; i++) {
        const char *fault = find_tile_fault(checker, tileset, tile->frames[i].tile_id);
        if (!fault)
            continue;
        add_problem(checker, RULE_MISSING_TILE, details->file, details->line,
                    "a frame of tile %" PRId64 "'s animation names no tile: %s", tile->id, fault);
        return;
    }
}

void check_tileset(struct checker *checker, const struct tileset *tileset)
{
    const struct details *details = tileset->details;
    if (tileset->failure)
        add_problem(checker, RULE_UNREADABLE, details->file, details->line, "%s", tileset->failure);
    check_value(checker, details, tileset->unreadable.alignment);
    check_value(checker, details, tileset->unreadable.render_size);
    check_value(checker, details, tileset->unreadable.fill_mode);
    check_property_files(checker, details);
    if (tileset->atlas)
        check_atlas(checker, tileset);
    for (size_t i = 0; i < tileset->tile_details_count; i++)
        check_tile(checker, tileset, &tileset->tile_details[i]);
}

static void check_entry(struct checker *checker, struct tileset_entry entry)
{
    if (!entry.reference) {
        check_tileset(checker, entry.tileset);
        return;
    }
    if (tileset_is_built_in(details_string(entry.reference, "source", "")))
        return;
    const char *file = check_reference(checker, entry.reference, "source", "tileset");
    if (!file || !take_file(checker, file))
        return;
    if (entry.tileset->details)
        check_tileset(checker, entry.tileset);
    else
        add_unreadable(checker, file, entry.tileset->failure);
}

void check_tileset_entries(struct checker *checker, const struct tileset_list *tilesets)
{
    for (size_t i = 0; i < tilesets->count; i++)
        check_entry(checker, tilesets->entries[i]);
}
