/* pixel_changes.h: which pixels differ between two pictures that share their top left corner.
 * A pixel that only one of them has is changed. */
#pragma once

#include "files/json_writer.h"
#include "review/pixels/row_source.h"
#include "review/pixels/tolerance.h"

struct row_pair;

/* Changed pixels side by side. */
struct changed_run {
    int64_t left, right;
};

struct run_observer {
    void (*note)(void *context, const struct row_pair *rows, struct changed_run run);
    void *context;
};

struct comparison {
    struct row_source *before, *after;
    const struct tolerance *tolerance;
};

/* Indexes and palettes count only in pictures that keep their palettes, and whose colours agree. */
enum change_subject { CHANGES_IN_COLORS, CHANGES_IN_INDEXES, CHANGES_IN_PALETTE };

struct pixel_changes {
    enum change_subject subject;
    struct position size_before, size_after;
    int64_t count;
    struct rect box;
    int64_t largest_step; /* It is in one channel of a pixel that both pictures have. */
    bool resized;
    bool differ; /* They differ by more than the tolerance allows. */

    /* These are set only if the difference was found by playing an animation. */
    bool is_timed;
    int64_t time;      /* The other members describe this moment, in ms. */
    bool plays_differ; /* Their loops agree, but one stops before the other. */
};

/* The boxes round groups of nearby changes. The caller frees the items. */
typedef LIST(struct rect) cluster_list;

/* Groups nearby changes on a coarse grid, whose memory is bounded whatever the size of the picture.
 * It starts zeroed, but for its first two members. */
struct cluster_grid {
    struct position picture_size;
    int64_t max_squares_a_side; /* Fewer squares cost less, and group changes from further apart. */
    struct position square, count; /* The grid has `count` squares of `square` pixels. */
    struct rect *boxes;            /* Each surrounds the changes in one square. */
};

void cluster_grid_add(struct cluster_grid *grid, struct rect area);
/* Appends the box of each group of touching squares to `clusters`, unless that is NULL, and frees
 * the grid. */
void cluster_grid_finish(struct cluster_grid *grid, cluster_list *clusters);

/* Any member may be zero. */
struct comparison_extras {
    struct progress progress;
    cluster_list *clusters;       /* Its items are replaced. */
    struct run_observer observer; /* It is told of each run, but only at the first moment. */
};

/* Reads both sides to the end. */
bool pixel_changes_find(struct comparison comparison, struct comparison_extras extras,
                        struct pixel_changes *changes, struct error *err);
/* Returns words such as "3 pixels differ by up to 12 levels, within 4,0,2,2". */
char *pixel_changes_describe(struct arena *arena, const struct pixel_changes *changes);

/* Adds the count, the box, the sizes and any time to the open object. */
void pixel_changes_write_json(const struct pixel_changes *changes, struct json_writer *json);

/* The size that holds both sides. */
struct position comparison_size(struct comparison comparison);

/* Row `y` of both sides, whose pixels are judged one stretch at a time. */
struct row_pair {
    const struct tolerance *tolerance;
    int64_t y;
    struct row before, after;
};

bool comparison_read_rows(struct comparison comparison, int64_t y, struct row_pair *rows,
                          struct error *err);

/* Moves `run` on to the next one that starts at or after its right end, and cuts it at `end`.
 * False if there is none. */
bool row_pair_next_run(const struct row_pair *rows, int64_t end, struct changed_run *run);

/* Writes an image, whole or not at all, that has the changes in red on a faded copy of the later
 * picture, with a blue box round each cluster. */
bool write_diff_picture(struct comparison comparison, const cluster_list *clusters,
                        const struct encode_options *options, const char *path, struct error *err);
