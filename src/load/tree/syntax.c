#include "load/tree/syntax.h"

#include "load/tree/input.h"
#include "load/tree/parse.h"

#include <stdlib.h>
#include <yajl/yajl_parse.h>

/* Unlike document_parse(), it takes any value at the top, and gives no meaning to any key. */
static bool is_json(struct document *document, struct byte_source *source)
{
    struct input input = {.source = source};
    if (input_read_more(&input, document))
        input_decode_text(&input, document);
    yajl_handle parser = yajl_alloc(NULL, NULL, NULL);
    /* Many tools allow comments in their settings. */
    yajl_config(parser, yajl_allow_comments, 1);
    bool sound = !document->failed;
    while (sound) {
        sound = yajl_parse(parser, input.buffer.items, input.buffer.count) == yajl_status_ok;
        if (!sound || input.ended)
            break;
        input.buffer.count = 0;
        sound = input_read_more(&input, document);
    }
    if (sound)
        sound = yajl_complete_parse(parser) == yajl_status_ok;
    yajl_free(parser);
    free(input.buffer.items);
    return sound;
}

bool file_is_well_formed(const struct file_source *files, const char *path)
{
    struct error ignored;
    struct byte_source *source = file_open(files, path, &ignored);
    if (!source)
        return false;
    struct arena model = {0};
    struct document document = {
        .path = path, .model = &model, .err = &ignored, .skips_cells = true};
    bool sound = file_first_character(files, path) == '<' ? document_parse(&document, source)
                                                          : is_json(&document, source);
    arena_free(&document.arena);
    arena_free(&model);
    byte_source_close(source);
    return sound;
}
