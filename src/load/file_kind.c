#include "load/file_kind.h"

#include "base/names.h"
#include "base/path.h"
#include "load/parse.h"

#include <strings.h>
#include <unistd.h>

static const char *kind_by_content(const char *path)
{
    struct error ignored;
    struct arena model = {0};
    struct document document = {
        .path = path, .model = &model, .err = &ignored, .skips_cells = true};
    int descriptor = file_open_unconfined(path, &ignored);
    bool whole = document_parse(&document, descriptor);
    int kind = document.root ? name_find(document_kinds, document.root->name) : -1;
    arena_free(&document.arena);
    arena_free(&model);
    close(descriptor);
    /* A damaged map is still someone's work. XML tells what it is by its root, but JSON cannot. */
    return kind >= 0 ? document_kinds[kind] : document.is_json && !whole ? "map" : NULL;
}

const char *tiled_file_kind(const char *path)
{
    static const char *const by_extension[][2] = {
        {"tmx", "map"},     {"tmj", "map"},     {"tsx", "tileset"}, {"tsj", "tileset"},
        {"tx", "template"}, {"tj", "template"}, {"world", "world"}};
    for (size_t i = 0; i < COUNT_OF(by_extension); i++)
        if (!strcasecmp(path_extension(path), by_extension[i][0]))
            return by_extension[i][1];
    return file_looks_like_document(path) ? kind_by_content(path) : NULL;
}

bool has_image_extension(const char *path)
{
    static const char *const extensions[] = {"png", "jpg", "jpeg", "bmp",
                                             "gif", "tga", "webp", "svg"};
    return name_is_among(path_extension(path), extensions, COUNT_OF(extensions));
}

bool may_be_map_as_image(const char *path)
{
    return !has_image_extension(path) && file_looks_like_document(path);
}
