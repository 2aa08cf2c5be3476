#include "review/maps/art_changes.h"

#include "assets/image_store.h"
#include "base/dictionary.h"
#include "base/digest.h"
#include "files/locate.h"
#include "files/shared_cache.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

enum { HASH_DIGITS = 8, RANGES_NAMED = 24 };

/* The two versions of one image. */
struct image_versions {
    const char *hashes[VERSION_COUNT];           /* An unreadable file has NULL. */
    const struct bitmap *bitmaps[VERSION_COUNT]; /* So has an image that cannot be decoded. */
};

/* Returns NULL if the image cannot be read. */
static const char *hash_image_file(struct arena *arena, const struct file_source *files,
                                   const struct image_reference *image, struct digest *digest)
{
    struct error ignored;
    struct bytes file = {0};
    if (image->data)
        bytes_append(&file, image->data, image->size);
    else if (!image->is_url)
        file_read_whole(files, file_locate(arena, files, image->path), &file, &ignored);
    const char *hash = NULL;
    if (file.count) {
        *digest = digest_of(file.items, file.count);
        hash = arena_substring(arena, digest_to_text(*digest).digits, HASH_DIGITS);
    }
    free(file.items);
    return hash;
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

/* Returns false, and decodes nothing, if the files have the same bytes. */
static bool decode_if_different(struct change_log log, const struct image_reference *before,
                                const struct image_reference *after, struct image_versions *found)
{
    const struct image_reference *const images[] = {before, after};
    if (are_one_file(log, images))
        return false;
    struct digest digests[VERSION_COUNT] = {{0}};
    for (enum version version = BEFORE; version < VERSION_COUNT; version++)
        found->hashes[version] = hash_image_file(log.arena, log.sessions[version]->files,
                                                 images[version], &digests[version]);
    if (digests_equal(digests[BEFORE], digests[AFTER]))
        return false;
    for (enum version version = BEFORE; version < VERSION_COUNT; version++) {
        struct error ignored;
        found->bitmaps[version] =
            image_store_get(log.sessions[version]->images, images[version], &ignored);
    }
    return true;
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

static struct attribute_change *log_art(struct change_log log, const char *name,
                                        const struct image_versions *image)
{
    struct attribute_change *change =
        log_change(log, name, image->hashes[BEFORE], image->hashes[AFTER]);
    change->is_art = true;
    return change;
}

void compare_image_art(struct change_log log, const struct image_reference *before,
                       const struct image_reference *after)
{
    struct image_versions image;
    if (!before || !after || !decode_if_different(log, before, after, &image))
        return;
    if (parts_differ(&image, bounds_of(image.bitmaps[BEFORE]), bounds_of(image.bitmaps[AFTER])))
        log_art(log, "art", &image);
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

static void log_tiles(struct change_log log, const struct image_versions *image, const int64_t *ids,
                      size_t count)
{
    struct attribute_change *change = log_art(log, name_tiles(log.arena, ids, count), image);
    change->tiles.items = arena_copy(log.arena, ids, count, sizeof *ids);
    change->tiles.count = count;
    change->tiles.capacity = count;
}

static struct position atlas_size(const struct bitmap *atlas)
{
    return atlas ? (struct position){atlas->width, atlas->height} : (struct position){0, 0};
}

/* What differs between two versions of an atlas. */
struct atlas_change {
    char hashes[VERSION_COUNT][HASH_DIGITS + 1]; /* An unreadable file has "". */
    LIST(int64_t) ids;
};

struct atlas_request {
    struct change_log log;
    const struct tileset *before, *after;
};

static void free_atlas_change(void *data)
{
    struct atlas_change *change = data;
    free(change->ids.items);
    free(change);
}

static void find_changed_tiles(const struct atlas_request *request,
                               const struct image_versions *image, struct atlas_change *change)
{
    struct position size_a = atlas_size(image->bitmaps[BEFORE]);
    struct position size_b = atlas_size(image->bitmaps[AFTER]);
    for (int64_t id = 0;; id++) {
        struct rect a = tileset_atlas_part(request->before, size_a, id);
        struct rect b = tileset_atlas_part(request->after, size_b, id);
        if (rect_is_empty(a) && rect_is_empty(b))
            break;
        if (parts_differ(image, a, b))
            LIST_APPEND(change->ids, id);
    }
}

static struct cached find_atlas_change(void *context)
{
    const struct atlas_request *request = context;
    struct atlas_change *change = allocate(1, sizeof *change);
    struct image_versions image = {0};
    if (decode_if_different(request->log, request->before->atlas, request->after->atlas, &image))
        find_changed_tiles(request, &image, change);
    for (enum version version = BEFORE; version < VERSION_COUNT; version++)
        if (image.hashes[version])
            memcpy(change->hashes[version], image.hashes[version], HASH_DIGITS);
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

static void compare_atlases(struct change_log log, const struct tileset *before,
                            const struct tileset *after)
{
    /* An embedded image's path is that of its owner, which may hold others. */
    bool is_embedded = before->atlas->data || after->atlas->data;
    const char *key =
        arena_format(log.arena, "%s%s", atlas_key(log.arena, before), atlas_key(log.arena, after));
    struct atlas_request request = {log, before, after};
    struct cache_entry *entry =
        shared_cache_hold(is_embedded ? NULL : log.atlas_changes, key, find_atlas_change, &request);
    const struct atlas_change *change = cache_entry_value(entry);
    struct image_versions image = {0};
    for (enum version version = BEFORE; version < VERSION_COUNT; version++)
        if (change->hashes[version][0])
            image.hashes[version] = arena_string(log.arena, change->hashes[version]);
    if (change->ids.count)
        log_tiles(log, &image, change->ids.items, change->ids.count);
    cache_entry_drop(entry);
}

static struct rect part_of_tile(const struct tile *tile, const struct bitmap *bitmap)
{
    struct rect whole = bounds_of(bitmap);
    return rect_is_empty(tile->part) ? whole : rect_intersection(tile->part, whole);
}

struct examined_image {
    bool differs;
    struct image_versions versions;
};

/* Many tiles of a collection may be parts of one image, which is read only once. */
static const struct examined_image *examine_once(struct change_log log, struct dictionary *examined,
                                                 const struct image_reference *before,
                                                 const struct image_reference *after)
{
    /* The loader keeps one copy of each path. */
    uintptr_t key[] = {(uintptr_t)before->path, (uintptr_t)after->path};
    struct examined_image **image =
        (struct examined_image **)dictionary_slot(examined, key, sizeof key);
    if (!*image) {
        *image = ARENA_NEW(log.arena, struct examined_image);
        (*image)->differs = decode_if_different(log, before, after, &(*image)->versions);
    }
    return *image;
}

static void compare_collections(struct change_log log, const struct tileset *before,
                                const struct tileset *after)
{
    struct dictionary *examined = dictionary_new(log.arena);
    for (size_t i = 0; i < after->tile_count; i++) {
        const struct tile *b = &after->tiles[i], *a = tileset_find_tile(before, b->id);
        if (!a || !a->image || !b->image)
            continue;
        const struct examined_image *found = examine_once(log, examined, a->image, b->image);
        const struct image_versions *image = &found->versions;
        if (found->differs && parts_differ(image, part_of_tile(a, image->bitmaps[BEFORE]),
                                           part_of_tile(b, image->bitmaps[AFTER])))
            log_tiles(log, image, &b->id, 1);
    }
}

void compare_tileset_art(struct change_log log, const struct tileset *before,
                         const struct tileset *after)
{
    if (before->atlas && after->atlas)
        compare_atlases(log, before, after);
    else
        compare_collections(log, before, after);
}
