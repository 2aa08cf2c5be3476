/* pictures.h: the small pictures of a summary, each with the earlier and the later map side by
 * side. Which maps get one is known only when all have been compared, so a comparison notes where
 * its changes lie, and the chosen maps are drawn again there. */
#pragma once

#include "review/report/report_folder.h"
#include "review/trees/causes.h"

enum { MAX_PICTURES = 20, MAX_AREAS = 24 };

/* Rectangles that lie apart. The last item is room for one that has yet to be merged. */
struct area_set {
    size_t count;
    struct rect items[MAX_AREAS + 1];
};

/* Where an entry's changes lie. */
struct change_sites {
    struct area_set areas; /* They are in pixels, as is `cell_size`. */
    struct position cell_size;
    struct rect cells;        /* These lie under the changed pixels. It is empty unless a map's. */
    struct position map_size; /* It is in cells, and is 0 unless there is one finite map. */
    bool is_world;
};

/* The entry has its sides, pixels and changes. `clusters` are those of its comparison. */
struct change_sites change_sites_find(const struct report_entry *entry, cluster_list clusters);

struct summary_picture {
    const char *paths[VERSION_COUNT]; /* A version that cannot be drawn has NULL. */
    struct pixel_changes pixels;
    struct change_sites sites;
    struct part_name name; /* It is empty until the picture has been written. */
};

/* The maps come from one of the first two. */
struct picture_request {
    const struct tree_comparison *trees;
    const struct operand *operands; /* They still show the moment that differs. */
    const char *folder;
    const struct overwrite_rule *rule;
    int threads;
};

/* Writes up to MAX_PICTURES into an existing folder, and removes those of earlier summaries. */
bool pictures_write(const struct picture_request *request, struct summary_picture *const *pictures,
                    size_t count, struct error *err);
