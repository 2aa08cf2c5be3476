#include "review/index_changes.h"

#include "files/path.h"
#include "review/pixels/playback_changes.h"

#include <stdlib.h>

/* One operand, shown as stand-ins. */
struct indexed_side {
    struct operand operand;
    struct session session; /* It is a copy of a map's, with other options. */
    struct color_map palette;
    enum image_format format; /* A map holds a palette as fully as a PNG does. */
};

static bool open_image(struct indexed_side *side, struct error *err)
{
    struct operand *operand = &side->operand;
    image_format_find(path_extension(operand->path), &side->format);
    operand->playback = playback_of_indexes(operand->files, operand->path, &side->palette, err);
    return operand->playback;
}

static bool open_map(struct indexed_side *side, const struct operand *other,
                     const struct diff_settings *settings, struct error *err)
{
    struct operand *operand = &side->operand;
    side->session = *operand->session;
    side->session.options.shows_indexes = true;
    side->session.options.warnings = NULL;
    operand->session = &side->session;
    if (!operand_prepare(operand, other, settings, err))
        return false;
    /* An animation has no scene of its own. */
    if (!operand->scene)
        operand->scene = scene_of_request(&operand->request, err);
    if (!operand->scene)
        return false;
    side->palette = operand->scene->kept->map;
    return true;
}

static bool open_side(struct indexed_side *side, const struct operand *own,
                      const struct operand *other, const struct diff_settings *settings,
                      struct error *err)
{
    side->operand = (struct operand){
        .path = own->path, .is_image = own->is_image, .files = own->files, .session = own->session};
    side->format = FORMAT_PNG;
    return own->is_image ? open_image(side, err) : open_map(side, other, settings, err);
}

/* Each is taken as the other's format would store it. */
static bool have_one_palette(const struct indexed_side *a, const struct indexed_side *b)
{
    struct color_map a_stored = color_map_as_stored(&a->palette, b->format);
    struct color_map b_stored = color_map_as_stored(&b->palette, a->format);
    return color_maps_equal(&a_stored, &b_stored);
}

static bool compare_sides(const struct indexed_side sides[VERSION_COUNT],
                          const struct diff_settings *settings, struct pixel_changes *pixels,
                          cluster_list *clusters, struct error *err)
{
    /* Indexes are names and not amounts, so a near one is as wrong as any other. */
    struct tolerance tolerance = *settings->tolerance;
    tolerance.levels = 0;
    struct pixel_changes changes;
    cluster_list found = {0};
    bool done = playback_changes_find(sides[BEFORE].operand.playback, sides[AFTER].operand.playback,
                                      &tolerance, (struct progress){0}, &changes, &found, err);
    if (done && !have_one_palette(&sides[BEFORE], &sides[AFTER])) {
        pixels->differ = true;
        pixels->subject = CHANGES_IN_PALETTE;
    } else if (done && changes.differ) {
        *pixels = changes;
        pixels->largest_step = 0;
        pixels->subject = CHANGES_IN_INDEXES;
        if (clusters) {
            free(clusters->items);
            *clusters = found;
            found = (cluster_list){0};
        }
    }
    free(found.items);
    return done;
}

bool index_changes_find(const struct operand operands[VERSION_COUNT],
                        const struct diff_settings *settings, struct pixel_changes *pixels,
                        cluster_list *clusters, struct error *err)
{
    struct indexed_side sides[VERSION_COUNT] = {0};
    bool done = open_side(&sides[BEFORE], &operands[BEFORE], &operands[AFTER], settings, err);
    if (done)
        done = open_side(&sides[AFTER], &operands[AFTER], &operands[BEFORE], settings, err);
    if (done)
        done = compare_sides(sides, settings, pixels, clusters, err);
    for (enum version version = BEFORE; version <= AFTER; version++)
        operand_drop_picture(&sides[version].operand);
    return done;
}
