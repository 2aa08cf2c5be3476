#include "review/maps/tileset_changes.h"

#include "files/path.h"
#include "review/maps/art_changes.h"
#include "review/maps/equal_values.h"
#include "review/maps/order_changes.h"

#include <inttypes.h>
#include <stdlib.h>

/* A tile that has no entry in one version has only defaults there. */
static void compare_tiles(struct change_log log, const struct tileset *a, const struct tileset *b)
{
    struct details plain_a = {.kind = "tile", .is_json = a->details->is_json};
    struct details plain_b = {.kind = "tile", .is_json = b->details->is_json};
    for (size_t i = 0, j = 0; i < a->tile_details_count || j < b->tile_details_count;) {
        int64_t id_a = i < a->tile_details_count ? a->tile_details[i].id : INT64_MAX;
        int64_t id_b = j < b->tile_details_count ? b->tile_details[j].id : INT64_MAX;
        int64_t id = min64(id_a, id_b);
        compare_details(log_within(log, arena_format(log.arena, "tile %" PRId64, id)),
                        id_a == id ? &a->tile_details[i] : &plain_a,
                        id_b == id ? &b->tile_details[j] : &plain_b);
        i += id_a == id;
        j += id_b == id;
    }
}

static const char *title_of(struct arena *arena, const struct tileset *tileset)
{
    bool is_named_for_file = !tileset->name[0] && tileset->path;
    return arena_format(arena, "tileset '%s'",
                        is_named_for_file ? path_name(tileset->path) : tileset->name);
}

/* Returns NULL for a tileset that only a template has. */
static const struct tileset_entry *find_entry(const struct map *map, const struct tileset *tileset)
{
    for (size_t i = 0; i < map->tilesets.count; i++)
        if (map->tilesets.entries[i].tileset == tileset)
            return &map->tilesets.entries[i];
    return NULL;
}

static const char *describe_source(const struct map *map, const struct tileset *tileset)
{
    if (!tileset)
        return NULL;
    return tileset->path ? path_as_written(map->path, tileset->path) : "embedded";
}

/* Compares how the two maps list the tileset, and adds its places there to `order`. */
static void compare_entries(struct change_log log, const struct tileset *a, const struct tileset *b,
                            ranking *order)
{
    const struct map *old = log.maps[BEFORE], *new = log.maps[AFTER];
    const struct tileset_entry *before = find_entry(old, a), *after = find_entry(new, b);
    if (!before || !after)
        return;
    LIST_APPEND(*order,
                (struct ranked_item){log, .places = {(size_t)(before - old->tilesets.entries),
                                                     (size_t)(after - new->tilesets.entries)}});
    /* An exported map may name an exported tileset, or embed it. */
    if (!old->details || !new->details || have_different_formats(old->details, new->details))
        return;
    if (before->reference && after->reference)
        compare_details(log, before->reference, after->reference);
    else if (before->reference || after->reference)
        log_change(log, "source", describe_source(old, a), describe_source(new, b));
}

static void compare_contents(struct change_log log, const struct tileset *a,
                             const struct tileset *b)
{
    if (a->failure || b->failure)
        log_if_different(log, "readable", a->failure ? "false" : "true",
                         b->failure ? "false" : "true");
    if (a->details && b->details) {
        compare_details(log, a->details, b->details);
        compare_tiles(log, a, b);
    }
    if (!a->failure && !b->failure)
        compare_tileset_art(log, a, b);
}

void compare_tilesets(struct change_log log, const char *map_name,
                      const struct tile_identities *identities, struct dictionary *compared)
{
    pair_list pairs = tile_identities_tilesets(identities);
    ranking order = {0};
    for (size_t i = 0; i < pairs.count; i++) {
        const struct pair *pair = &pairs.items[i];
        const struct tileset *a = pair_thing(pair, BEFORE), *b = pair_thing(pair, AFTER);
        const char *title = title_of(log.arena, pair_latest(pair)->thing);
        if (!a || !b) {
            log_change(log, title, describe_source(log.maps[BEFORE], a),
                       describe_source(log.maps[AFTER], b));
            continue;
        }
        struct change_log inner = log;
        inner.owner = map_name;
        compare_entries(log_within(inner, title), a, b, &order);
        uintptr_t key[] = {(uintptr_t)a, (uintptr_t)b};
        void **seen = dictionary_slot(compared, key, sizeof key);
        inner.owner = b->path ? NULL : map_name;
        if (!*seen && a != b)
            compare_contents(log_within(inner, title), a, b);
        *seen = compared;
    }
    compare_order(order);
    free(order.items);
}
