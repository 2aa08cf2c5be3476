/* Bare grids of tile numbers. */
#include "load/readers.h"

bool is_bare_grid(const struct loader *loader, const char *path)
{
    (void)loader, (void)path;
    return false;
}

const struct map *read_bare_grid(struct loader *loader, const char *path, int descriptor,
                                 struct error *err)
{
    (void)loader, (void)descriptor;
    error_set(err, "%s: bare grids are not built yet", path);
    return NULL;
}
