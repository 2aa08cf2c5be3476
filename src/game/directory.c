#include "game/directory.h"

#include "base/dictionary.h"
#include "base/names.h"
#include "files/path.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

struct game_directory {
    struct arena *arena;
    const struct file_source *files;
    struct dictionary *by_identity; /* Its values are maps. */
    struct dictionary *by_name;     /* It takes each name_key() to a `struct namesakes`. */
    struct dictionary *objects;     /* It takes each object_key() to a `struct candidates`. */
};

struct game_directory *game_directory_new(struct arena *arena, const struct file_source *files)
{
    struct game_directory *directory = ARENA_NEW(arena, struct game_directory);
    *directory = (struct game_directory){arena, files, dictionary_new(arena), dictionary_new(arena),
                                         dictionary_new(arena)};
    return directory;
}

static const char *name_key(struct arena *scratch, const char *name)
{
    return name_loosened(scratch, path_with_slashes(scratch, name));
}

static void add_name(struct game_directory *directory, const char *key, struct game_map *map)
{
    struct namesakes *known =
        dictionary_record(directory->by_name, key, strlen(key), sizeof *known);
    const struct game_map *first = known->map;
    if (!first || (first->is_world && !map->is_world))
        *known = (struct namesakes){map, NULL};
    else if (first != map && first->is_world == map->is_world)
        known->rival = map;
}

/* A map goes by each ending of its path, with or without the extension. */
static void add_names(struct game_directory *directory, struct arena *scratch, struct game_map *map)
{
    for (const char *ending = name_key(scratch, map->path); ending; ending = strchr(ending, '/')) {
        ending += ending[0] == '/';
        add_name(directory, ending, map);
        add_name(directory, path_stem(scratch, ending), map);
    }
}

struct game_map *game_directory_add(struct game_directory *directory, const char *path,
                                    bool is_world)
{
    struct arena scratch = {0};
    const char *key = file_identity_key(&scratch, directory->files, path);
    if (!key)
        key = path;
    struct game_map **map = dictionary_text_slot(directory->by_identity, key);
    if (!*map) {
        *map = ARENA_NEW(directory->arena, struct game_map);
        **map = (struct game_map){.path = path, .is_world = is_world, .distance = UNREACHED};
        add_names(directory, &scratch, *map);
    }
    arena_free(&scratch);
    return *map;
}

static struct game_map *find_by_path(const struct game_directory *directory, struct arena *scratch,
                                     const char *path)
{
    const char *key = file_identity_key(scratch, directory->files, path);
    return key ? dictionary_get(directory->by_identity, key) : NULL;
}

static struct namesakes find_by_name(const struct game_directory *directory, struct arena *scratch,
                                     const char *name)
{
    const char *key = name_key(scratch, name);
    const struct namesakes *named = dictionary_get(directory->by_name, key);
    return named ? *named : (struct namesakes){0};
}

const char *door_path(struct arena *arena, const char *owner, const struct door *door)
{
    return door->path ? door->path : path_beside(arena, owner, path_with_slashes(arena, door->map));
}

struct namesakes game_directory_find(const struct game_directory *directory, const char *owner,
                                     const struct door *door)
{
    struct arena scratch = {0};
    const char *path = door_path(&scratch, owner, door);
    struct namesakes found = {.map = find_by_path(directory, &scratch, path)};
    if (!found.map)
        found.map = find_by_path(directory, &scratch,
                                 arena_format(&scratch, "%s.%s", path, path_extension(owner)));
    if (!found.map)
        found = find_by_name(directory, &scratch, door->map);
    /* What is left is a path such as "../Caves/Deep", in the wrong case. */
    if (!found.map)
        found = find_by_name(directory, &scratch, path_normalize(&scratch, path, ANY_DETOUR));
    arena_free(&scratch);
    return found;
}

struct game_map *game_directory_find_start(const struct game_directory *directory, const char *name,
                                           struct error *err)
{
    struct arena scratch = {0};
    struct namesakes found = {.map = find_by_path(directory, &scratch, name)};
    if (!found.map)
        found = find_by_name(directory, &scratch, name);
    arena_free(&scratch);
    if (!found.map)
        error_set(err, "%s: '%s' is not among the maps", setting_name(SETTING_START), name);
    else if (found.rival)
        error_set(err, "%s: '%s' may be %s or %s; give its path", setting_name(SETTING_START), name,
                  found.map->path, found.rival->path);
    return found.rival ? NULL : found.map;
}

enum naming { BY_NAME, BY_NAME_IN_ANY_CASE, BY_ID, NAMING_COUNT };

/* The first two objects that go by one name. */
struct candidates {
    const void *first, *second;
};

static const char *object_key(struct arena *scratch, const void *scope, enum naming naming,
                              const char *name)
{
    if (naming == BY_NAME_IN_ANY_CASE)
        name = name_fold_case(scratch, name);
    return arena_format(scratch, "%p %d %s", scope, (int)naming, name);
}

void game_directory_add_object(struct game_directory *directory, const void *scope,
                               const char *name, int64_t id, const void *object)
{
    struct arena scratch = {0};
    const char *id_text = arena_format(&scratch, "%" PRId64, id);
    for (enum naming naming = BY_NAME; naming < NAMING_COUNT; naming++) {
        const char *key = object_key(&scratch, scope, naming, naming == BY_ID ? id_text : name);
        struct candidates *known =
            dictionary_record(directory->objects, key, strlen(key), sizeof *known);
        if (!known->first)
            known->first = object;
        else if (!known->second)
            known->second = object;
    }
    arena_free(&scratch);
}

const void *game_directory_find_object(const struct game_directory *directory, const void *scope,
                                       const char *name, const void *asker)
{
    struct arena scratch = {0};
    const struct candidates *found = NULL;
    for (enum naming naming = BY_NAME; naming < NAMING_COUNT && !found; naming++) {
        const char *key = object_key(&scratch, scope, naming, name);
        found = dictionary_get(directory->objects, key);
    }
    arena_free(&scratch);
    if (!found)
        return NULL;
    return found->first == asker && found->second ? found->second : found->first;
}

void game_directory_add_door(struct game_directory *directory, struct game_map *from,
                             struct game_map *to)
{
    ARENA_APPEND(directory->arena, from->exits, to);
}

void game_directory_add_member(struct game_directory *directory, struct game_map *world,
                               struct game_map *member)
{
    ARENA_APPEND(directory->arena, world->neighbours, member);
    ARENA_APPEND(directory->arena, member->neighbours, world);
}

typedef LIST(struct game_map *) map_queue;

static void enqueue(map_queue *queue, struct game_map *map, size_t distance)
{
    if (map->distance != UNREACHED)
        return;
    map->distance = distance;
    LIST_APPEND(*queue, map);
}

/* Adds a map with all those that need no further door, so the queue stays in order of distance. */
static void enqueue_with_neighbours(map_queue *queue, struct game_map *map, size_t distance)
{
    size_t next = queue->count;
    for (enqueue(queue, map, distance); next < queue->count; next++) {
        const struct game_map *reached = queue->items[next];
        for (size_t i = 0; i < reached->neighbours.count; i++)
            enqueue(queue, reached->neighbours.items[i], distance);
    }
}

void game_map_reach(struct game_map *start)
{
    map_queue queue = {0};
    enqueue_with_neighbours(&queue, start, 0);
    for (size_t next = 0; next < queue.count; next++) {
        const struct game_map *map = queue.items[next];
        for (size_t i = 0; i < map->exits.count; i++)
            enqueue_with_neighbours(&queue, map->exits.items[i], map->distance + 1);
    }
    free(queue.items);
}
