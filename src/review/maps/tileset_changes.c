/* Finds how the tilesets and the art of two versions of a map differ. Only images whose bytes
 * differ are decoded. */
#include "base/digest.h"
#include "files/locate.h"
#include "files/path.h"
#include "files/shared_cache.h"
#include "review/maps/change_log.h"
#include "review/maps/tile_identity.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

enum { HASH_DIGITS = 8, RANGES_NAMED = 24 };

/* Art */

/* The two versions of one image. */
struct image_versions {
    struct digest digests[VERSION_COUNT];        /* A file that cannot be read has all zero. */
    const struct bitmap *bitmaps[VERSION_COUNT]; /* An image that cannot be decoded has NULL. */
};

static struct digest digest_of_image(struct arena *arena, const struct file_source *files,
                                     const struct image_reference *image)
{
    if (image->data)
        return digest_of(image->data, image->size);
    struct bytes file = {0};
    if (!image->is_url)
        file_read_whole(files, file_locate(arena, files, image->path), &file, IGNORE_ERROR);
    struct digest digest = file.count ? digest_of(file.items, file.count) : (struct digest){0};
    free(file.items);
    return digest;
}

static bool are_one_file(struct change_log log, const struct image_reference *const images[])
{
    const char *keys[VERSION_COUNT];
    for (enum version version = BEFORE; version < VERSION_COUNT; version++) {
        if (images[version]->data || images[version]->is_url)
            return false;
        keys[version] =
            file_version_key(log.arena, log.sessions[version]->files, images[version]->path);
    }
    return keys[BEFORE] && keys[AFTER] && !strcmp(keys[BEFORE], keys[AFTER]);
}

/* `found` starts zeroed. If the files have the same bytes it gets no bitmaps, so no parts differ.
 */
static void decode_if_different(struct change_log log, const struct image_reference *before,
                                const struct image_reference *after, struct image_versions *found)
{
    const struct image_reference *const images[] = {before, after};
    if (are_one_file(log, images))
        return;
    for (enum version version = BEFORE; version < VERSION_COUNT; version++)
        found->digests[version] =
            digest_of_image(log.arena, log.sessions[version]->files, images[version]);
    if (digests_equal(found->digests[BEFORE], found->digests[AFTER]))
        return;
    for (enum version version = BEFORE; version < VERSION_COUNT; version++) {
        found->bitmaps[version] =
            image_store_get(log.sessions[version]->images, images[version], IGNORE_ERROR);
    }
}

static struct rect bounds_of(const struct bitmap *bitmap)
{
    return bitmap ? rect_at(0, 0, bitmap->width, bitmap->height) : (struct rect){0};
}

static const uint32_t *row_of(const struct bitmap *bitmap, struct rect part, int64_t y)
{
    return bitmap->pixels + (part.top + y) * bitmap->width + part.left;
}

/* Each part lies inside its bitmap, or is empty. */
static bool parts_differ(const struct image_versions *image, struct rect a, struct rect b)
{
    if (rect_is_empty(a) || rect_is_empty(b))
        return rect_is_empty(a) != rect_is_empty(b);
    if (rect_width(a) != rect_width(b) || rect_height(a) != rect_height(b))
        return true;
    size_t size = (size_t)rect_width(a) * sizeof(uint32_t);
    for (int64_t y = 0; y < rect_height(a); y++)
        if (memcmp(row_of(image->bitmaps[BEFORE], a, y), row_of(image->bitmaps[AFTER], b, y),
                   size) != 0)
            return true;
    return false;
}

static const char *short_hash(struct arena *arena, struct digest digest)
{
    if (digests_equal(digest, (struct digest){0}))
        return NULL;
    return arena_substring(arena, digest_to_text(digest).digits, HASH_DIGITS);
}

static struct attribute_change *log_art(struct change_log log, const char *name,
                                        const struct digest digests[VERSION_COUNT])
{
    struct attribute_change *change = log_change(log, name, short_hash(log.arena, digests[BEFORE]),
                                                 short_hash(log.arena, digests[AFTER]));
    change->is_art = true;
    return change;
}

void compare_image_art(struct change_log log, const struct image_reference *before,
                       const struct image_reference *after)
{
    if (!before || !after)
        return;
    struct image_versions image = {0};
    decode_if_different(log, before, after, &image);
    if (!parts_differ(&image, bounds_of(image.bitmaps[BEFORE]), bounds_of(image.bitmaps[AFTER])))
        return;
    struct attribute_change *change = log_art(log, "art", image.digests);
    change->image = after->path;
    change->images[BEFORE] = before;
    change->images[AFTER] = after;
}

/* Returns words such as "art of tiles 3, 7-9". */
static const char *name_tiles(struct arena *arena, const int64_t *ids, size_t count)
{
    const char *name = count == 1 ? "art of tile" : "art of tiles";
    size_t first = 0;
    for (int ranges = 0; first < count && ranges < RANGES_NAMED; ranges++) {
        size_t last = first;
        while (last + 1 < count && ids[last + 1] == ids[last] + 1)
            last++;
        name = arena_format(arena, "%s%s %" PRId64, name, first ? "," : "", ids[first]);
        if (last > first)
            name = arena_format(arena, "%s-%" PRId64, name, ids[last]);
        first = last + 1;
    }
    return first < count ? arena_format(arena, "%s and %zu more", name, count - first) : name;
}

/* The two versions of one tileset. */
struct tileset_versions {
    struct change_log log;
    const struct tileset *before, *after;
};

static void log_tiles(const struct tileset_versions *tileset, const struct image_reference *image,
                      const struct digest *digests, const int64_t *ids, size_t count)
{
    struct change_log log = tileset->log;
    struct attribute_change *change = log_art(log, name_tiles(log.arena, ids, count), digests);
    change->image = image->path;
    change->tiles.items = arena_copy(log.arena, ids, count, sizeof *ids);
    change->tiles.count = count;
    change->tilesets[BEFORE] = tileset->before;
    change->tilesets[AFTER] = tileset->after;
}

/* What differs between two versions of an atlas. The maps that use it share this. */
struct atlas_change {
    struct digest digests[VERSION_COUNT];
    LIST(int64_t) ids;
};

static void free_atlas_change(void *data)
{
    struct atlas_change *change = data;
    free(change->ids.items);
    free(change);
}

static struct cached find_atlas_change(void *context)
{
    const struct tileset_versions *tileset = context;
    struct atlas_change *change = allocate(1, sizeof *change);
    struct image_versions image = {0};
    decode_if_different(tileset->log, tileset->before->atlas, tileset->after->atlas, &image);
    memcpy(change->digests, image.digests, sizeof change->digests);
    struct position size_a = rect_size(bounds_of(image.bitmaps[BEFORE]));
    struct position size_b = rect_size(bounds_of(image.bitmaps[AFTER]));
    for (int64_t id = 0;; id++) {
        struct rect a = tileset_atlas_part(tileset->before, size_a, id);
        struct rect b = tileset_atlas_part(tileset->after, size_b, id);
        if (rect_is_empty(a) && rect_is_empty(b))
            break;
        if (parts_differ(&image, a, b))
            LIST_APPEND(change->ids, id);
    }
    size_t size = sizeof *change + change->ids.capacity * sizeof *change->ids.items;
    return (struct cached){change, size, free_atlas_change};
}

/* It holds all that decides a tile's pixels within one tree. */
static const char *atlas_key(struct arena *arena, const struct tileset *tileset)
{
    const struct image_reference *atlas = tileset->atlas;
    return arena_format(arena, "%" PRId64 " %" PRId64 " %" PRId64 " %" PRId64 " %" PRIx32 " %zu %s",
                        tileset->tile_width, tileset->tile_height, tileset->margin,
                        tileset->spacing, atlas->color_key, strlen(atlas->path), atlas->path);
}

static void compare_atlases(struct tileset_versions *tileset)
{
    struct arena *arena = tileset->log.arena;
    /* An embedded image's path is that of its owner, which may hold others, so it is no key. */
    bool is_embedded = tileset->before->atlas->data || tileset->after->atlas->data;
    struct shared_cache *cache = is_embedded ? NULL : tileset->log.atlas_changes;
    const char *key = arena_format(arena, "%s%s", atlas_key(arena, tileset->before),
                                   atlas_key(arena, tileset->after));
    struct cache_entry *entry = shared_cache_hold(cache, key, find_atlas_change, tileset);
    const struct atlas_change *change = cache_entry_value(entry);
    if (change->ids.count)
        log_tiles(tileset, tileset->after->atlas, change->digests, change->ids.items,
                  change->ids.count);
    cache_entry_drop(entry);
}

static struct rect part_of_tile(const struct tile *tile, const struct bitmap *bitmap)
{
    struct rect whole = bounds_of(bitmap);
    return rect_is_empty(tile->part) ? whole : rect_intersection(tile->part, whole);
}

/* Many tiles of a collection may be parts of one image, which is read only once. */
static const struct image_versions *decode_once(struct change_log log, struct dictionary *decoded,
                                                const struct image_reference *before,
                                                const struct image_reference *after)
{
    /* The loader keeps one copy of each path. */
    uintptr_t key[] = {(uintptr_t)before->path, (uintptr_t)after->path};
    void **image = dictionary_slot(decoded, key, sizeof key);
    if (!*image) {
        *image = ARENA_NEW(log.arena, struct image_versions);
        decode_if_different(log, before, after, *image);
    }
    return *image;
}

static void compare_collections(const struct tileset_versions *tileset)
{
    struct dictionary *decoded = dictionary_new(tileset->log.arena);
    for (size_t i = 0; i < tileset->after->tile_count; i++) {
        const struct tile *b = &tileset->after->tiles[i];
        const struct tile *a = tileset_find_tile(tileset->before, b->id);
        if (!a || !a->image || !b->image)
            continue;
        const struct image_versions *image = decode_once(tileset->log, decoded, a->image, b->image);
        if (parts_differ(image, part_of_tile(a, image->bitmaps[BEFORE]),
                         part_of_tile(b, image->bitmaps[AFTER])))
            log_tiles(tileset, b->image, image->digests, &b->id, 1);
    }
}

/* All but art */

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
    if (!a->failure != !b->failure)
        log_change(log, "readable", a->failure ? "false" : "true", b->failure ? "false" : "true");
    if (a->details && b->details) {
        compare_details(log, a->details, b->details);
        compare_tiles(log, a, b);
    }
    if (a->failure || b->failure)
        return;
    struct tileset_versions tileset = {log, a, b};
    if (a->atlas && b->atlas)
        compare_atlases(&tileset);
    else
        compare_collections(&tileset);
}

void compare_tilesets(struct change_log log, const char *map_name, pair_list pairs,
                      struct dictionary *compared)
{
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
        bool is_new = dictionary_add(compared, key, sizeof key);
        /* What is in a tileset's own file belongs to no one map of a world. */
        inner.owner = b->path ? NULL : map_name;
        if (is_new && a != b)
            compare_contents(log_within(inner, title), a, b);
    }
    log_moved_items(order);
}
