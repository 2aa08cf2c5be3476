/* A link names a file, by its path or its name. That file may be shown in several pages: in its
 * own, and in those of the worlds that hold it. */
#include "webmap/doors.h"

#include "base/names.h"
#include "files/locate.h"
#include "files/path.h"

#include <inttypes.h>
#include <string.h>

#define WHOLE_WORLD SIZE_MAX

struct showing {
    const struct place_index *page;
    size_t member; /* It may be WHOLE_WORLD. */
};

struct map_file {
    const char *path;
    bool is_world;
    LIST(struct showing) showings;
};

/* The files that go by one name. Maps beat worlds, which are often named after one of them. */
struct namesakes {
    const struct map_file *file, *rival;
};

struct directory {
    struct arena arena;
    const struct file_source *files;
    struct dictionary *by_identity, *by_name;
    struct dictionary *objects; /* It takes each object_key() to a `struct candidates`. */
    const struct warning_sink *warnings;
};

static void add_name(struct directory *directory, const char *name, const struct map_file *file)
{
    const char *key = name_fold_case(&directory->arena, name_compose(&directory->arena, name));
    struct namesakes **known =
        (struct namesakes **)dictionary_slot(directory->by_name, key, strlen(key));
    if (!*known)
        *known = ARENA_NEW(&directory->arena, struct namesakes);
    const struct map_file *first = (*known)->file;
    if (!first || (first->is_world && !file->is_world))
        **known = (struct namesakes){file, NULL};
    else if (first != file && first->is_world == file->is_world)
        (*known)->rival = file;
}

/* A file goes by each ending of its path, with or without the extension. */
static void add_names(struct directory *directory, const struct map_file *file)
{
    for (const char *ending = file->path; ending; ending = strchr(ending, '/')) {
        ending += ending[0] == '/';
        add_name(directory, ending, file);
        add_name(directory, path_stem(&directory->arena, ending), file);
    }
}

static void add_showing(struct directory *directory, const char *path, struct showing showing)
{
    struct arena *arena = &directory->arena;
    const char *key = file_identity_key(arena, directory->files, path);
    if (!key)
        key = path;
    struct map_file **file =
        (struct map_file **)dictionary_slot(directory->by_identity, key, strlen(key));
    if (!*file) {
        *file = ARENA_NEW(arena, struct map_file);
        **file = (struct map_file){.path = path, .is_world = showing.member == WHOLE_WORLD};
        add_names(directory, *file);
    }
    ARENA_APPEND(arena, (*file)->showings, showing);
}

static const struct map_file *find_by_path(const struct directory *directory, struct arena *scratch,
                                           const char *path)
{
    const char *key = file_identity_key(scratch, directory->files, path);
    return key ? dictionary_find(directory->by_identity, key, strlen(key)) : NULL;
}

/* Looks beside the door's own map first, and then among all names. */
static struct namesakes find_file(const struct directory *directory, struct arena *scratch,
                                  const char *owner, const struct link *link)
{
    const char *name = path_with_slashes(scratch, link->map);
    const char *path = link->path ? link->path : path_beside(scratch, owner, name);
    const struct map_file *file = find_by_path(directory, scratch, path);
    if (!file)
        file = find_by_path(directory, scratch,
                            arena_format(scratch, "%s.%s", path, path_extension(owner)));
    if (file)
        return (struct namesakes){file, NULL};
    const char *key = name_fold_case(scratch, name_compose(scratch, name));
    const struct namesakes *named = dictionary_find(directory->by_name, key, strlen(key));
    if (named)
        return *named;
    const char *located = file_locate_whole_name(scratch, directory->files, path);
    return (struct namesakes){find_by_path(directory, scratch, located), NULL};
}

/* A player stays in the page if the map is there, and otherwise gets the map's own. */
static struct showing choose_showing(const struct map_file *file, const struct place_index *here)
{
    struct showing chosen = file->showings.items[0];
    for (size_t i = 0; i < file->showings.count; i++) {
        struct showing showing = file->showings.items[i];
        if (showing.page == here)
            return showing;
        if (chosen.page->is_world && !showing.page->is_world)
            chosen = showing;
    }
    return chosen;
}

enum naming { BY_NAME, BY_NAME_IN_ANY_CASE, BY_ID, NAMING_COUNT };

/* The first two objects that go by one name. */
struct candidates {
    const struct landmark *first, *second;
};

static const char *object_key(struct arena *scratch, struct showing showing, enum naming naming,
                              const char *name)
{
    if (naming == BY_NAME_IN_ANY_CASE)
        name = name_fold_case(scratch, name);
    return arena_format(scratch, "%p %zu %d %s", (const void *)showing.page, showing.member,
                        (int)naming, name);
}

static void add_object(struct directory *directory, struct showing showing,
                       const struct landmark *landmark)
{
    struct arena scratch = {0};
    const char *id = arena_format(&scratch, "%" PRId64, landmark->object_id);
    for (enum naming naming = BY_NAME; naming < NAMING_COUNT; naming++) {
        const char *key =
            object_key(&scratch, showing, naming, naming == BY_ID ? id : landmark->name);
        struct candidates **known =
            (struct candidates **)dictionary_slot(directory->objects, key, strlen(key));
        if (!*known)
            *known = ARENA_NEW(&directory->arena, struct candidates);
        if (!(*known)->first)
            (*known)->first = landmark;
        else if (!(*known)->second)
            (*known)->second = landmark;
    }
    arena_free(&scratch);
}

/* A door leads to itself only if no other object has the name. */
static const struct landmark *find_object(const struct directory *directory, struct arena *scratch,
                                          struct showing showing, const struct landmark *door)
{
    for (enum naming naming = BY_NAME; naming < NAMING_COUNT; naming++) {
        const char *key = object_key(scratch, showing, naming, door->link->object);
        const struct candidates *found = dictionary_find(directory->objects, key, strlen(key));
        if (found)
            return found->first == door && found->second ? found->second : found->first;
    }
    return NULL;
}

static struct door find_door(struct directory *directory, struct arena *scratch,
                             struct place_index *here, const struct landmark *marker)
{
    const struct link *link = marker->link;
    const char *owner = here->members.items[marker->member].path;
    struct namesakes found = find_file(directory, scratch, owner, link);
    if (!found.file) {
        warn(directory->warnings,
             "%s:%d: door '%s' leads nowhere: '%s' is not among the maps shown", owner, link->line,
             marker->name, link->map);
        return (struct door){0};
    }
    if (found.rival) {
        warn(directory->warnings,
             "%s:%d: door '%s' leads nowhere: '%s' may be %s or %s; give its path", owner,
             link->line, marker->name, link->map, found.file->path, found.rival->path);
        return (struct door){0};
    }
    struct showing showing = choose_showing(found.file, here);
    struct door door = {showing.page, path_stem(&here->arena, path_name(found.file->path)), NULL};
    if (link->object)
        door.landmark = find_object(directory, scratch, showing, marker);
    if (link->object && !door.landmark)
        warn(directory->warnings,
             "%s:%d: door '%s' leads to the whole of %s, whose picture has no object '%s'", owner,
             link->line, marker->name, found.file->path, link->object);
    if (!door.landmark && showing.page->is_world && showing.member != WHOLE_WORLD)
        door.landmark = &showing.page->members.items[showing.member].middle;
    return door;
}

static void add_page(struct directory *directory, const struct place_index *page)
{
    /* A broken input has no members, but may keep the page that it had. */
    if (page->is_world || !page->members.count)
        add_showing(directory, page->path, (struct showing){page, WHOLE_WORLD});
    for (size_t i = 0; i < page->members.count; i++)
        add_showing(directory, page->members.items[i].path, (struct showing){page, i});
    /* Markers come before other objects. */
    size_t marker_count = page->markers.count;
    for (size_t i = 0; i < marker_count + page->named_objects.count; i++) {
        const struct landmark *landmark = i < marker_count
                                              ? &page->markers.items[i]
                                              : &page->named_objects.items[i - marker_count];
        add_object(directory, (struct showing){page, landmark->member}, landmark);
        if (page->is_world)
            add_object(directory, (struct showing){page, WHOLE_WORLD}, landmark);
    }
}

void doors_connect(const place_index_list *maps, const struct file_source *files,
                   const struct warning_sink *warnings)
{
    struct directory directory = {.files = files, .warnings = warnings};
    directory.by_identity = dictionary_new(&directory.arena);
    directory.by_name = dictionary_new(&directory.arena);
    directory.objects = dictionary_new(&directory.arena);
    for (size_t i = 0; i < maps->count; i++)
        if (maps->items[i]->has_page)
            add_page(&directory, maps->items[i]);
    for (size_t i = 0; i < maps->count; i++) {
        for (size_t k = 0; k < maps->items[i]->markers.count; k++) {
            struct landmark *marker = &maps->items[i]->markers.items[k];
            struct arena scratch = {0};
            if (marker->link)
                marker->door = find_door(&directory, &scratch, maps->items[i], marker);
            arena_free(&scratch);
        }
    }
    arena_free(&directory.arena);
}
