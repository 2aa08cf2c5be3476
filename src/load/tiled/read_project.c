#include "load/tiled/read_project.h"

#include "load/tree/parse.h"

#include <string.h>

static bool is_project(const struct document *document)
{
    const struct node *root = document->root;
    return document->is_json && (node_has(root, "propertyTypes") || node_has(root, "folders"));
}

static bool is_for_objects(const struct node *type)
{
    FOR_EACH_CHILD (use, type, "useAs")
        if (use->text && !strcmp(use->text, "object"))
            return true;
    return !node_has(type, "useAs");
}

static struct class_colors read_colors(struct document *document)
{
    const struct node *root = document->root;
    struct class_color *items =
        arena_allocate(document->model, node_count_children(root, "propertyTypes"), sizeof *items);
    size_t count = 0;
    FOR_EACH_CHILD (type, root, "propertyTypes") {
        if (!node_has(type, "color") || !is_for_objects(type))
            continue;
        struct class_color item = {
            .name = arena_string(document->model, node_string(type, "name", ""))};
        item.color = node_color(document, type, "color", 0, &item.unreadable);
        item.filled = node_flag(document, type, "drawFill", true, &item.unreadable);
        items[count++] = item;
    }
    return (struct class_colors){document->path, items, count};
}

bool read_project(struct arena *arena, const struct file_source *files, const char *path,
                  struct class_colors *colors, struct error *err)
{
    struct byte_source *source = file_open(files, path, err);
    if (!source)
        return false;
    struct document document = {.path = path, .model = arena, .err = err};
    if (document_parse(&document, source) && !is_project(&document))
        document_fail(&document, 0, "not a Tiled project");
    byte_source_close(source);
    if (!document.failed)
        *colors = read_colors(&document);
    arena_free(&document.arena);
    return !document.failed;
}
