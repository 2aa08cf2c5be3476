#include "load/tiled/read_project.h"

#include "base/names.h"
#include "load/tree/parse.h"

/* Returns bits of `enum class_use`. A class that does not say is for everything. */
static unsigned read_uses(const struct node *type)
{
    static const char *const uses_by_bit[] = {"object", "tile", "layer", NULL};
    if (!node_has(type, "useAs"))
        return CLASS_FOR_OBJECTS | CLASS_FOR_TILES | CLASS_FOR_LAYERS;
    unsigned uses = 0;
    FOR_EACH_CHILD (use, type, "useAs") {
        int bit = use->text ? name_find(uses_by_bit, use->text) : -1;
        if (bit >= 0)
            uses |= 1U << bit;
    }
    return uses;
}

static void read_classes(struct document *document, struct project_classes *classes)
{
    size_t count = node_count_children(document->root, "propertyTypes");
    struct class_color *colors = arena_allocate(document->model, count, sizeof *colors);
    struct class_level *levels = arena_allocate(document->model, count, sizeof *levels);
    *classes =
        (struct project_classes){.project = document->path, .items = colors, .levels = levels};
    FOR_EACH_CHILD (type, document->root, "propertyTypes") {
        const char *name = arena_string(document->model, node_string(type, "name", ""));
        struct z_level level = read_level(document, type, (struct z_level){0});
        if (level.given || level.unreadable)
            levels[classes->level_count++] = (struct class_level){name, read_uses(type), level};
        if (!node_has(type, "color") || !(read_uses(type) & CLASS_FOR_OBJECTS))
            continue;
        struct class_color *item = &colors[classes->count++];
        item->name = name;
        item->color = node_color(document, type, "color", 0, &item->unreadable);
        item->filled = node_flag(document, type, "drawFill", true, &item->unreadable);
    }
}

bool project_parse(struct document *document, const struct file_source *files)
{
    struct byte_source *source = file_open(files, document->path, document->err);
    if (!source)
        return false;
    document->keeps_list_items = true;
    const struct node *root = document_parse(document, source) ? document->root : NULL;
    if (root &&
        !(document->is_json && (node_has(root, "propertyTypes") || node_has(root, "folders"))))
        document_fail(document, 0, "not a Tiled project");
    byte_source_close(source);
    return !document->failed;
}

bool read_project(struct arena *arena, const struct file_source *files, const char *path,
                  struct project_classes *classes, struct error *err)
{
    struct document document = {.path = path, .model = arena, .err = err};
    bool is_parsed = project_parse(&document, files);
    if (is_parsed)
        read_classes(&document, classes);
    arena_free(&document.arena);
    return is_parsed;
}
