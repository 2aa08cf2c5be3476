#include "review/operand.h"

#include "files/path.h"
#include "review/pixels/moment_search.h"

#include <stdlib.h>
#include <strings.h>

bool operand_load_image(struct operand *operand, const struct file_source *files, const char *path,
                        struct error *err)
{
    operand->path = path;
    operand->is_image = true;
    operand->files = files;
    operand->playback = playback_of_image(files, path, err);
    return operand->playback;
}

bool operand_load_map(struct operand *operand, struct session *session, const char *path,
                      struct error *err)
{
    operand->path = path;
    operand->session = session;
    return session_load(session, path, err);
}

const struct world *operand_world(const struct operand *operand)
{
    return operand->session ? operand->session->world : NULL;
}

/* A map that is compared with a GIF is timed as a GIF is, in hundredths of a second. */
static struct playback *animate(const struct operand *operand, const struct operand *other,
                                const struct diff_settings *settings, struct error *err)
{
    struct encode_options encoding = settings->encoding;
    bool meets_gif = other->is_image && !strcasecmp(path_extension(other->path), "gif");
    encoding.format = meets_gif ? FORMAT_GIF : FORMAT_PNG;
    return playback_of_map(&operand->request, &encoding, settings->loop_duration, err);
}

static bool prepare_still(struct operand *operand, const struct diff_settings *settings,
                          struct error *err)
{
    operand->scene = scene_of_request(&operand->request, err);
    if (!operand->scene)
        return false;
    /* The format is that of the picture of the changes, which keeps no palette. */
    struct encode_options encoding = settings->encoding;
    encoding.format = FORMAT_PNG;
    operand->playback = playback_of_still(row_source_of_scene(operand->scene, &encoding, err));
    return operand->playback || FAIL_IN(err, "%s", operand->path);
}

bool operand_prepare(struct operand *operand, const struct operand *other,
                     const struct diff_settings *settings, struct error *err)
{
    if (operand->playback)
        return true;
    if (!operand->session) {
        operand->playback = playback_of_still(row_source_of_nothing());
        return true;
    }
    operand->request = session_request(operand->session);
    if (settings->animates || (other->is_image && playback_state(other->playback)->is_animated)) {
        operand->playback = animate(operand, other, settings, err);
        return operand->playback;
    }
    return prepare_still(operand, settings, err);
}

void operand_drop_picture(struct operand *operand)
{
    playback_free(operand->playback);
    scene_free(operand->scene);
    operand->playback = NULL;
    operand->scene = NULL;
}

void operand_free(struct operand *operand)
{
    operand_drop_picture(operand);
    session_free(operand->session);
    *operand = (struct operand){0};
}

static struct row_source *rows_of(const struct operand *operand)
{
    return playback_state(operand->playback)->row_source;
}

struct comparison operands_comparison(const struct operand operands[VERSION_COUNT],
                                      const struct diff_settings *settings)
{
    return (struct comparison){rows_of(&operands[BEFORE]), rows_of(&operands[AFTER]),
                               .tolerance = settings->tolerance};
}

/* One operand, shown as stand-ins. */
struct indexed_side {
    struct operand operand;
    struct session session; /* It is a copy of a map's, with other options. */
    struct color_map palette;
    enum image_format format; /* A map holds a palette as fully as a PNG does. */
};

static bool open_indexed_image(struct indexed_side *side, struct error *err)
{
    struct operand *operand = &side->operand;
    image_format_find(path_extension(operand->path), &side->format);
    operand->playback = playback_of_indexes(operand->files, operand->path, &side->palette, err);
    return operand->playback;
}

static bool open_indexed_map(struct indexed_side *side, const struct operand *other,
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

static bool open_indexed_side(struct indexed_side *side, const struct operand *own,
                              const struct operand *other, const struct diff_settings *settings,
                              struct error *err)
{
    side->operand = (struct operand){
        .path = own->path, .is_image = own->is_image, .files = own->files, .session = own->session};
    side->format = FORMAT_PNG;
    return own->session ? open_indexed_map(side, other, settings, err)
                        : open_indexed_image(side, err);
}

/* Each is taken as the other's format would store it. */
static bool have_one_palette(const struct indexed_side *a, const struct indexed_side *b)
{
    struct color_map a_stored = color_map_as_stored(&a->palette, b->format);
    struct color_map b_stored = color_map_as_stored(&b->palette, a->format);
    return color_maps_equal(&a_stored, &b_stored);
}

static bool compare_indexed_sides(const struct indexed_side sides[VERSION_COUNT],
                                  const struct diff_settings *settings,
                                  struct pixel_changes *pixels, cluster_list *clusters,
                                  struct error *err)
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

/* With kept palettes, pictures whose colours agree may still differ in their indexes or palettes.
 * `pixels` and `clusters`, which may be NULL, are replaced only if they do. */
static bool compare_indexes(const struct operand operands[VERSION_COUNT],
                            const struct diff_settings *settings, struct pixel_changes *pixels,
                            cluster_list *clusters, struct error *err)
{
    bool has_both = operands[BEFORE].path && operands[AFTER].path;
    if (!settings->keeps_palette || pixels->differ || !has_both)
        return true;
    struct indexed_side sides[VERSION_COUNT] = {0};
    bool done =
        open_indexed_side(&sides[BEFORE], &operands[BEFORE], &operands[AFTER], settings, err);
    if (done)
        done = open_indexed_side(&sides[AFTER], &operands[AFTER], &operands[BEFORE], settings, err);
    if (done)
        done = compare_indexed_sides(sides, settings, pixels, clusters, err);
    for (enum version version = BEFORE; version <= AFTER; version++)
        operand_drop_picture(&sides[version].operand);
    return done;
}

bool operand_prepare_moment(struct operand *operand, const struct diff_settings *settings,
                            int64_t start, struct error *err)
{
    operand_drop_picture(operand);
    operand->request = session_request(operand->session);
    operand->request.options.time += start + 1;
    operand->request.options.allow_missing = true;
    return prepare_still(operand, settings, err);
}

static bool compare_moment(struct operand operands[VERSION_COUNT],
                           const struct diff_settings *settings, int64_t start,
                           struct pixel_changes *pixels, cluster_list *clusters, struct error *err)
{
    for (enum version version = BEFORE; version <= AFTER; version++)
        if (!operand_prepare_moment(&operands[version], settings, start, err))
            return false;
    if (clusters)
        clusters->count = 0;
    if (!pixel_changes_find(operands_comparison(operands, settings), (struct progress){0}, pixels,
                            clusters, err))
        return false;
    pixels->is_timed = true;
    pixels->time = start;
    return true;
}

/* Two maps whose stills agree may differ once their animated tiles move on. */
static bool compare_later_moments(struct operand operands[VERSION_COUNT],
                                  const struct diff_settings *settings,
                                  struct pixel_changes *pixels, cluster_list *clusters,
                                  struct error *err)
{
    const struct scene *scenes[] = {operands[BEFORE].scene, operands[AFTER].scene};
    struct scene_request requests[] = {operands[BEFORE].request, operands[AFTER].request};
    struct moment_search *search = moment_search_new(requests, scenes);
    bool is_sound = true;
    while (search && is_sound && !pixels->differ) {
        int64_t start;
        is_sound = moment_search_next(search, &start, err);
        if (!is_sound || start == NO_MOMENT)
            break;
        is_sound = compare_moment(operands, settings, start, pixels, clusters, err);
    }
    moment_search_free(search);
    return is_sound;
}

bool operands_compare(struct operand operands[VERSION_COUNT], const struct diff_settings *settings,
                      struct comparison_extras extras, struct pixel_changes *pixels,
                      struct error *err)
{
    struct comparison comparison = operands_comparison(operands, settings);
    comparison.observer = extras.observer;
    bool are_stills = operands[BEFORE].scene && operands[AFTER].scene;
    bool is_compared =
        are_stills ? pixel_changes_find(comparison, extras.progress, pixels, extras.clusters, err)
                   : playback_changes_find(operands[BEFORE].playback, operands[AFTER].playback,
                                           settings->tolerance, extras.progress, pixels,
                                           extras.clusters, err);
    if (!is_compared || !compare_indexes(operands, settings, pixels, extras.clusters, err))
        return false;
    if (pixels->differ || !are_stills)
        return true;
    return compare_later_moments(operands, settings, pixels, extras.clusters, err);
}

void operands_fill_sides(const struct operand operands[VERSION_COUNT],
                         struct entry_side sides[VERSION_COUNT])
{
    for (enum version version = BEFORE; version <= AFTER; version++) {
        const struct operand *operand = &operands[version];
        sides[version] = (struct entry_side){0};
        if (operand->path)
            sides[version] = (struct entry_side){
                rows_of(operand), operand->session ? &operand->request : NULL, operand->scene};
    }
}

struct map_changes operands_find_changes(struct arena *arena, struct shared_cache *atlas_changes,
                                         const struct operand operands[VERSION_COUNT])
{
    if (operands[BEFORE].is_image || operands[AFTER].is_image)
        return (struct map_changes){0};
    const struct session *sessions[] = {operands[BEFORE].session, operands[AFTER].session};
    return map_changes_find(arena, atlas_changes, sessions);
}
