/* The rules about where doors lead, and which maps they reach. */
#include "files/locate.h"
#include "files/path.h"
#include "game/directory.h"
#include "lint/checker.h"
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
    LIST(const struct noted_door *) entrances; /* These are the inputs' doors that lead here. */
    bool has_door_to_object;                   /* One of those names an object. */
};

static bool names_world(const char *path)
{
    return !strcasecmp(path_extension(path), "world");
}

/* The lists are in the scratch arena, and only the texts are kept. */
static void note_object(struct checker *checker, const struct element *element,
                        struct noted_map *noted)
{
    struct arena *scratch = &checker->scratch;
    struct noted_object owner = {keep_text(checker, element->object->name), element->object->id};
    ARENA_APPEND(scratch, noted->objects, owner);
    door_list doors = doors_in_properties(scratch, &checker->request->doors,
                                          object_properties(scratch, element->object));
    for (size_t i = 0; i < doors.count; i++) {
        struct door *door = &doors.items[i];
        door->property = keep_text(checker, door->property);
        door->map = keep_text(checker, door->map);
        door->path = keep_text(checker, door->path);
        door->place = keep_text(checker, door->place);
        ARENA_APPEND(scratch, noted->doors,
                     (struct noted_door){*door, owner, location_of(checker, element)});
    }
}

static struct noted_map *note_map(struct checker *checker, const struct element *element)
{
    const struct map *map = element->map;
    const struct world *world = element->world;
    struct noted_map *noted = ARENA_NEW(checker->arena, struct noted_map);
    ARENA_APPEND(checker->arena, checker->maps, noted);
    noted->place = location_of(checker, element);
    noted->is_world = world || names_world(element->file);
    noted->failure = keep_text(checker, element->failure);
    for (size_t i = 0; world && i < world->map_count; i++)
        ARENA_APPEND(checker->arena, noted->members, keep_text(checker, world->maps[i].map->path));
    if (!map)
        return noted;
    noted->has_edges = !map->infinite;
    noted->grid = map->grid;
    for (const struct layer *layer = map->layers; layer; layer = layer->next) {
        struct element of_layer = layer_element(element, layer);
        for (size_t i = 0; i < layer->object_count; i++) {
            struct element object = object_element(&of_layer, &layer->objects[i]);
            note_object(checker, &object, noted);
        }
    }
    noted->objects.items = arena_copy(checker->arena, noted->objects.items, noted->objects.count,
                                      sizeof(struct noted_object));
    noted->doors.items = arena_copy(checker->arena, noted->doors.items, noted->doors.count,
                                    sizeof(struct noted_door));
    return noted;
}

void note_doors(struct checker *checker, const struct element *element)
{
    const struct door_options *options = &checker->request->doors;
    if (options->links.count || options->start)
        note_map(checker, element)->is_input = true;
}

/* The maps that have been noted are the checker's, and that list grows as doors lead out of the
 * inputs. The `data` of a directory's entry is its `struct noted_map`, once it has been read. */
struct game {
    struct checker *checker;
    struct arena *arena;
    const struct file_source *files;
    struct game_directory *directory;
    struct dictionary *listed_folders;
    struct game_directory *all_maps;   /* It has the whole game, and is made when it is needed. */
    string_list stems;                 /* These are the names of the maps, for suggestions. */
    const struct dictionary *spelling; /* It is of those, and is made when it is needed. */
};

static struct game_map *add_entry(struct game *game, struct game_directory *directory,
                                  const char *path, bool is_world)
{
    ARENA_APPEND(game->arena, game->stems, path_stem(game->arena, path_name(path)));
    return game_directory_add(directory, path, is_world);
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
            struct game_map *entry = add_entry(game, game->directory, file, is_world);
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

/* The game is the folders of its project file, if it has one. Of files that may be another
 * program's, only those count that have the `extension` of the game's maps. */
static struct game_directory *list_all_maps(struct game *game, const char *extension)
{
    const struct lint_request *request = game->checker->request;
    const char *project = request->session.scene.project_classes.project;
    struct input_request search = {.excludes = request->excludes, .takes_worlds = true};
    struct input_files found = {0};
    if (project)
        inputs_of_project(game->arena, game->files, project, NULL, &search.names, IGNORE_ERROR);
    else if (request->game_folder)
        ARENA_APPEND(game->arena, search.names, request->game_folder);
    inputs_gather(game->arena, game->files, &search, &found, IGNORE_ERROR);
    struct game_directory *directory = game_directory_new(game->arena, game->files);
    for (size_t i = 0; i < found.list.count; i++) {
        struct input_file file = found.list.items[i];
        if (file.failure ||
            (file.may_be_foreign && strcasecmp(path_extension(file.path), extension) != 0))
            continue;
        add_entry(game, directory, path_skip_current_folder(file.path), names_world(file.path));
    }
    return directory;
}

/* A name that leads nowhere else may mean a map anywhere in the game. */
static struct namesakes find_map(struct game *game, const char *owner, const struct door *door)
{
    struct namesakes found = game_directory_find(game->directory, owner, door);
    if (found.map)
        return found;
    if (!game->all_maps)
        game->all_maps = list_all_maps(game, path_extension(owner));
    found = game_directory_find(game->all_maps, owner, door);
    if (found.map && !found.rival)
        found.map = add_entry(game, game->directory, found.map->path, found.map->is_world);
    return found;
}

/* Returns NULL if the file is not there, which is another rule's problem. */
static struct noted_map *member_of(struct game *game, const struct noted_map *world, size_t index)
{
    const char *path = file_locate_readable(game->arena, game->files, world->members.items[index]);
    return path ? noted_map_of(game, game_directory_add(game->directory, path, false)) : NULL;
}

/* The map's name is left out of a door's key if it can be, since the door is no worse if that map
 * is renamed. `fault` is what follows "leads to". */
static void report_door(struct game *game, struct arena *scratch, const struct noted_door *noted,
                        bool has_map, const char *fault)
{
    const struct door *door = &noted->door;
    struct problem problem = {RULE_BROKEN_DOOR, noted->place, .key = path_name(door->map)};
    if (has_map && door->place)
        problem.key = arena_format(scratch, "at %s", door->place);
    struct object owner = {.name = noted->owner.name, .id = noted->owner.id};
    add_problem_as(game->checker, problem, "%s leads to %s", object_title(scratch, &owner), fault);
}

/* Returns why the door's name means no one map. */
static const char *describe_lost_map(struct game *game, struct arena *scratch,
                                     const struct door *door, struct namesakes found)
{
    if (found.rival)
        return arena_format(scratch, "'%s', which may be %s or %s; give its path", door->map,
                            found.map->path, found.rival->path);
    if (!game->spelling)
        game->spelling = spelling_of(game->arena, game->stems);
    const char *name = path_name(door->map);
    const char *stem = may_be_tiled_file(name) ? path_stem(scratch, name) : name;
    return arena_format(scratch, "'%s', but there is no such map%s", door->map,
                        suggestion(scratch, spelling_find(game->spelling, stem)));
}

/* A map and its objects, which in a world are its members'. It lasts while the doors that lead
 * there are checked. */
struct target {
    struct arena arena;
    const struct noted_map *map;
    struct game_directory *objects;
    string_list names;
    const struct dictionary *spelling; /* It is of those names, and is made when it is needed. */
};

static void add_objects(struct target *target, const struct noted_map *map)
{
    for (size_t i = 0; map && i < map->objects.count; i++) {
        const struct noted_object *object = &map->objects.items[i];
        game_directory_add_object(target->objects, NULL, object->name, object->id, object);
        ARENA_APPEND(&target->arena, target->names, object->name);
    }
}

/* Returns NULL if the door can arrive where it says. */
static const char *find_arrival_fault(struct target *target, const struct door *door)
{
    struct arena *arena = &target->arena;
    const struct noted_map *map = target->map;
    if (door->arrival == ARRIVES_AT_NO_NUMBER)
        return arena_format(arena, "'%s' at '%s', which is not two numbers", door->map,
                            door->place);
    /* An input has an error of its own. */
    if (map->failure && map->is_input)
        return NULL;
    if (map->failure)
        return arena_format(arena, "'%s', which cannot be read: %s", door->map, map->failure);
    if (door->arrival == ARRIVES_AT_OBJECT &&
        !game_directory_find_object(target->objects, NULL, door->place, NULL)) {
        if (!target->spelling)
            target->spelling = spelling_of(arena, target->names);
        return arena_format(arena, "'%s', which has no object '%s'%s", door->map, door->place,
                            suggestion(arena, spelling_find(target->spelling, door->place)));
    }
    if (!map->has_edges || door_arrives_inside(door, &map->grid))
        return NULL;
    return arena_format(arena, "%s %s of '%s', which has only %" PRId64 " x %" PRId64 " cells",
                        door->arrival == ARRIVES_AT_PIXEL ? "pixel" : "cell", door->place,
                        door->map, map->grid.columns, map->grid.rows);
}

static void check_entrances(struct game *game, const struct noted_map *map)
{
    struct target target = {.map = map};
    target.objects = game_directory_new(&target.arena, game->files);
    if (map->has_door_to_object) {
        add_objects(&target, map);
        for (size_t i = 0; i < map->members.count; i++)
            add_objects(&target, member_of(game, map, i));
    }
    for (size_t i = 0; i < map->entrances.count; i++) {
        const char *fault = find_arrival_fault(&target, &map->entrances.items[i]->door);
        if (fault)
            report_door(game, &target.arena, map->entrances.items[i], true, fault);
    }
    arena_free(&target.arena);
}

/* Only the doors of inputs are checked. Those of other maps still lead on, towards the inputs. */
static void follow_doors(struct game *game, const struct noted_map *map)
{
    const char *owner = owner_path(game, map);
    for (size_t i = 0; i < map->doors.count; i++) {
        const struct noted_door *noted = &map->doors.items[i];
        struct namesakes found = find_map(game, owner, &noted->door);
        if (found.map && !found.rival) {
            struct noted_map *target = noted_map_of(game, found.map);
            game_directory_add_door(game->directory, map->entry, found.map);
            if (map->is_input)
                ARENA_APPEND(game->arena, target->entrances, noted);
            target->has_door_to_object |= noted->door.arrival == ARRIVES_AT_OBJECT;
        } else if (map->is_input) {
            struct arena scratch = {0};
            report_door(game, &scratch, noted, false,
                        describe_lost_map(game, &scratch, &noted->door, found));
            arena_free(&scratch);
        }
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
        add_entry(game, game->directory, name, false);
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
        map->entry = add_entry(&game, game.directory, map->place.file, map->is_world);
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
    for (size_t i = 0; i < checker->maps.count; i++)
        check_entrances(&game, checker->maps.items[i]);
    if (start) {
        check_reach(checker, start);
        result->start = keep_text(checker, start->path);
    }
    return true;
}
