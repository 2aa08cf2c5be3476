#include "load/svg_links.h"

#include "codec/format.h"
#include "codec/svg_document.h"
#include "files/path.h"

#include <stdlib.h>
#include <string.h>

static void free_links(void *links)
{
    free(((struct bytes *)links)->items);
    free(links);
}

static struct cached list_links(void *path)
{
    struct arena scratch = {0};
    struct bytes *links = allocate(1, sizeof *links);
    svg_file_list_links(path_locate(&scratch, path), links);
    arena_free(&scratch);
    return (struct cached){links, sizeof *links + links->capacity, free_links};
}

void remember_svg_links(struct loader *loader, struct shared_cache *cache, const char *path)
{
    if (image_format_of_extension(path_extension(path)) != image_format_get(FORMAT_SVG))
        return;
    struct arena scratch = {0};
    const char *key = arena_format(&scratch, "links of %s", path);
    struct cache_entry *entry =
        shared_cache_hold(cache, key, list_links, arena_string(&scratch, path));
    const struct bytes *links = cache_entry_value(entry);
    for (size_t start = 0; start < links->count;) {
        const char *link = (const char *)links->items + start;
        loader_remember(loader, link);
        start += strlen(link) + 1;
    }
    cache_entry_drop(entry);
    arena_free(&scratch);
}
