#include "webmap/folder.h"

#include "files/file_source.h"
#include "files/path.h"
#include "platform/file_system.h"
#include "webmap/web_tile_file.h"

#include <errno.h>
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

enum { ZOOM_DEPTH, COLUMN_DEPTH, FILE_DEPTH };

/* -1 unless the name is a number below `end`, written as we would, and then `suffix`. */
static int64_t number_in(struct arena *arena, const char *name, const char *suffix, int64_t end)
{
    int64_t number = strtoll(name, NULL, 10);
    if (number < 0 || number >= end)
        return -1;
    const char *our_name = arena_format(arena, "%" PRId64 "%s", number, suffix);
    return strcmp(name, our_name) == 0 ? number : -1;
}

/* `numbers` has those of the folders that lead here. */
static bool list_below(const struct pyramid_levels *levels, const char *folder, int depth,
                       int64_t numbers[3], struct folder_listing *found, struct error *err)
{
    struct arena arena = {0};
    bool sound = true;
    const char **names = file_list_folder(&arena, &disk_files, folder);
    for (const char **name = names; sound && *name; name++) {
        numbers[depth] = number_in(&arena, *name, depth == FILE_DEPTH ? ".png" : "",
                                   depth == ZOOM_DEPTH ? MAX_ZOOM + 1 : 1 << MAX_ZOOM);
        const char *path = path_join(&arena, folder, *name);
        struct file_status status;
        if (numbers[depth] < 0 || !file_get_status(&disk_files, path, KEEP_LINK, &status))
            continue;
        struct web_tile first = {(int)numbers[0], numbers[1], numbers[2]};
        bool is_link = status.type == FILE_LINK;
        if (depth == FILE_DEPTH) {
            if (is_link || status.type == FILE_REGULAR)
                LIST_APPEND(found->web_tiles, web_tile_key(first));
            if (is_link)
                LIST_APPEND(found->links, web_tile_key(first));
        } else if (status.type == FILE_FOLDER) {
            sound = list_below(levels, path, depth + 1, numbers, found, err);
        } else if (is_link && web_tile_is_wanted(levels, first)) {
            sound = FAIL(err, "%s: refusing to write pieces through a symlink; remove it", path);
        }
    }
    numbers[depth] = 0;
    arena_free(&arena);
    return sound;
}

bool folder_list(const struct pyramid_request *request, struct folder_listing *found,
                 struct error *err)
{
    bool sound =
        list_below(&request->levels, request->folder, ZOOM_DEPTH, (int64_t[3]){0}, found, err);
    web_tile_keys_sort(&found->web_tiles);
    web_tile_keys_sort(&found->links);
    return sound;
}

static bool is_ours(const char *folder, struct web_tile tile)
{
    struct arena scratch = {0};
    uint64_t fingerprint;
    bool ours = web_tile_file_read_mark(web_tile_path(&scratch, folder, tile), &fingerprint);
    arena_free(&scratch);
    return ours;
}

bool folder_has_own_web_tile(const char *folder, const struct folder_listing *found)
{
    for (size_t i = 0; i < found->web_tiles.count; i++)
        if (is_ours(folder, web_tile_of_key(found->web_tiles.items[i])))
            return true;
    return false;
}

static bool remove_web_tile(const struct pyramid_request *request, struct web_tile tile,
                            struct error *err)
{
    struct arena scratch = {0};
    struct error refusal;
    const char *path = web_tile_path(&scratch, request->folder, tile);
    bool done = true;
    if (request->may_change(request->context, path, &refusal)) {
        bool removed = system_remove_file(path);
        if (!removed && errno != ENOENT)
            done = FAIL(err, "%s: cannot remove this old piece: %s", path, strerror(errno));
    }
    /* Folders go once they are empty, unless another shard might be about to write there. */
    const char *column = path_folder(&scratch, path);
    if (!request->takes_part ||
        !web_tile_is_wanted(&request->levels, (struct web_tile){tile.zoom, tile.x, 0}))
        system_remove_folder(column);
    if (!request->takes_part ||
        !web_tile_is_wanted(&request->levels, (struct web_tile){tile.zoom, 0, 0}))
        system_remove_folder(arena_format(&scratch, "%s/%d", request->folder, tile.zoom));
    arena_free(&scratch);
    return done;
}

static bool web_tile_exists(const char *folder, struct web_tile tile)
{
    struct arena scratch = {0};
    bool exists = file_exists(&disk_files, web_tile_path(&scratch, folder, tile));
    arena_free(&scratch);
    return exists;
}

bool folder_remove_links(const struct pyramid_request *request, const struct folder_listing *found,
                         struct error *err)
{
    for (size_t i = 0; i < found->links.count; i++) {
        struct web_tile tile = web_tile_of_key(found->links.items[i]);
        if (!pyramid_takes(request, tile))
            continue;
        bool goes = web_tile_is_wanted(&request->levels, tile) || is_ours(request->folder, tile) ||
                    !web_tile_exists(request->folder, tile);
        if (goes && !remove_web_tile(request, tile, err))
            return false;
    }
    return true;
}

static void warn_of_stale(const struct pyramid_request *request, struct web_tile tile,
                          const struct warning_sink *warnings)
{
    struct arena scratch = {0};
    warn(warnings,
         "%s: this is no longer part of the map, but stays, since it is not as tmrender wrote it; "
         "delete it if another viewer shows this folder",
         web_tile_path(&scratch, request->folder, tile));
    arena_free(&scratch);
}

bool folder_remove_stale(const struct pyramid_request *request, const struct folder_listing *found,
                         const web_tile_keys *present, const struct warning_sink *warnings,
                         struct error *err)
{
    for (size_t i = 0; i < found->web_tiles.count; i++) {
        struct web_tile tile = web_tile_of_key(found->web_tiles.items[i]);
        if (!pyramid_takes(request, tile) || web_tile_keys_have(present, tile))
            continue;
        if (is_ours(request->folder, tile)) {
            if (!remove_web_tile(request, tile, err))
                return false;
        } else if (web_tile_exists(request->folder, tile)) {
            warn_of_stale(request, tile, warnings);
        }
    }
    return true;
}
