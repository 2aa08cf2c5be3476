#include "webmap/folder.h"

#include "files/path.h"
#include "webmap/web_tile_file.h"

#include <errno.h>
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

enum { ZOOM_DEPTH, COLUMN_DEPTH, FILE_DEPTH };

/* -1 unless the name is a number below `end`, written as we would, and then `suffix`. */
static int64_t number_in(struct arena *arena, const char *name, const char *suffix, int64_t end)
{
    int64_t number = strtoll(name, NULL, 10);
    return number >= 0 && number < end &&
                   !strcmp(name, arena_format(arena, "%" PRId64 "%s", number, suffix))
               ? number
               : -1;
}

/* `numbers` has those of the folders that lead here. */
static bool list_below(const struct pyramid_layout *layout, const char *folder, int depth,
                       int64_t numbers[3], struct folder_listing *found, struct error *err)
{
    struct arena arena = {0};
    bool sound = true;
    for (const char **name = path_list_folder(&arena, folder); sound && *name; name++) {
        numbers[depth] = number_in(&arena, *name, depth == FILE_DEPTH ? ".png" : "",
                                   depth == ZOOM_DEPTH ? HIGHEST_ZOOM + 1 : 1 << HIGHEST_ZOOM);
        const char *path = path_join(&arena, folder, *name);
        struct stat status;
        if (numbers[depth] < 0 || lstat(path, &status))
            continue;
        struct piece first = {(int)numbers[0], numbers[1], numbers[2]};
        bool is_link = S_ISLNK(status.st_mode);
        if (depth == FILE_DEPTH) {
            if (is_link || S_ISREG(status.st_mode))
                LIST_APPEND(found->pieces, piece_key(first));
            if (is_link)
                LIST_APPEND(found->links, piece_key(first));
        } else if (S_ISDIR(status.st_mode)) {
            sound = list_below(layout, path, depth + 1, numbers, found, err);
        } else if (is_link && piece_is_wanted(layout, first)) {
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
        list_below(&request->layout, request->folder, ZOOM_DEPTH, (int64_t[3]){0}, found, err);
    piece_keys_sort(&found->pieces);
    piece_keys_sort(&found->links);
    return sound;
}

static bool is_ours(const char *folder, struct piece piece)
{
    struct arena scratch = {0};
    uint64_t fingerprint;
    bool ours = piece_file_read_mark(piece_path(&scratch, folder, piece), &fingerprint);
    arena_free(&scratch);
    return ours;
}

bool folder_has_own_piece(const char *folder, const struct folder_listing *found)
{
    for (size_t i = 0; i < found->pieces.count; i++)
        if (is_ours(folder, piece_of_key(found->pieces.items[i])))
            return true;
    return false;
}

static bool remove_piece(const struct pyramid_request *request, struct piece piece,
                         struct error *err)
{
    struct arena scratch = {0};
    struct error refusal;
    const char *path = piece_path(&scratch, request->folder, piece);
    bool done = !request->may_change(request->context, path, &refusal) || !unlink(path) ||
                errno == ENOENT ||
                FAIL(err, "%s: cannot remove this old piece: %s", path, strerror(errno));
    /* Folders go once they are empty, unless another shard might be about to write there. */
    const char *column = path_folder(&scratch, path);
    if (!request->takes_part ||
        !piece_is_wanted(&request->layout, (struct piece){piece.zoom, piece.x, 0}))
        rmdir(column);
    if (!request->takes_part ||
        !piece_is_wanted(&request->layout, (struct piece){piece.zoom, 0, 0}))
        rmdir(arena_format(&scratch, "%s/%d", request->folder, piece.zoom));
    arena_free(&scratch);
    return done;
}

static bool piece_exists(const char *folder, struct piece piece)
{
    struct arena scratch = {0};
    bool exists = !access(piece_path(&scratch, folder, piece), F_OK);
    arena_free(&scratch);
    return exists;
}

bool folder_remove_links(const struct pyramid_request *request, const struct folder_listing *found,
                         struct error *err)
{
    for (size_t i = 0; i < found->links.count; i++) {
        struct piece piece = piece_of_key(found->links.items[i]);
        if (!pyramid_takes(request, piece))
            continue;
        bool goes = piece_is_wanted(&request->layout, piece) || is_ours(request->folder, piece) ||
                    !piece_exists(request->folder, piece);
        if (goes && !remove_piece(request, piece, err))
            return false;
    }
    return true;
}

static void warn_of_stale(const struct pyramid_request *request, struct piece piece,
                          warning_sink warnings)
{
    struct arena scratch = {0};
    warn(warnings,
         "%s: this is no longer part of the map, but stays, since it is not as tmrender wrote it; "
         "delete it if another viewer shows this folder",
         piece_path(&scratch, request->folder, piece));
    arena_free(&scratch);
}

bool folder_remove_stale(const struct pyramid_request *request, const struct folder_listing *found,
                         const piece_keys *present, warning_sink warnings, struct error *err)
{
    for (size_t i = 0; i < found->pieces.count; i++) {
        struct piece piece = piece_of_key(found->pieces.items[i]);
        if (!pyramid_takes(request, piece) || piece_keys_have(present, piece))
            continue;
        if (is_ours(request->folder, piece)) {
            if (!remove_piece(request, piece, err))
                return false;
        } else if (piece_exists(request->folder, piece)) {
            warn_of_stale(request, piece, warnings);
        }
    }
    return true;
}
