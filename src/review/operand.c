#include "review/operand.h"

#include "files/path.h"
#include "review/index_changes.h"
#include "review/pixels/playback_changes.h"
#include "review/report/delta.h"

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

/* A map keeps time as the format of the image that it meets does. */
static struct playback *animate(const struct operand *operand, const struct operand *other,
                                const struct diff_settings *settings, struct error *err)
{
    struct encode_options encoding = settings->encoding;
    bool meets_gif = other->is_image && !strcasecmp(path_extension(other->path), "gif");
    encoding.format = meets_gif ? FORMAT_GIF : FORMAT_PNG;
    return playback_of_map(&operand->request, &encoding, settings->loop_duration, err);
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
    operand->scene = scene_of_request(&operand->request, err);
    if (!operand->scene)
        return false;
    /* The format is that of the picture of the changes, which keeps no palette. */
    struct encode_options encoding = settings->encoding;
    encoding.format = FORMAT_PNG;
    operand->playback = playback_of_still(row_source_of_scene(operand->scene, &encoding, err));
    return operand->playback || FAIL_IN(err, "%s", operand->path);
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

/* Indexes are looked at only if the colours agree. */
static bool compare_indexes(const struct operand operands[VERSION_COUNT],
                            const struct diff_settings *settings, struct pixel_changes *pixels,
                            cluster_list *clusters, struct error *err)
{
    bool has_both = operands[BEFORE].path && operands[AFTER].path;
    if (!settings->keeps_palette || pixels->differ || !has_both)
        return true;
    return index_changes_find(operands, settings, pixels, clusters, err);
}

bool operands_compare(struct operand operands[VERSION_COUNT], const struct diff_settings *settings,
                      struct progress progress, struct pixel_changes *pixels,
                      cluster_list *clusters, struct error *err)
{
    if (!playback_changes_find(operands[BEFORE].playback, operands[AFTER].playback,
                               settings->tolerance, progress, pixels, clusters, err))
        return false;
    return compare_indexes(operands, settings, pixels, clusters, err);
}

static void fill_sides(const struct operand operands[VERSION_COUNT],
                       struct entry_side sides[VERSION_COUNT])
{
    for (enum version version = BEFORE; version <= AFTER; version++) {
        const struct operand *operand = &operands[version];
        if (operand->path)
            sides[version] = (struct entry_side){
                rows_of(operand), operand->session ? &operand->request : NULL, operand->scene};
    }
}

bool operands_compare_for_report(struct operand operands[VERSION_COUNT],
                                 const struct diff_settings *settings, struct report *report,
                                 struct pixel_changes *pixels, struct delta **delta,
                                 struct error *err)
{
    *delta = NULL;
    /* Which moment of an animation the entry shows is known only after the comparison. */
    bool are_stills = operands[BEFORE].scene && operands[AFTER].scene;
    if (!report || !are_stills)
        return operands_compare(operands, settings, (struct progress){0}, pixels, NULL, err);
    struct entry_side sides[VERSION_COUNT] = {{0}};
    fill_sides(operands, sides);
    *delta = report_new_delta(report, sides);
    struct comparison comparison = operands_comparison(operands, settings);
    comparison.observer = delta_observer(*delta);
    if (!pixel_changes_find(comparison, (struct progress){0}, pixels, NULL, err))
        return false;
    return compare_indexes(operands, settings, pixels, NULL, err);
}

struct map_changes operands_find_changes(struct arena *arena, struct shared_cache *atlas_changes,
                                         const struct operand operands[VERSION_COUNT])
{
    if (operands[BEFORE].is_image || operands[AFTER].is_image)
        return (struct map_changes){0};
    const struct session *sessions[] = {operands[BEFORE].session, operands[AFTER].session};
    return map_changes_find(arena, atlas_changes, sessions);
}

bool operands_report(const struct operand operands[VERSION_COUNT], struct report *report,
                     struct report_entry entry, struct error *err)
{
    fill_sides(operands, entry.sides);
    return report_add(report, &entry, err);
}
