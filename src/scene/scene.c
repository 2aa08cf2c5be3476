#include "scene/scene.h"

#include <stdlib.h>

struct grid scene_grid(const struct scene_options *options, const struct map *map)
{
    struct grid grid = map->grid;
    if (options->overrides_orientation)
        grid.orientation = options->orientation;
    grid.origin_left = options->origin == ORIGIN_LEFT && grid.orientation == ISOMETRIC;
    return grid;
}

size_t scene_find_passes(const struct scene *scene, struct rect area, uint32_t *found)
{
    if (scene->pass_index)
        return rect_index_search(scene->pass_index, area, found);
    for (uint32_t i = 0; i < scene->pass_count; i++)
        found[i] = i;
    return scene->pass_count;
}

struct scene *scene_new_copy(const struct scene *whole)
{
    struct scene *scene = allocate(1, sizeof *scene);
    *scene = *whole;
    scene->arena = (struct arena){0};
    return scene;
}

void scene_free(struct scene *scene)
{
    if (scene)
        arena_free(&scene->arena);
    free(scene);
}
