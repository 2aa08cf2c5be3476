#include "review/operand.h"

#include "files/path.h"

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

/* `format` decides how an animation is timed, and whether a palette can be kept. */
static bool play(struct operand *operand, const struct diff_settings *settings,
                 enum image_format format, bool animates, struct error *err)
{
    struct encode_options encoding = settings->encoding;
    encoding.format = format;
    operand->playback =
        playback_of_map(&operand->request, &encoding, animates, settings->loop_duration, err);
    return operand->playback;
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
    bool animates =
        settings->animates || (other->is_image && playback_state(other->playback)->is_animated);
    /* A map that is compared with a GIF is timed as a GIF is, in hundredths of a second. */
    bool meets_gif = animates && other->is_image && !strcasecmp(path_extension(other->path), "gif");
    return play(operand, settings, meets_gif ? FORMAT_GIF : FORMAT_PNG, animates, err);
}

void operand_drop_picture(struct operand *operand)
{
    playback_free(operand->playback);
    operand->playback = NULL;
}

void operand_free(struct operand *operand)
{
    operand_drop_picture(operand);
    session_free(operand->session);
    *operand = (struct operand){0};
}

struct comparison operands_comparison(const struct operand operands[VERSION_COUNT],
                                      const struct diff_settings *settings)
{
    return (struct comparison){playback_state(operands[BEFORE].playback)->row_source,
                               playback_state(operands[AFTER].playback)->row_source,
                               settings->tolerance};
}

bool operand_prepare_moment(struct operand *operand, const struct diff_settings *settings,
                            int64_t start, struct error *err)
{
    operand_drop_picture(operand);
    operand->request = session_request(operand->session);
    operand->request.options.time += start + 1;
    operand->request.options.allow_missing = true;
    return play(operand, settings, FORMAT_PNG, false, err);
}

void operands_fill_sides(const struct operand operands[VERSION_COUNT],
                         struct entry_side sides[VERSION_COUNT])
{
    for (enum version version = BEFORE; version <= AFTER; version++) {
        const struct operand *operand = &operands[version];
        const struct playback_state *state =
            operand->path ? playback_state(operand->playback) : &(struct playback_state){0};
        sides[version] = (struct entry_side){
            state->row_source, operand->session ? &operand->request : NULL, state->scene};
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
