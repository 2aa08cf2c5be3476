/* The files that an input's properties name. A search of the disk finds those of other files, but
 * it cannot read a pipe again, and does not know that an input's paths may start elsewhere. */
#include "files/path.h"
#include "files/url.h"
#include "load/readers.h"

#include <string.h>

static void add_file(struct loader *loader, const struct document *document, const char *name)
{
    name = reference_without_file_scheme(name);
    if (name[0])
        ARENA_APPEND(&loader->model, loader->property_files,
                     path_beside(&loader->model, document->base, name));
}

/* JSON does not give the types of a class's members, so any text among them may be a file. Old
 * versions keep all properties as the members of one object. */
static void add_files(struct loader *loader, const struct document *document,
                      const struct node *node, bool is_in_class)
{
    is_in_class |= node_is(node, "value");
    bool has_members = is_in_class || (node_is(node, "properties") && !node->in_array);
    for (const struct attribute *member = node->attributes; member; member = member->next)
        if (has_members && member->json_type == JSON_STRING)
            add_file(loader, document, member->value);
    bool is_untyped_text = !strcmp(node_string(node, GUESSED_TYPE, ""), "string");
    if (is_untyped_text || !strcmp(node_string(node, "type", ""), "file"))
        add_file(loader, document, node_string(node, "value", ""));
    for (const struct node *child = node->first_child; child; child = child->next)
        add_files(loader, document, child, is_in_class);
}

void remember_property_files(struct loader *loader, const struct document *document)
{
    add_files(loader, document, document->root, false);
}
