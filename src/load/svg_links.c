/* The images that an SVG links count among the files that a map names. */
#include "codec/format.h"
#include "codec/svg_document.h"
#include "files/locate.h"
#include "load/readers.h"

#include <stdlib.h>
#include <string.h>

static void free_links(void *links)
{
    free(((struct bytes *)links)->items);
    free(links);
}

struct request {
    const struct file_source *files;
    const char *path;
};

static struct cached list_links(void *context)
{
    const struct request *request = context;
    struct bytes *links = allocate(1, sizeof *links);
    svg_file_list_links(request->files, request->path, links);
    return (struct cached){links, sizeof *links + links->capacity, free_links};
}

void remember_svg_links(struct loader *loader, const char *path)
{
    if (!path_may_name_svg(path))
        return;
    struct arena scratch = {0};
    struct request request = {loader->files, file_locate(&scratch, loader->files, path)};
    if (!path_may_name_svg(request.path)) {
        arena_free(&scratch);
        return;
    }
    const char *key = loader_cache_key(loader, "links", request.path);
    struct cache_entry *entry = shared_cache_hold(loader->cache, key, list_links, &request);
    const struct bytes *links = cache_entry_value(entry);
    for (size_t start = 0; start < links->count;) {
        const char *link = (const char *)links->items + start;
        loader_remember(loader, link);
        start += strlen(link) + 1;
    }
    cache_entry_drop(entry);
    arena_free(&scratch);
}
