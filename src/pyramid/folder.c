#include "pyramid/folder.h"

#include "base/path.h"
#include "pyramid/piece_file.h"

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
static void list_below(const char *folder, int depth, int64_t numbers[3], piece_keys *found)
{
    struct arena arena = {0};
    for (const char **name = path_list_folder(&arena, folder); *name; name++) {
        numbers[depth] = number_in(&arena, *name, depth == FILE_DEPTH ? ".png" : "",
                                   depth == ZOOM_DEPTH ? HIGHEST_ZOOM + 1 : 1 << HIGHEST_ZOOM);
        const char *path = arena_format(&arena, "%s/%s", folder, *name);
        struct stat status;
        if (numbers[depth] < 0 || lstat(path, &status))
            continue;
        if (depth < FILE_DEPTH && S_ISDIR(status.st_mode))
            list_below(path, depth + 1, numbers, found);
        else if (depth == FILE_DEPTH && S_ISREG(status.st_mode))
            LIST_APPEND(*found, piece_key((struct piece){(int)numbers[0], numbers[1], numbers[2]}));
    }
    arena_free(&arena);
}

piece_keys folder_list_pieces(const char *folder)
{
    piece_keys found = {0};
    list_below(folder, ZOOM_DEPTH, (int64_t[3]){0}, &found);
    piece_keys_sort(&found);
    return found;
}

static bool is_ours(const char *folder, struct piece piece)
{
    struct arena scratch = {0};
    uint64_t fingerprint;
    bool ours = piece_file_read_mark(piece_path(&scratch, folder, piece), &fingerprint);
    arena_free(&scratch);
    return ours;
}

bool folder_check(const struct pyramid_request *request, const piece_keys *found, bool has_viewer,
                  struct error *err)
{
    bool folder_is_ours = has_viewer, allowed = true;
    for (size_t i = 0; !folder_is_ours && i < found->count; i++)
        folder_is_ours = is_ours(request->folder, piece_of_key(found->items[i]));
    for (size_t i = 0; allowed && i < found->count; i++) {
        struct piece piece = piece_of_key(found->items[i]);
        if (!piece_is_wanted(&request->layout, piece))
            continue;
        struct arena scratch = {0};
        const char *path = piece_path(&scratch, request->folder, piece);
        /* A file that has gone since was a stale piece of ours, which another shard removed. */
        allowed = request->may_change(request->context, path, err) &&
                  (folder_is_ours || access(path, F_OK) ||
                   FAIL(err,
                        "%s: refusing to replace a file that tmrender did not write; choose "
                        "another folder",
                        path));
        arena_free(&scratch);
    }
    return allowed;
}

static bool remove_piece(const struct pyramid_request *request, struct piece piece,
                         struct error *err)
{
    struct arena scratch = {0};
    struct error refusal;
    const char *path = piece_path(&scratch, request->folder, piece);
    bool done = !request->may_change(request->context, path, &refusal) || !unlink(path) ||
                errno == ENOENT ||
                FAIL(err, "%s: cannot remove this stale piece: %s", path, strerror(errno));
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

bool folder_remove_stale(const struct pyramid_request *request, const piece_keys *found,
                         const piece_keys *present, struct error *err)
{
    for (size_t i = 0; i < found->count; i++) {
        struct piece piece = piece_of_key(found->items[i]);
        if (pyramid_takes(request, piece) && !piece_keys_have(present, piece) &&
            is_ours(request->folder, piece) && !remove_piece(request, piece, err))
            return false;
    }
    return true;
}
