#include "webmap/tiles/tile_folder.h"

#include "files/file_source.h"
#include "files/path.h"
#include "platform/file_system.h"
#include "webmap/tiles/web_tile_file.h"

#include <errno.h>
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

enum { ZOOM_DEPTH, COLUMN_DEPTH, FILE_DEPTH };

int64_t folder_number(struct arena *arena, const char *name, int64_t end)
{
    int64_t number = strtoll(name, NULL, 10);
    if (number < 0 || number >= end)
        return -1;
    return strcmp(name, arena_format(arena, "%" PRId64, number)) == 0 ? number : -1;
}

/* `numbers` has those of the folders that lead here. */
static bool list_below(const struct pyramid_levels *levels, const char *folder, int depth,
                       int64_t numbers[3], found_tile_list *found, struct error *err)
{
    struct arena arena = {0};
    bool sound = true;
    const char **names = file_list_folder(&arena, &disk_files, folder);
    for (const char **name = names; sound && *name; name++) {
        enum image_format format = FORMAT_PNG;
        if (depth == FILE_DEPTH && !web_tile_format_find(path_extension(*name), &format))
            continue;
        numbers[depth] =
            folder_number(&arena, depth == FILE_DEPTH ? path_stem(&arena, *name) : *name,
                          depth == ZOOM_DEPTH ? MAX_ZOOM + 1 : 1 << MAX_ZOOM);
        const char *path = path_join(&arena, folder, *name);
        struct file_status status;
        if (numbers[depth] < 0 || !file_get_status(&disk_files, path, KEEP_LINK, &status))
            continue;
        struct web_tile first = {(int)numbers[0], numbers[1], numbers[2]};
        bool is_link = status.type == FILE_LINK;
        if (depth == FILE_DEPTH) {
            if (is_link || status.type == FILE_REGULAR)
                LIST_APPEND(*found, (struct found_tile){first, format, is_link});
        } else if (status.type == FILE_FOLDER) {
            sound = list_below(levels, path, depth + 1, numbers, found, err);
        } else if (is_link && web_tile_is_wanted(levels, first)) {
            sound = FAIL(err, "%s: " SYMLINK_REFUSAL, path);
        }
    }
    numbers[depth] = 0;
    arena_free(&arena);
    return sound;
}

bool tile_folder_list(const struct pyramid_request *request, found_tile_list *found,
                      struct error *err)
{
    return list_below(&request->levels, request->folder, ZOOM_DEPTH, (int64_t[3]){0}, found, err);
}

bool found_tile_is_wanted(const struct pyramid_request *request, struct found_tile found)
{
    return found.format == request->encoding.format &&
           web_tile_is_wanted(&request->levels, found.tile);
}

bool tile_folder_has_own(const char *folder, const found_tile_list *found)
{
    bool has_own = false;
    for (size_t i = 0; !has_own && i < found->count; i++) {
        struct arena scratch = {0};
        has_own = web_tile_file_is_intact(
            web_tile_path(&scratch, folder, found->items[i].tile, found->items[i].format));
        arena_free(&scratch);
    }
    return has_own;
}

static bool remove_web_tile(const struct pyramid_request *request, struct web_tile tile,
                            const char *path, struct error *err)
{
    struct error refusal;
    if (!overwrite_allows_name(request->overwrite_rule, path, &refusal))
        return true;
    bool removed = system_remove_file(path);
    if (!removed && errno != ENOENT)
        return FAIL(err, "%s: cannot remove this old piece: %s", path, strerror(errno));
    /* Folders go once they are empty, unless another shard might be about to write there. */
    struct arena scratch = {0};
    bool is_alone = request->shard.count <= 1;
    if (is_alone || !web_tile_is_wanted(&request->levels, (struct web_tile){tile.zoom, tile.x, 0}))
        system_remove_folder(path_folder(&scratch, path));
    if (is_alone || !web_tile_is_wanted(&request->levels, (struct web_tile){tile.zoom, 0, 0}))
        system_remove_folder(arena_format(&scratch, "%s/%d", request->folder, tile.zoom));
    arena_free(&scratch);
    return true;
}

bool tile_folder_remove_links(const struct pyramid_request *request, const found_tile_list *found,
                              struct error *err)
{
    bool done = true;
    for (size_t i = 0; done && i < found->count; i++) {
        struct found_tile link = found->items[i];
        if (!link.is_link || !pyramid_takes(request, link.tile))
            continue;
        struct arena scratch = {0};
        const char *path = web_tile_path(&scratch, request->folder, link.tile, link.format);
        if (found_tile_is_wanted(request, link) || web_tile_file_is_intact(path) ||
            !file_exists(&disk_files, path))
            done = remove_web_tile(request, link.tile, path, err);
        arena_free(&scratch);
    }
    return done;
}

bool tile_folder_remove_stale(const struct pyramid_request *request, const found_tile_list *found,
                              const listed_tiles *present, const struct warning_sink *warnings,
                              struct error *err)
{
    bool done = true;
    for (size_t i = 0; done && i < found->count; i++) {
        struct found_tile old = found->items[i];
        bool is_present =
            old.format == request->encoding.format && listed_tiles_find(present, old.tile);
        if (is_present || !pyramid_takes(request, old.tile))
            continue;
        struct arena scratch = {0};
        const char *path = web_tile_path(&scratch, request->folder, old.tile, old.format);
        if (web_tile_file_is_intact(path))
            done = remove_web_tile(request, old.tile, path, err);
        else if (file_exists(&disk_files, path))
            warn(warnings,
                 "%s: this is no longer part of the map, but stays, since it is not as tmrender "
                 "wrote it; delete it if another viewer shows this folder",
                 path);
        arena_free(&scratch);
    }
    return done;
}

bool tile_folder_clear(const char *folder, const struct overwrite_rule *rule,
                       const struct warning_sink *warnings, struct error *err)
{
    /* A pyramid of no size wants no tile. */
    const struct pyramid_request nothing = {.folder = folder, .overwrite_rule = rule};
    found_tile_list found = {0};
    bool done = tile_folder_list(&nothing, &found, err);
    if (done)
        done = tile_folder_remove_links(&nothing, &found, err);
    if (done)
        done = tile_folder_remove_stale(&nothing, &found, &(listed_tiles){0}, warnings, err);
    free(found.items);
    return done;
}
