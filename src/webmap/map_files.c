#include "webmap/map_files.h"

#include "base/names.h"
#include "files/output_file.h"
#include "files/path.h"

#include <errno.h>
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

static bool file_holds(const char *path, const struct bytes *content)
{
    char *old = allocate_unset(content->count + 1, 1);
    ptrdiff_t size = file_read_start(&disk_files, path, old, content->count + 1);
    bool holds = size == (ptrdiff_t)content->count && !memcmp(old, content->items, content->count);
    free(old);
    return holds;
}

bool output_remove_link(const char *path, struct error *err)
{
    if (!system_remove_file(path) && errno != ENOENT)
        return FAIL(err, "%s: cannot remove this link: %s", path, strerror(errno));
    return true;
}

bool output_save(const struct output_context *output, const char *path, const struct bytes *content,
                 struct error *err)
{
    struct file_status status;
    bool exists = file_get_status(&disk_files, path, KEEP_LINK, &status);
    if (exists && status.type == FILE_REGULAR && file_holds(path, content)) {
        tally_kept(output->tally, 1);
        return true;
    }
    if (exists && status.type == FILE_LINK && !output_remove_link(path, err))
        return false;
    if (!output_file_save(path, content->items, content->count, err))
        return false;
    tally_written(output->tally, (int64_t)content->count);
    return true;
}

bool output_save_text(const struct output_context *output, const char *path, struct byte_sink *text,
                      enum seal_syntax syntax, struct error *err)
{
    seal_text(text, syntax);
    bool saved = output_save(output, path, &text->held, err);
    free(text->held.items);
    return saved;
}

/* Which folder of a map a name lies in. The path of a piece is [layers/SLICE/]ZOOM/X/Y.png. */
enum depth { IN_MAP, IN_SLICES, IN_SLICE, IN_ZOOM, IN_COLUMN };

/* Reads a number below `end`, if it is written as we would write it. */
static bool read_number(struct arena *arena, const char *name, int64_t end, int64_t *number)
{
    *number = strtoll(name, NULL, 10);
    return *number >= 0 && *number < end && !strcmp(name, arena_format(arena, "%" PRId64, *number));
}

static bool is_thumbnail_name(struct arena *arena, const char *name, enum image_format *format)
{
    return piece_format_find(path_extension(name), format) &&
           !strcmp(path_stem(arena, name), THUMBNAIL_STEM);
}

/* Adds to `file` what the name says of it, and gives the depth inside it if it is a subfolder.
 * Returns false if we would not give that name at this depth. */
static bool read_name(struct arena *arena, const char *name, enum depth depth,
                      struct map_file *file, enum depth *inner)
{
    int64_t number;
    if (depth == IN_COLUMN) {
        file->kind = MAP_PIECE;
        return piece_format_find(path_extension(name), &file->format) &&
               read_number(arena, path_stem(arena, name), 1 << MAX_ZOOM, &file->piece.y);
    }
    if (depth == IN_ZOOM) {
        *inner = IN_COLUMN;
        return read_number(arena, name, 1 << MAX_ZOOM, &file->piece.x);
    }
    if (depth == IN_SLICES) {
        *inner = IN_SLICE;
        bool is_slice = read_number(arena, name, INT32_MAX, &number) && number > 0;
        file->slice = (size_t)number;
        return is_slice;
    }
    if (read_number(arena, name, MAX_ZOOM + 1, &number)) {
        *inner = IN_ZOOM;
        file->piece.zoom = (int)number;
        return true;
    }
    if (depth == IN_SLICE)
        return false;
    if (!strcmp(name, SLICES_NAME)) {
        *inner = IN_SLICES;
        file->slice = 1;
        return true;
    }
    file->kind = strcmp(name, MARKERS_NAME) ? MAP_THUMBNAIL : MAP_MARKERS;
    return file->kind == MAP_MARKERS || is_thumbnail_name(arena, name, &file->format);
}

static bool walk_folder(const struct map_file *folder, enum depth depth, map_file_visitor visit,
                        void *context)
{
    struct arena arena = {0};
    bool goes_on = true;
    const char **names = file_list_folder(&arena, &disk_files, folder->path);
    for (const char **name = names; goes_on && *name; name++) {
        struct map_file file = *folder;
        file.path = path_join(&arena, folder->path, *name);
        enum depth inner = depth;
        struct file_status status;
        if (!read_name(&arena, *name, depth, &file, &inner) ||
            !file_get_status(&disk_files, file.path, KEEP_LINK, &status))
            continue;
        file.is_link = status.type == FILE_LINK;
        if (file.kind == MAP_SUBFOLDER && status.type == FILE_FOLDER)
            goes_on = walk_folder(&file, inner, visit, context) && visit(context, &file);
        else if (file.is_link || (file.kind != MAP_SUBFOLDER && status.type == FILE_REGULAR))
            goes_on = visit(context, &file);
    }
    arena_free(&arena);
    return goes_on;
}

bool map_files_walk(const char *folder, map_file_visitor visit, void *context)
{
    struct map_file top = {.path = folder, .kind = MAP_SUBFOLDER};
    return walk_folder(&top, IN_MAP, visit, context);
}

bool map_files_reserve(const char *name)
{
    static const char *const names[] = {PAGE_NAME, MARKERS_NAME, SLICES_NAME};
    struct arena scratch = {0};
    enum image_format format;
    bool is_reserved =
        is_thumbnail_name(&scratch, name, &format) || name_is_among(name, names, COUNT_OF(names));
    arena_free(&scratch);
    return is_reserved;
}
