#include "review/operand.h"

#include "files/path.h"
#include "review/pixels/playback_changes.h"

#include <strings.h>

bool operand_load_image(struct operand *operand, const struct file_source *files, const char *path,
                        struct error *err)
{
    operand->path = path;
    operand->is_image = true;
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
    operand->playback =
        playback_of_still(row_source_of_scene(operand->scene, &settings->encoding, err));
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
                               settings->tolerance};
}

bool operands_compare(struct operand operands[VERSION_COUNT], const struct diff_settings *settings,
                      struct progress progress, struct pixel_changes *pixels,
                      cluster_list *clusters, struct error *err)
{
    return playback_changes_find(operands[BEFORE].playback, operands[AFTER].playback,
                                 settings->tolerance, progress, pixels, clusters, err);
}

struct map_changes operands_find_changes(struct arena *arena,
                                         const struct operand operands[VERSION_COUNT])
{
    if (operands[BEFORE].is_image || operands[AFTER].is_image)
        return (struct map_changes){0};
    const struct session *sessions[] = {operands[BEFORE].session, operands[AFTER].session};
    return map_changes_find(arena, sessions);
}

bool operands_report(const struct operand operands[VERSION_COUNT], struct report *report,
                     struct report_entry entry, struct error *err)
{
    for (enum version version = BEFORE; version <= AFTER; version++) {
        const struct operand *operand = &operands[version];
        if (operand->path)
            entry.sides[version] = (struct entry_side){
                rows_of(operand), operand->session ? &operand->request : NULL, operand->scene};
    }
    return report_add(report, &entry, err);
}
