#include "webmap/site_folder.h"

#include "base/names.h"
#include "files/path.h"
#include "webmap/map_folder.h"

#include <stdlib.h>
#include <string.h>
#include <yajl/yajl_tree.h>

/* Its values are the inputs' paths. Of two maps with one folder, it has the first. */
static struct dictionary *index_by_folder(struct arena *arena, const place_index_list *maps)
{
    struct dictionary *inputs = dictionary_new(arena);
    for (size_t i = 0; i < maps->count; i++) {
        const struct place_index *map = maps->items[i];
        const char **input =
            (const char **)dictionary_slot(inputs, map->folder, strlen(map->folder));
        if (!*input)
            *input = map->path;
    }
    return inputs;
}

/* Numbers are no hindrance: the pieces of `town` and of `town/1` lie at different depths. */
static bool check_name(struct arena *arena, const struct dictionary *inputs,
                       const struct place_index *map, struct error *err)
{
    static const char *const top_names[] = {PAGE_NAME, SCRIPT_NAME, STYLE_NAME, SEARCH_NAME,
                                            NO_JEKYLL_NAME};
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
        if (outer && map_files_reserve(name))
            return FAIL(err, "%s: the site needs the name '%s' in the folder of %s", map->path,
                        name, outer);
    }
    return true;
}

bool site_folder_check_names(const place_index_list *maps, struct error *err)
{
    struct arena scratch = {0};
    const struct dictionary *inputs = index_by_folder(&scratch, maps);
    bool sound = true;
    for (size_t i = 0; sound && i < maps->count; i++)
        sound = check_name(&scratch, inputs, maps->items[i], err);
    arena_free(&scratch);
    return sound;
}

/* Returns the JSON of the page in that folder below `top`, or NULL unless it is a web map's page.
 * The caller frees it. */
static yajl_val read_page_data(const char *top, const char *folder)
{
    static const char generator[] = "<meta name=\"generator\" content=\"tmrender pyramid\">";
    static const char opening[] = "type=\"application/json\">";
    struct arena scratch = {0};
    const char *path = path_join(&scratch, path_join(&scratch, top, folder), PAGE_NAME);
    struct bytes page = {0};
    struct error ignored;
    file_read_whole(&disk_files, path, &page, &ignored);
    bytes_append(&page, "", 1);
    char *text = strstr((char *)page.items, generator);
    if (text)
        text = strstr(text, opening);
    yajl_val data = NULL;
    if (text) {
        text += strlen(opening);
        text[strcspn(text, "<")] = 0; /* The JSON has no '<' of its own. */
        data = yajl_tree_parse(text, NULL, 0);
    }
    free(page.items);
    arena_free(&scratch);
    return data;
}

/* Only the page of a map has a width. */
bool site_folder_has_index(const char *top)
{
    yajl_val data = read_page_data(top, "");
    bool is_index = data && !yajl_tree_get(data, (const char *[]){"width", NULL}, yajl_t_number);
    yajl_tree_free(data);
    return is_index;
}

/* A page says where in its site it lies, so another site or a lone map inside this one's folder is
 * not taken for part of it. A lone map's page lies at "". */
bool site_folder_has_map(const char *top, const char *folder)
{
    yajl_val data = read_page_data(top, folder);
    bool is_map = yajl_tree_get(data, (const char *[]){"width", NULL}, yajl_t_number) != NULL;
    yajl_val place = yajl_tree_get(data, (const char *[]){"site", "folder", NULL}, yajl_t_string);
    bool has_map = is_map && !strcmp(place ? place->u.string : "", folder);
    yajl_tree_free(data);
    return has_map;
}

struct sweep {
    const struct output_context *output;
    const char *top;
    const struct dictionary *kept;
    struct error *err;
};

/* The page goes last, since it is how an interrupted removal is found again. A page that may not be
 * removed keeps its pieces. */
static bool remove_map(const struct sweep *sweep, struct arena *arena, const char *path)
{
    const struct output_context *output = sweep->output;
    const char *page = path_join(arena, path, PAGE_NAME);
    struct error refusal;
    if (overwrite_allows(output->overwrite_rule, page, OVERWRITE_OURS, &refusal) &&
        !map_folder_clear(output, path, sweep->err))
        return false;
    return overwrite_remove_stale(output->overwrite_rule, page, output->warnings, sweep->err);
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
    if (done && has_page && !is_kept && site_folder_has_map(sweep->top, below)) {
        done = remove_map(sweep, &arena, path);
        removed = true;
    }
    if (removed && below[0])
        system_remove_folder(path);
    *removed_any |= removed;
    arena_free(&arena);
    return done;
}

bool site_folder_remove_other_maps(const struct output_context *output, const char *top,
                                   const place_index_list *maps, struct error *err)
{
    struct arena scratch = {0};
    struct sweep sweep = {output, top, index_by_folder(&scratch, maps), err};
    bool removed_any = false;
    bool done = sweep_folder(&sweep, "", &removed_any);
    arena_free(&scratch);
    return done;
}
