#include "review/maps/tile_identity.h"

#include "base/dictionary.h"
#include "files/path.h"

#include <inttypes.h>
#include <string.h>

struct tile_identities {
    struct arena *arena;
    struct known_tilesets {
        const struct map *map;
        const struct file_source *files;
        /* Both give a tileset's number, which is that of its pair. Copies of one tileset, such as a
         * map's embedded one and its template's, have one description: tile size, name and file. */
        struct dictionary *by_address, *by_description;
    } known[VERSION_COUNT];
    candidate_list candidates[VERSION_COUNT];
};

const char *path_as_written(const char *owner, const char *path)
{
    size_t length = (size_t)(path_name(owner) - owner);
    return strncmp(owner, path, length) ? path : path + length;
}

/* The file that best stands for a tileset: its first image, else its own. "" if it has neither. */
static const char *main_file_of(const struct tileset *tileset)
{
    const struct image_reference *image = tileset->atlas;
    for (size_t i = 0; !image && i < tileset->tile_count; i++)
        image = tileset->tiles[i].image;
    if (image && !image->data)
        return image->path;
    return tileset->path ? tileset->path : "";
}

static void add_tileset(struct tile_identities *identities, enum version version,
                        const struct tileset *tileset)
{
    struct arena *arena = identities->arena;
    struct known_tilesets *known = &identities->known[version];
    void **number = dictionary_slot(known->by_address, ADDRESS_KEY(tileset));
    if (*number)
        return;
    const char *main_file = main_file_of(tileset);
    const char *written = path_as_written(known->map->path, main_file);
    const char *file = file_identity_key(arena, known->files, main_file);
    const char *shape = arena_format(arena, "%" PRId64 "x%" PRId64 " %s", tileset->tile_width,
                                     tileset->tile_height, tileset->name);
    const char *description = file ? arena_format(arena, "%s\n%s", shape, file)
                                   : arena_format(arena, "%s\n%p", shape, (const void *)tileset);
    void **described = dictionary_text_slot(known->by_description, description);
    if (!*described) {
        *described = ARENA_NEW(arena, uint64_t);
        struct candidate candidate = {
            .thing = tileset,
            .label = description,
            .keys = {file ? description : NULL, arena_format(arena, "%s\n%s", shape, written),
                     arena_format(arena, "%s\n%s", shape, path_name(main_file)),
                     tileset->name[0] ? tileset->name : NULL,
                     main_file[0] ? path_name(main_file) : NULL},
        };
        ARENA_APPEND(arena, identities->candidates[version], candidate);
    }
    *number = *described;
}

static void add_tilesets(struct tile_identities *identities, enum version version,
                         const struct map *map, const struct file_source *files)
{
    identities->known[version] = (struct known_tilesets){
        map, files, dictionary_new(identities->arena), dictionary_new(identities->arena)};
    for (size_t i = 0; i < map->tilesets.count; i++)
        add_tileset(identities, version, map->tilesets.entries[i].tileset);
    for (const struct layer *layer = map->layers; layer; layer = layer->next) {
        for (size_t i = 0; i < layer->object_count; i++) {
            const struct object *object = &layer->objects[i];
            const struct tileset_entry *entry =
                object->gid & ~GID_FLAGS ? tileset_list_find(object->tilesets, object->gid) : NULL;
            if (entry)
                add_tileset(identities, version, entry->tileset);
        }
    }
}

struct tile_identities *tile_identities_new(struct arena *arena,
                                            const struct map *const maps[VERSION_COUNT],
                                            const struct file_source *const files[VERSION_COUNT],
                                            pair_list *tilesets)
{
    struct tile_identities *identities = ARENA_NEW(arena, struct tile_identities);
    identities->arena = arena;
    for (enum version version = BEFORE; version < VERSION_COUNT; version++)
        if (maps[version])
            add_tilesets(identities, version, maps[version], files[version]);
    *tilesets = pair_up(arena, identities->candidates);
    for (size_t i = 0; i < tilesets->count; i++) {
        for (enum version version = BEFORE; version < VERSION_COUNT; version++) {
            const struct candidate *tileset = tilesets->items[i].of[version];
            if (tileset)
                *(uint64_t *)dictionary_get(identities->known[version].by_description,
                                            tileset->label) = i + 1;
        }
    }
    return identities;
}

uint64_t tile_identity(const struct tile_identities *identities, enum version version,
                       const struct tileset_list *tilesets, uint32_t gid)
{
    if (!(gid & ~GID_FLAGS))
        return 0;
    const struct known_tilesets *known = &identities->known[version];
    const struct tileset_entry *entry = tileset_list_find(tilesets, gid);
    if (!entry)
        return gid;
    const uint64_t *number = dictionary_find(known->by_address, ADDRESS_KEY(entry->tileset));
    return *number << 32 | (gid - entry->first_gid);
}
