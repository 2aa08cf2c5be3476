#include "review/maps/changed_fields.h"

#include "files/path.h"
#include "review/maps/equal_values.h"

#include <string.h>

struct field {
    const char *name;
    bool differs;
};

static void note_fields(struct arena *arena, struct change *change, const struct field *fields,
                        size_t count)
{
    for (size_t i = 0; i < count; i++)
        if (fields[i].differs)
            ARENA_APPEND(arena, change->fields, fields[i].name);
}

/* NULL counts as empty. */
static bool strings_differ(const char *a, const char *b)
{
    return strcmp(a ? a : "", b ? b : "") != 0;
}

static bool points_differ(struct point a, struct point b)
{
    return numbers_differ(a.x, b.x) || numbers_differ(a.y, b.y);
}

static bool levels_differ(struct z_level a, struct z_level b)
{
    return a.given != b.given || a.value != b.value;
}

static bool outlines_differ(const struct object *a, const struct object *b)
{
    bool differ = a->point_count != b->point_count;
    for (size_t i = 0; !differ && i < a->point_count; i++)
        differ = points_differ(a->points[i], b->points[i]);
    return differ;
}

static bool styles_differ(const struct text *a, const struct text *b)
{
    return strings_differ(a->family, b->family) || a->pixel_size != b->pixel_size ||
           a->color != b->color || a->wrap != b->wrap || a->bold != b->bold ||
           a->italic != b->italic || a->underline != b->underline || a->strikeout != b->strikeout ||
           a->kerning != b->kerning || a->horizontal != b->horizontal || a->vertical != b->vertical;
}

void note_object_fields(struct arena *arena, struct change *change, const struct object *a,
                        const struct object *b, bool layer_differs, bool tile_differs)
{
    bool have_text = a->text && b->text;
    const struct field fields[] = {
        {"name", strings_differ(a->name, b->name)},
        {"class", strings_differ(a->class_name, b->class_name)},
        {"layer", layer_differs},
        {"x", numbers_differ(a->x, b->x)},
        {"y", numbers_differ(a->y, b->y)},
        {"width", numbers_differ(a->width, b->width)},
        {"height", numbers_differ(a->height, b->height)},
        {"rotation", numbers_differ(a->rotation, b->rotation)},
        {"visible", a->visible != b->visible},
        {"opacity", numbers_differ(a->opacity, b->opacity)},
        {"z", levels_differ(a->level, b->level)},
        {"tile", tile_differs},
        {"shape", !a->gid && !b->gid && a->shape != b->shape},
        {"points", outlines_differ(a, b)},
        {"text", have_text && strings_differ(a->text->content, b->text->content)},
        {"font", have_text && styles_differ(a->text, b->text)},
    };
    note_fields(arena, change, fields, COUNT_OF(fields));
}

static const char *image_name(const struct layer *layer)
{
    return layer->image && !layer->image->data ? path_name(layer->image->path) : NULL;
}

static bool tints_differ(const double a[4], const double b[4])
{
    return a[0] != b[0] || a[1] != b[1] || a[2] != b[2] || a[3] != b[3];
}

void note_layer_fields(struct arena *arena, struct change *change, const struct pair *pair)
{
    const struct layer *a = pair_thing(pair, BEFORE), *b = pair_thing(pair, AFTER);
    const struct field fields[] = {
        {"name", strings_differ(pair->of[BEFORE]->label, pair->of[AFTER]->label)},
        {"class", strings_differ(a->class_name, b->class_name)},
        {"visible", a->visible != b->visible},
        {"opacity", numbers_differ(a->opacity, b->opacity)},
        {"z", levels_differ(a->level, b->level)},
        {"offset", points_differ(a->offset, b->offset)},
        {"parallax", points_differ(a->parallax_lag, b->parallax_lag)},
        {"tint", tints_differ(a->tint, b->tint)},
        {"mode", a->mode != b->mode},
        {"color", a->color != b->color},
        {"draworder", a->sorted_by_y != b->sorted_by_y},
        {"image", strings_differ(image_name(a), image_name(b))},
        {"repeat", a->repeat_x != b->repeat_x || a->repeat_y != b->repeat_y},
    };
    note_fields(arena, change, fields, COUNT_OF(fields));
}
