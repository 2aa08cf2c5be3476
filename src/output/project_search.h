/* project_search.h: finds out whether any Tiled file of a project uses an image.
 *
 * An image's project is the nearest folder above it that has .git or a .tiled-project; else the
 * current folder, if the image is below that; else the image's own folder. A project is read once,
 * at the first question about it. Any thread may ask. */
#pragma once

#include "files/file_source.h"
#include "platform/threads.h"

/* It starts zeroed but for the first three members. */
struct project_search {
    const struct file_source *files; /* A Tiled file that this allows is read through it. */
    struct arena *arena;             /* It is the search's alone. */
    struct mutex lock;               /* It guards the arena and the projects. */
    struct dictionary *projects;     /* It gives the project of each real folder. */
};

/* Fails if a Tiled file uses the image at `path`, or if the project is too large to tell. */
bool project_search_finds_unused(struct project_search *search, const char *path,
                                 struct error *err);
