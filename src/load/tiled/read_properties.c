#include "load/tiled/read_properties.h"

#include <math.h>
#include <string.h>

static const struct node *find_property(const struct node *owner, const char *name)
{
    FOR_EACH_CHILD (properties, owner, "properties")
        FOR_EACH_CHILD (property, properties, "property")
            if (!strcmp(node_string(property, "name", ""), name))
                return property;
    /* A project's class has members in place of properties. */
    FOR_EACH_CHILD (member, owner, "members")
        if (!strcmp(node_string(member, "name", ""), name))
            return member;
    return NULL;
}

const char *read_class_name(struct document *document, const struct node *owner,
                            const char *fallback)
{
    /* For tiles and objects, every version of Tiled but 1.9 calls it the type. */
    bool has_type = node_is(owner, "tile") || node_is(owner, "object");
    const char *name =
        node_string(owner, "class", has_type ? node_string(owner, "type", NULL) : NULL);
    return name ? arena_string(document->model, name) : fallback;
}

double read_real_loosely(const struct node *node, const char *name, double fallback)
{
    double value;
    const char *rest = parse_real(node_string(node, name, ""), &value);
    return rest && !*rest ? value : fallback;
}

struct z_level read_level(struct document *document, const struct node *owner,
                          struct z_level fallback)
{
    static const char *const names[] = {"z", "zIndex"};
    for (size_t i = 0; i < COUNT_OF(names); i++) {
        const struct node *property = find_property(owner, names[i]);
        double value = property ? read_real_loosely(property, "value", NAN) : NAN;
        if (value == floor(value) && fabs(value) <= INT32_MAX)
            return (struct z_level){true, (int32_t)value, NULL};
        if (property && node_has(property, "value"))
            fallback.unreadable =
                describe_unreadable(document, property, "value", "a whole number, to be a level");
    }
    return fallback;
}
