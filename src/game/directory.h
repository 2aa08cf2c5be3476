/* directory.h: the maps and worlds of a game: which of them a name means, which object a name means
 * in one of them, and how many doors each is from the start. It belongs to one thread. */
#pragma once

#include "files/file_source.h"
#include "game/doors.h"

#define UNREACHED SIZE_MAX

/* A map or a world. */
struct game_map {
    const char *path;
    bool is_world;
    void *data;      /* It is the caller's own, and NULL at first. */
    size_t distance; /* It is UNREACHED until game_map_reach() finds a way here. */
    LIST(struct game_map *) exits, neighbours;
};

struct game_directory;

/* The directory and its maps belong to `arena`. */
struct game_directory *game_directory_new(struct arena *arena, const struct file_source *files);
/* All the paths of one file give one map. `path` must outlast the directory. */
struct game_map *game_directory_add(struct game_directory *directory, const char *path,
                                    bool is_world);

/* The maps that go by one name. Maps beat worlds, which are often named after one of them. */
struct namesakes {
    struct game_map *map;   /* It is NULL if there is none. */
    struct game_map *rival; /* If it is not NULL, the name is ambiguous and so leads nowhere. */
};

/* Finds where a door of the map `owner` leads. Its name is a path from `owner`, or else the end of
 * any map's path, in any letter case. The extension may be left out. */
struct namesakes game_directory_find(const struct game_directory *directory, const char *owner,
                                     const struct door *door);
/* The same for the map where the game begins, whose path starts at the current folder. Returns NULL
 * on failure. */
struct game_map *game_directory_find_start(const struct game_directory *directory, const char *name,
                                           struct error *err);
/* The door's name as a path from the map `owner`. It may lack its extension. */
const char *door_path(struct arena *arena, const char *owner, const struct door *door);

/* Makes `object` known in `scope`, by its name and its id. Both pointers are the caller's own, and
 * only tell things apart. Of several objects with one name, the first to be added is meant. */
void game_directory_add_object(struct game_directory *directory, const void *scope,
                               const char *name, int64_t id, const void *object);
/* Looks for `name` as it is, then in any letter case, and then as an id. Returns NULL if there is
 * no such object, and `asker`, which is the door's own object, only if no other has the name. */
const void *game_directory_find_object(const struct game_directory *directory, const void *scope,
                                       const char *name, const void *asker);

void game_directory_add_door(struct game_directory *directory, struct game_map *from,
                             struct game_map *to);
/* A world and its members reach each other with no door. */
void game_directory_add_member(struct game_directory *directory, struct game_map *world,
                               struct game_map *member);
/* Sets the distance of each map that can be reached from `start`, in doors. */
void game_map_reach(struct game_map *start);
