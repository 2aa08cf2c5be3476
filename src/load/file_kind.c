#include "load/file_kind.h"

#include "base/names.h"
#include "codec/format.h"
#include "files/git_marks.h"
#include "files/path.h"
#include "load/tree/parse.h"
#include "load/tree/syntax.h"

#include <stdlib.h>
#include <strings.h>

struct content {
    const char *kind; /* It is NULL if the file is not Tiled's. */
    bool is_placeholder;
};

static struct content read_content(const struct file_source *files, const char *path)
{
    struct error ignored;
    struct arena model = {0};
    struct document document = {
        .path = path, .model = &model, .err = &ignored, .skips_cells = true};
    struct byte_source *source = file_open(files, path, &ignored);
    if (!source)
        return (struct content){NULL, !file_exists(files, path)};
    bool whole = document_parse(&document, source);
    int kind = document.root ? name_find(document_kinds, document.root->name) : -1;
    arena_free(&document.arena);
    arena_free(&model);
    byte_source_close(source);
    struct content content = {kind >= 0 ? document_kinds[kind] : NULL, document.is_placeholder};
    /* A damaged map is still someone's work. XML tells what it is by its root, but JSON cannot. */
    if (!content.kind && document.is_json && !whole && !document.is_foreign)
        content.kind = "map";
    return content;
}

bool file_is_placeholder(const struct file_source *files, const char *path)
{
    return read_content(files, path).is_placeholder;
}

static bool has_git_marks(const struct file_source *files, const char *path)
{
    struct bytes text = {0};
    struct error ignored;
    bool is_read = file_read_whole(files, path, &text, &ignored);
    bool has_marks = is_read && text.count && find_git_marks(text.items, text.count, &ignored);
    free(text.items);
    return has_marks;
}

bool file_may_be_broken_map(const struct file_source *files, const char *path)
{
    /* Scripts are not meant to be JSON. */
    if (!strcasecmp(path_extension(path), "js"))
        return has_git_marks(files, path);
    return !file_is_well_formed(files, path);
}

const char *tiled_file_kind(const struct file_source *files, const char *path)
{
    static const char *const by_extension[][2] = {
        {"tmx", "map"},     {"tmj", "map"},     {"tsx", "tileset"}, {"tsj", "tileset"},
        {"tx", "template"}, {"tj", "template"}, {"world", "world"}};
    for (size_t i = 0; i < COUNT_OF(by_extension); i++)
        if (!strcasecmp(path_extension(path), by_extension[i][0]))
            return by_extension[i][1];
    return file_looks_like_document(files, path) ? read_content(files, path).kind : NULL;
}

bool has_image_extension(const char *path)
{
    const struct format_spec *format = image_format_of_extension(path_extension(path));
    return format && format->decode;
}

bool may_be_map_as_image(const struct file_source *files, const char *path)
{
    return !has_image_extension(path) && file_looks_like_document(files, path);
}
