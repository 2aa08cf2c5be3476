#include "webmap/site_folder.h"

#include "base/names.h"
#include "files/path.h"
#include "webmap/doors.h"
#include "webmap/pages/old_page.h"
#include "webmap/pages/site_index.h"

#include <string.h>

/* Its values are the inputs' paths. Of two maps with one folder, it has the first. */
static struct dictionary *index_by_folder(struct arena *arena,
                                          const struct place_index *place_indexes, size_t count)
{
    struct dictionary *inputs = dictionary_new(arena);
    for (size_t i = 0; i < count; i++) {
        const char **input = (const char **)dictionary_slot(inputs, place_indexes[i].folder,
                                                            strlen(place_indexes[i].folder));
        if (!*input)
            *input = place_indexes[i].path;
    }
    return inputs;
}

/* Numbers are no hindrance: the web tiles of `town` and of `town/1` lie at different depths. */
static bool is_name_in_map_folder(struct arena *arena, const char *name)
{
    static const char *const names[] = {PAGE_NAME, MARKERS_NAME, LAYERS_NAME};
    enum image_format format;
    if (web_tile_format_find(path_extension(name), &format))
        return !strcmp(path_stem(arena, name), THUMBNAIL_STEM);
    return name_is_among(name, names, COUNT_OF(names));
}

static bool check_name(struct arena *arena, const struct dictionary *inputs,
                       const struct place_index *map, struct error *err)
{
    static const char *const top_names[] = {PAGE_NAME, SCRIPT_NAME, STYLE_NAME, SEARCH_NAME};
    const char *folder = map->folder;
    const char *first = dictionary_find(inputs, folder, strlen(folder));
    if (first != map->path)
        return FAIL(err,
                    "both %s and %s would be shown in the site's folder '%s'; name a folder that "
                    "holds them both",
                    first, map->path, folder);
    const char *top = arena_substring(arena, folder, strcspn(folder, "/"));
    if (name_is_among(top, top_names, COUNT_OF(top_names)))
        return FAIL(err, "%s: the site needs the name '%s' for a file of its own", map->path, top);
    for (const char *slash = strchr(folder, '/'); slash; slash = strchr(slash + 1, '/')) {
        const char *outer = dictionary_find(inputs, folder, (size_t)(slash - folder));
        const char *name = arena_substring(arena, slash + 1, strcspn(slash + 1, "/"));
        if (outer && is_name_in_map_folder(arena, name))
            return FAIL(err, "%s: the site needs the name '%s' in the folder of %s", map->path,
                        name, outer);
    }
    return true;
}

bool site_folder_check_names(const struct place_index *place_indexes, size_t count,
                             struct error *err)
{
    struct arena scratch = {0};
    const struct dictionary *inputs = index_by_folder(&scratch, place_indexes, count);
    bool sound = true;
    for (size_t i = 0; sound && i < count; i++)
        sound = check_name(&scratch, inputs, &place_indexes[i], err);
    arena_free(&scratch);
    return sound;
}

struct sweep {
    const struct output_context *output;
    const char *top;
    const struct dictionary *kept;
    struct error *err;
};

/* A page says where in its site it lies, so another site inside this one's folder is safe. */
static bool holds_old_map(struct arena *arena, const char *path, const char *below)
{
    struct old_page page = old_page_read(arena, path);
    if (page.kind == OLD_PAGE_SITE_MAP)
        return !strcmp(page.site_folder, below);
    return page.kind == OLD_PAGE_LONE_MAP && !below[0];
}

/* It follows no link. `removed_any` is set if a map was removed here or further down. */
static bool sweep_folder(const struct sweep *sweep, const char *below, bool *removed_any)
{
    struct arena arena = {0};
    const char *path = below[0] ? path_join(&arena, sweep->top, below) : sweep->top;
    bool done = true, removed = false, has_page = false;
    for (const char **name = file_list_folder(&arena, &disk_files, path); done && *name; name++) {
        const char *member = path_join(&arena, path, *name);
        if (!strcmp(*name, PAGE_NAME))
            has_page = true;
        else if (strcmp(*name, ".git") != 0 &&
                 file_has_type(&disk_files, member, KEEP_LINK, FILE_FOLDER))
            done = sweep_folder(sweep, path_join(&arena, below, *name), &removed);
    }
    bool is_kept = dictionary_find(sweep->kept, below, strlen(below)) != NULL;
    if (done && has_page && !is_kept && holds_old_map(&arena, path, below)) {
        done = map_folder_clear(sweep->output, path, sweep->err);
        removed = true;
    }
    if (removed && below[0])
        system_remove_folder(path);
    *removed_any |= removed;
    arena_free(&arena);
    return done;
}

bool site_folder_remove_other_maps(const struct output_context *output, const char *path,
                                   const struct place_index *place_indexes, size_t count,
                                   struct error *err)
{
    struct arena scratch = {0};
    struct sweep sweep = {output, path, index_by_folder(&scratch, place_indexes, count), err};
    bool removed_any = false;
    bool done = sweep_folder(&sweep, "", &removed_any);
    arena_free(&scratch);
    return done;
}

static bool write_lone_map(const struct map_folder *folder, const struct session *session,
                           struct error *err)
{
    struct arena scratch = {0};
    bool was_site = old_page_read(&scratch, folder->path).kind == OLD_PAGE_SITE_INDEX;
    arena_free(&scratch);
    if (!map_folder_write(folder, session, err))
        return false;
    if (!was_site || folder->shard.number > 1)
        return true;
    const struct place_index top = {.path = session->world->path, .folder = ""};
    if (!site_folder_remove_other_maps(folder->output, folder->path, &top, 1, err))
        return false;
    return site_index_remove_shared(folder->output, folder->path, err);
}

bool site_folder_write_lone_map(const struct map_folder *folder, const struct session *session,
                                struct error *err)
{
    struct place_index place_index = {.path = session->world->path, .has_page = true};
    bool done = place_index_fill(&place_index, session, folder->options, err);
    if (done) {
        warn_of_unknown_properties(&place_index, 1, folder->options, folder->output->warnings);
        doors_connect(&place_index, 1, session->files, folder->output->warnings);
        struct map_folder indexed = *folder;
        indexed.place_index = &place_index;
        done = write_lone_map(&indexed, session, err);
    }
    place_index_free(&place_index);
    return done;
}
