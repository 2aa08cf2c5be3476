/* operand.h: the two sides of a diff, from their files to pictures that can be compared. A pair of
 * them belongs to one thread. */
#pragma once

#include "review/pixels/playback.h"
#include "review/report/report.h"

/* How maps are drawn and compared. */
struct diff_settings {
    struct encode_options encoding;
    const struct tolerance *tolerance;
    bool animates;         /* A map is taken as its animated image would be. */
    int64_t loop_duration; /* It is in ms. With 0, the animations decide. */
    bool keeps_palette;    /* Indexes and palettes count too. */
};

/* A map, a world or an image. One that is all zero stands for a file that is not there. */
struct operand {
    const char *path;
    bool is_image;
    struct session *session; /* A map has one even if it could not be loaded. */
    struct scene_request request;
    struct playback *playback;
};

/* These borrow `path`. */
bool operand_load_image(struct operand *operand, const struct file_source *files, const char *path,
                        struct error *err);
/* Takes over a session that has loaded nothing yet. */
bool operand_load_map(struct operand *operand, struct session *session, const char *path,
                      struct error *err);
/* Returns NULL unless a map or world was loaded. */
const struct world *operand_world(const struct operand *operand);

/* Makes the picture ready to draw, which finds all that is wrong with it. A map is animated if
 * `other` is an animated image. */
bool operand_prepare(struct operand *operand, const struct operand *other,
                     const struct diff_settings *settings, struct error *err);
/* Makes a map show the moment that starts `start` ms after its options' time, as a still. A frame
 * whose art is missing gets a marker, since the map can be drawn without it. */
bool operand_prepare_moment(struct operand *operand, const struct diff_settings *settings,
                            int64_t start, struct error *err);
/* Frees the picture and keeps the model. */
void operand_drop_picture(struct operand *operand);
/* Leaves it all zero. */
void operand_free(struct operand *operand);

/* The rest need both operands to be prepared. */
struct comparison operands_comparison(const struct operand operands[VERSION_COUNT],
                                      const struct diff_settings *settings);
void operands_fill_sides(const struct operand operands[VERSION_COUNT],
                         struct entry_side sides[VERSION_COUNT]);

/* Two maps that agree at first are compared as their animated tiles play, and are left showing the
 * moment that differs. The observer of the extras sees only two maps' stills. */
bool operands_compare(struct operand operands[VERSION_COUNT], const struct diff_settings *settings,
                      struct comparison_extras extras, struct pixel_changes *pixels,
                      struct error *err);
/* Nothing differs if either is an image. The result belongs to `arena`, and to the operands.
 * `atlas_changes` is as for map_changes_find(). */
struct map_changes operands_find_changes(struct arena *arena, struct shared_cache *atlas_changes,
                                         const struct operand operands[VERSION_COUNT]);
