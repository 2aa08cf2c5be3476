#include "load/file_kind.h"

#include "base/names.h"
#include "base/text.h"
#include "codec/format.h"
#include "files/git_marks.h"
#include "files/path.h"
#include "load/tree/parse.h"

#include <stdlib.h>
#include <string.h>
#include <strings.h>
#include <yajl/yajl_parse.h>

struct content {
    const char *kind; /* It is NULL if the file is not Tiled's. */
    bool is_placeholder, is_parsed;
};

static struct content read_content(const struct file_source *files, const char *path)
{
    struct arena model = {0};
    struct document document = {
        .path = path, .model = &model, .err = IGNORE_ERROR, .skips_cells = true};
    struct byte_source *source = file_open(files, path, IGNORE_ERROR);
    if (!source)
        return (struct content){.is_placeholder = !file_exists(files, path)};
    bool is_parsed = document_parse(&document, source);
    int kind = document.root ? name_find(document_kinds, document.root->name) : -1;
    arena_free(&document.arena);
    arena_free(&model);
    byte_source_close(source);
    struct content content = {kind >= 0 ? document_kinds[kind] : NULL, document.is_placeholder,
                              is_parsed};
    /* A damaged map is still someone's work. XML tells what it is by its root, but JSON cannot. */
    if (!content.kind && document.is_json && !is_parsed && !document.is_foreign)
        content.kind = "map";
    return content;
}

bool file_is_placeholder(const struct file_source *files, const char *path)
{
    return read_content(files, path).is_placeholder;
}

/* Unlike document_parse(), it takes any value at the top, and gives no meaning to any key. */
static bool is_json(struct document *document, struct byte_source *source)
{
    struct input input = {.source = source};
    if (input_read_more(&input, document))
        input_decode_text(&input, document);
    yajl_handle parser = yajl_alloc(NULL, NULL, NULL);
    /* Many tools allow comments in their settings. */
    yajl_config(parser, yajl_allow_comments, 1);
    bool sound;
    do
        sound = yajl_parse(parser, input.buffer.items, input.buffer.count) == yajl_status_ok;
    while (sound && input_read_next(&input, document));
    if (sound)
        sound = !document->failed && yajl_complete_parse(parser) == yajl_status_ok;
    yajl_free(parser);
    free(input.buffer.items);
    return sound;
}

bool file_is_well_formed(const struct file_source *files, const char *path)
{
    struct byte_source *source = file_open(files, path, IGNORE_ERROR);
    bool is_xml = source && source_start(source) == STARTS_XML;
    bool is_sound =
        source && !is_xml && is_json(&(struct document){.path = path, .err = IGNORE_ERROR}, source);
    byte_source_close(source);
    return is_xml ? read_content(files, path).is_parsed : is_sound;
}

/* Dropping the NULs lets the words be found in UTF-16 too. */
static bool has_tiled_words(struct bytes *text)
{
    static const char *const words[] = {"<map",       "<tileset",     "tilewidth",
                                        "tileheight", "tilelayer",    "objectgroup",
                                        "firstgid",   "tiledversion", "compressionlevel"};
    bytes_drop_each(text, 0);
    for (size_t i = 0; i < COUNT_OF(words); i++)
        if (strstr((const char *)text->items, words[i]))
            return true;
    return false;
}

bool file_may_be_broken_map(const struct file_source *files, const char *path)
{
    struct bytes text = {0};
    bool is_read = file_read_whole(files, path, &text, IGNORE_ERROR);
    bool has_marks = text.count && find_git_marks(text.items, text.count, IGNORE_ERROR);
    bool has_words = has_tiled_words(&text);
    bool is_blank = !text.items[strspn((const char *)text.items, " \t\r\n")];
    free(text.items);
    /* Scripts are not meant to be JSON, and an empty one is common. */
    if (!strcasecmp(path_extension(path), "js"))
        return has_marks;
    return !is_read || is_blank || has_marks || (has_words && !file_is_well_formed(files, path));
}

const char *tiled_file_kind(const struct file_source *files, const char *path)
{
    const char *kind = tiled_kind_of_extension(path);
    if (kind)
        return name_find(document_kinds, kind) >= 0 ? kind : NULL;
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
