/* The rules about where doors lead, and which maps they reach. */
#include "files/locate.h"
#include "files/path.h"
#include "game/directory.h"
#include "lint/checks.h"
#include "lint/spelling.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

struct noted_object {
    const char *name;
    int64_t id;
};

struct noted_door {
    struct door door;
    struct noted_object owner;
    struct location place;
};

/* What doors need to know of a map or a world. It outlasts the model. */
struct noted_map {
    struct location place;
    bool is_world;
    const char *failure; /* It is not NULL if the file cannot be read. */
    bool has_edges;      /* It is a finite map, whose cells are those of `grid`. */
    struct grid grid;
    LIST(struct noted_object) objects;
    LIST(struct noted_door) doors;
    string_list members;
    bool is_input;

    /* These are set once the notes of all threads are together. */
    struct game_map *entry;
    bool has_known_objects;            /* The directory has its objects. */
    string_list object_names;          /* Of a world, these are its members' objects. */
    const struct dictionary *spelling; /* It is of those names, and is made when it is needed. */
};

static bool names_world(const char *path)
{
    return !strcasecmp(path_extension(path), "world");
}

static void note_objects(struct checker *checker, const struct element *layer,
                         struct noted_map *noted)
{
    struct arena *arena = &checker->arena;
    for (size_t i = 0; i < layer->layer->object_count; i++) {
        const struct object *object = &layer->layer->objects[i];
        struct element element = object_element(layer, object);
        struct noted_object owner = {keep_text(checker, object->name), object->id};
        ARENA_APPEND(arena, noted->objects, owner);
        door_list doors = doors_in_properties(arena, &checker->request->doors,
                                              object_properties(&checker->scratch, object));
        for (size_t k = 0; k < doors.count; k++)
            ARENA_APPEND(
                arena, noted->doors,
                (struct noted_door){doors.items[k], owner, location_of(checker, &element)});
    }
}

static struct noted_map *note_map(struct checker *checker, const struct element *element)
{
    const struct map *map = element->map;
    const struct world *world = element->world;
    struct noted_map *noted = ARENA_NEW(&checker->arena, struct noted_map);
    noted->place = location_of(checker, element);
    noted->is_world = world || names_world(element->file);
    noted->failure = element->failure ? keep_text(checker, element->failure) : NULL;
    for (size_t i = 0; world && i < world->map_count; i++)
        ARENA_APPEND(&checker->arena, noted->members, keep_text(checker, world->maps[i].map->path));
    if (!map)
        return noted;
    noted->has_edges = !map->infinite;
    noted->grid = map->grid;
    for (const struct layer *layer = map->layers; layer; layer = layer->next) {
        struct element of_layer = layer_element(element, layer);
        note_objects(checker, &of_layer, noted);
    }
    return noted;
}

void note_doors(struct checker *checker, const struct element *element)
{
    const struct door_options *options = &checker->request->doors;
    if (!options->links.count && !options->start)
        return;
    struct noted_map *noted = note_map(checker, element);
    noted->is_input = true;
    ARENA_APPEND(&checker->arena, checker->maps, noted);
}

/* The maps that have been noted are the checker's, and that list grows as doors lead out of the
 * inputs. The `data` of a directory's entry is its `struct noted_map`, once it has been read. */
struct game {
    struct checker *checker;
    struct arena *arena;
    const struct file_source *files;
    struct game_directory *directory;
    struct dictionary *listed_folders;
    struct game_directory *project_maps; /* It is made when it is needed. */
    string_list stems;                   /* These are the names of the maps, for suggestions. */
    const struct dictionary *spelling;   /* It is of those, and is made when it is needed. */
};

static struct game_map *add_entry(struct game *game, const char *path, bool is_world)
{
    ARENA_APPEND(game->arena, game->stems, path_stem(game->arena, path_name(path)));
    return game_directory_add(game->directory, path, is_world);
}

/* Returns what is known of a map, and reads it now if it was no input. */
static struct noted_map *noted_map_of(struct game *game, struct game_map *entry)
{
    if (entry->data)
        return entry->data;
    struct load_options load = {
        .skips_cells = true, .keeps_details = true, .keeps_broken_members = true};
    struct loader *loader = loader_new(game->files, &load, game->checker->tilesets);
    struct error cause;
    const struct world *world = loader_read_input(loader, entry->path, &cause);
    struct element element = {.file = entry->path, .failure = world ? NULL : cause.message};
    if (world && world_has_own_file(world))
        element.world = world;
    else if (world)
        element.map = world->maps[0].map;
    struct noted_map *noted = note_map(game->checker, &element);
    loader_free(loader);
    noted->entry = entry;
    entry->data = noted;
    ARENA_APPEND(&game->checker->arena, game->checker->maps, noted);
    return noted;
}

/* The path from which a map's doors start. Standard input has no folder or extension of its own. */
static const char *owner_path(struct game *game, const struct noted_map *map)
{
    const char *path = map->place.file, *base = game->checker->request->session.load.base_folder;
    if (!path_extension(path)[0])
        path = arena_format(game->arena, "%s.tmx", path);
    return base && map->is_input ? path_join(game->arena, base, path_name(path)) : path;
}

/* A door is not broken just because its map is no input. So the directory gets the maps of the
 * folder that the door's path leads to. Each is read only if a door leads there. */
static void list_folder_of(struct game *game, const char *owner, const struct door *door)
{
    struct arena scratch = {0};
    const char *path = door_path(&scratch, owner, door);
    const char *folder = path_normalize(&scratch, path_folder(&scratch, path), ANY_DETOUR);
    const char *extension = path_extension(may_be_tiled_file(path) ? path : owner);
    if (dictionary_add_key(game->listed_folders, path_join(&scratch, folder, extension))) {
        for (const char **name = file_list_folder(&scratch, game->files, folder); *name; name++) {
            bool is_world = names_world(*name);
            if (!is_world && strcasecmp(path_extension(*name), extension) != 0)
                continue;
            const char *file = path_skip_current_folder(path_join(game->arena, folder, *name));
            struct game_map *entry = add_entry(game, file, is_world);
            /* A world joins its maps, though no door may name it. */
            if (is_world && game->checker->request->doors.start)
                noted_map_of(game, entry);
        }
    }
    arena_free(&scratch);
}

static void list_folders(struct game *game, const struct noted_map *map)
{
    const char *owner = owner_path(game, map);
    for (size_t i = 0; i < map->doors.count; i++)
        list_folder_of(game, owner, &map->doors.items[i].door);
}

static struct game_directory *list_project(struct game *game, const char *project)
{
    struct game_directory *directory = game_directory_new(game->arena, game->files);
    struct input_request search = {.takes_worlds = true};
    struct input_files found = {0};
    struct error ignored;
    if (inputs_of_project(game->arena, game->files, project, NULL, &search.names, &ignored))
        inputs_gather(game->arena, game->files, &search, &found, &ignored);
    for (size_t i = 0; i < found.list.count; i++)
        game_directory_add(directory, found.list.items[i].path,
                           names_world(found.list.items[i].path));
    return directory;
}

/* A name that leads nowhere else may mean a map anywhere in the project. */
static struct namesakes find_map(struct game *game, const char *owner, const struct door *door)
{
    const char *project = game->checker->request->session.scene.project_classes.project;
    struct namesakes found = game_directory_find(game->directory, owner, door);
    if (found.map || !project)
        return found;
    if (!game->project_maps)
        game->project_maps = list_project(game, project);
    found = game_directory_find(game->project_maps, owner, door);
    if (found.map && !found.rival)
        found.map = add_entry(game, found.map->path, found.map->is_world);
    return found;
}

static void add_objects(struct game *game, struct noted_map *scope, const struct noted_map *map)
{
    for (size_t i = 0; i < map->objects.count; i++) {
        const struct noted_object *object = &map->objects.items[i];
        game_directory_add_object(game->directory, scope, object->name, object->id, object);
        ARENA_APPEND(game->arena, scope->object_names, object->name);
    }
}

/* Returns NULL if the file is not there, which is another rule's problem. */
static struct noted_map *member_of(struct game *game, const struct noted_map *world, size_t index)
{
    const char *path = file_locate_readable(game->arena, game->files, world->members.items[index]);
    return path ? noted_map_of(game, game_directory_add(game->directory, path, false)) : NULL;
}

static bool has_object(struct game *game, struct noted_map *map, const char *name)
{
    if (!map->has_known_objects) {
        add_objects(game, map, map);
        for (size_t i = 0; i < map->members.count; i++) {
            const struct noted_map *member = member_of(game, map, i);
            if (member)
                add_objects(game, map, member);
        }
    }
    map->has_known_objects = true;
    return game_directory_find_object(game->directory, map, name, NULL);
}

static const char *suggest_map(struct game *game, const struct door *door)
{
    if (!game->spelling)
        game->spelling = spelling_of(game->arena, game->stems);
    const char *name = path_name(door->map);
    const char *stem = may_be_tiled_file(name) ? path_stem(game->arena, name) : name;
    return suggestion(game->arena, spelling_find(game->spelling, stem));
}

static const char *suggest_object(struct game *game, struct noted_map *map, const char *name)
{
    if (!map->spelling)
        map->spelling = spelling_of(game->arena, map->object_names);
    return suggestion(game->arena, spelling_find(map->spelling, name));
}

/* Returns what follows "leads to", if the door cannot arrive in the map where it says, or else
 * NULL. */
static const char *find_arrival_fault(struct game *game, const struct door *door,
                                      struct noted_map *target)
{
    struct arena *arena = game->arena;
    if (door->arrival == ARRIVES_AT_NO_NUMBER)
        return arena_format(arena, "'%s' at '%s', which is not two numbers", door->map,
                            door->place);
    /* An input has an error of its own. */
    if (target->failure && target->is_input)
        return NULL;
    if (target->failure)
        return arena_format(arena, "'%s', which cannot be read: %s", door->map, target->failure);
    if (door->arrival == ARRIVES_AT_OBJECT && !has_object(game, target, door->place))
        return arena_format(arena, "'%s', which has no object '%s'%s", door->map, door->place,
                            suggest_object(game, target, door->place));
    if (!target->has_edges || door_arrives_inside(door, &target->grid))
        return NULL;
    return arena_format(arena, "%s %s of '%s', which has only %" PRId64 " x %" PRId64 " cells",
                        door->arrival == ARRIVES_AT_PIXEL ? "pixel" : "cell", door->place,
                        door->map, target->grid.columns, target->grid.rows);
}

static void check_door(struct game *game, const struct noted_door *noted, struct namesakes found)
{
    const struct door *door = &noted->door;
    struct problem problem = {RULE_BROKEN_DOOR, noted->place, .key = path_name(door->map)};
    const char *fault;
    if (!found.map) {
        fault = arena_format(game->arena, "'%s', but there is no such map%s", door->map,
                             suggest_map(game, door));
    } else if (found.rival) {
        fault = arena_format(game->arena, "'%s', which may be %s or %s; give its path", door->map,
                             found.map->path, found.rival->path);
    } else {
        fault = find_arrival_fault(game, door, noted_map_of(game, found.map));
        /* The map's name is left out, since the door is no worse if that map is renamed. */
        problem.key = door->place ? arena_format(game->arena, "at %s", door->place) : problem.key;
    }
    struct object owner = {.name = noted->owner.name, .id = noted->owner.id};
    if (fault)
        add_problem_as(game->checker, problem, "%s leads to %s", object_title(game->arena, &owner),
                       fault);
}

/* Only the doors of inputs are checked. Those of other maps still lead on, towards the inputs. */
static void follow_doors(struct game *game, const struct noted_map *map)
{
    const char *owner = owner_path(game, map);
    for (size_t i = 0; i < map->doors.count; i++) {
        struct namesakes found = find_map(game, owner, &map->doors.items[i].door);
        if (map->is_input)
            check_door(game, &map->doors.items[i], found);
        if (!found.map || found.rival)
            continue;
        noted_map_of(game, found.map);
        game_directory_add_door(game->directory, map->entry, found.map);
    }
    for (size_t i = 0; i < map->members.count; i++) {
        const struct noted_map *member = member_of(game, map, i);
        if (member)
            game_directory_add_member(game->directory, map->entry, member->entry);
    }
}

/* The start need not be an input either. */
static struct game_map *find_start(struct game *game, struct error *err)
{
    const char *name = game->checker->request->doors.start;
    if (file_has_type(game->files, name, FOLLOW_LINK, FILE_REGULAR))
        add_entry(game, name, false);
    /* The directory gains the map that a door of that name would lead to. */
    const char *owner = owner_path(game, game->checker->maps.items[0]);
    list_folder_of(game, owner, &(struct door){.map = name});
    find_map(game, owner, &(struct door){.map = name});
    struct game_map *start = game_directory_find_start(game->directory, name, err);
    if (start)
        noted_map_of(game, start);
    return start;
}

static void check_reach(struct checker *checker, struct game_map *start)
{
    game_map_reach(start);
    /* Nobody knows where the doors of a map that cannot be read would lead. */
    for (size_t i = 0; i < checker->maps.count; i++)
        if (checker->maps.items[i]->failure && checker->maps.items[i]->entry->distance != UNREACHED)
            return;
    for (size_t i = 0; i < checker->maps.count; i++) {
        const struct noted_map *map = checker->maps.items[i];
        if (map->is_input && !map->is_world && map->entry->distance == UNREACHED)
            add_problem_as(checker, (struct problem){RULE_UNREACHABLE_MAP, map->place, .key = ""},
                           "no doors lead here from %s", start->path);
    }
}

static int compare_maps(const void *left, const void *right)
{
    const struct noted_map *a = *(struct noted_map *const *)left;
    const struct noted_map *b = *(struct noted_map *const *)right;
    return strcmp(a->place.file, b->place.file);
}

static bool count_doors(struct checker *checker, struct lint_result *result, struct error *err)
{
    const struct door_options *options = &checker->request->doors;
    unsigned *parts_by_link =
        arena_allocate(&checker->scratch, options->links.count, sizeof(unsigned));
    for (size_t i = 0; i < checker->maps.count; i++) {
        const struct noted_map *map = checker->maps.items[i];
        result->door_count += map->doors.count;
        for (size_t k = 0; k < map->doors.count; k++)
            parts_by_link[map->doors.items[k].door.link] |= map->doors.items[k].door.parts;
    }
    return !checker->request->is_whole_game || links_check_use(options, parts_by_link, err);
}

bool check_doors(struct checker *checker, struct lint_result *result, struct error *err)
{
    size_t input_count = checker->maps.count;
    if (!count_doors(checker, result, err))
        return false;
    if (!input_count)
        return true;
    struct arena *arena = &checker->scratch;
    const struct file_source *files = checker->request->session.files;
    struct game game = {checker, arena, files, game_directory_new(arena, files),
                        .listed_folders = dictionary_new(arena)};
    qsort(checker->maps.items, input_count, sizeof(struct noted_map *), compare_maps);
    for (size_t i = 0; i < input_count; i++) {
        struct noted_map *map = checker->maps.items[i];
        map->entry = add_entry(&game, map->place.file, map->is_world);
        map->entry->data = map;
    }
    for (size_t i = 0; i < input_count; i++)
        list_folders(&game, checker->maps.items[i]);
    struct game_map *start = checker->request->doors.start ? find_start(&game, err) : NULL;
    if (checker->request->doors.start && !start)
        return false;
    for (size_t i = 0; i < (start ? checker->maps.count : input_count); i++) {
        if (i >= input_count)
            list_folders(&game, checker->maps.items[i]);
        follow_doors(&game, checker->maps.items[i]);
    }
    if (start) {
        check_reach(checker, start);
        result->start = keep_text(checker, start->path);
    }
    return true;
}
