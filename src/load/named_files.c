/* Finds the files that a document names and that loading does not lead to: those of a broken
 * document, those in properties, and the images that an SVG links. */
#include "codec/format.h"
#include "codec/svg_document.h"
#include "files/locate.h"
#include "files/path.h"
#include "files/url.h"
#include "load/loader_private.h"

#include <stdlib.h>
#include <string.h>

void salvage_references(struct loader *loader, struct document *document, const struct node *node)
{
    static const char *const references[] = {"source", "image", "template", "fileName"};
    for (size_t i = 0; i < COUNT_OF(references); i++)
        if (node_has(node, references[i]))
            loader_resolve(loader, document, node_string(node, references[i], ""));
    for (const struct node *child = node->first_child; child; child = child->next)
        salvage_references(loader, document, child);
}

static void add_property_file(struct loader *loader, const struct document *document,
                              const char *name)
{
    name = reference_without_file_scheme(name);
    if (name[0])
        ARENA_APPEND(&loader->model, loader->property_files,
                     path_beside(&loader->model, document->base, name));
}

/* JSON does not give the types of a class's members, so any text among them may be a file. Old
 * versions keep all properties as the members of one object. */
static void add_property_files(struct loader *loader, const struct document *document,
                               const struct node *node, bool is_in_class)
{
    is_in_class |= node_is(node, "value");
    bool has_members = is_in_class || (node_is(node, "properties") && !node->in_array);
    for (const struct attribute *member = node->attributes; member; member = member->next)
        if (has_members && member->json_type == JSON_STRING)
            add_property_file(loader, document, member->value);
    bool is_untyped_text = !strcmp(node_string(node, GUESSED_TYPE, ""), "string");
    if (is_untyped_text || !strcmp(node_string(node, "type", ""), "file"))
        add_property_file(loader, document, node_string(node, "value", ""));
    for (const struct node *child = node->first_child; child; child = child->next)
        add_property_files(loader, document, child, is_in_class);
}

void remember_property_files(struct loader *loader, const struct document *document)
{
    add_property_files(loader, document, document->root, false);
}

static void free_links(void *links)
{
    free(((struct bytes *)links)->items);
    free(links);
}

struct svg_file {
    const struct file_source *files;
    const char *path;
};

static struct cached list_links(void *context)
{
    const struct svg_file *svg = context;
    struct bytes *links = allocate(1, sizeof *links);
    svg_file_list_links(svg->files, svg->path, links);
    return (struct cached){links, sizeof *links + links->capacity, free_links};
}

void remember_svg_links(struct loader *loader, const char *path)
{
    if (!path_may_name_svg(path))
        return;
    struct svg_file svg = {loader->files, file_locate(&loader->model, loader->files, path)};
    if (!path_may_name_svg(svg.path))
        return;
    const char *key = loader_cache_key(loader, "links", svg.path);
    struct cache_entry *entry = shared_cache_hold(loader->cache, key, list_links, &svg);
    const struct bytes *links = cache_entry_value(entry);
    for (size_t start = 0; start < links->count;) {
        const char *link = (const char *)links->items + start;
        loader_remember(loader, link);
        start += strlen(link) + 1;
    }
    cache_entry_drop(entry);
}
