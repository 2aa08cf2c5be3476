#include "harness.h"

#include "animation/timeline.h"
#include "base/names.h"
#include "files/output_file.h"
#include "raster/painter.h"
#include "raster/pick.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

/* Large pictures are slow by right, so the work is bounded here and a timeout is a finding. */
enum { MAX_OUTPUT = 1 << 17, MAX_CANVAS = 1 << 20, PATCH_SIDE = 40, MAX_SHRINKING = 16 };

#define NO_FONTS "no-fonts"

const struct file_source *scratch_files;

/* NOLINTNEXTLINE(readability-non-const-parameter): libFuzzer's signature */
int LLVMFuzzerInitialize(int *argc, char ***argv)
{
    (void)argc, (void)argv;
    struct error err;
    static struct arena arena;
    scratch_files = confined_files_new(&arena, ".", &err);
    if (access(NO_FONTS, F_OK) || !scratch_files) {
        fputs("This is not a scratch folder. Run the target through scripts/fuzz.\n", stderr);
        exit(EXIT_FAILURE);
    }

    return 0;
}

void trial_split(struct trial *trial, const uint8_t *data, size_t size)
{
    const uint8_t *newline = memchr(data, '\n', size);
    const uint8_t *content = newline ? newline + 1 : data + size;
    *trial = (struct trial){.content = content, .content_size = size - (size_t)(content - data)};
    struct arena *arena = &trial->options.arena;
    char *line = arena_substring(arena, (const char *)data, (size_t)(content - data)), *rest;
    ARENA_APPEND(arena, trial->words, arena_string(arena, "tmrender"));
    for (char *word = strtok_r(line, " \n", &rest); word; word = strtok_r(NULL, " \n", &rest))
        ARENA_APPEND(arena, trial->words, word);
    ARENA_APPEND(arena, trial->words, NULL);
    trial->words.count--;
}

bool trial_parse(struct trial *trial, const uint8_t *data, size_t size)
{
    trial_split(trial, data, size);
    /* Options look at the folders that they name, which must not lie outside. */
    for (size_t i = 0; i < trial->words.count; i++) {
        const char *word = trial->words.items[i];
        if (word[0] == '/' || strstr(word, "=/") || strstr(word, ".."))
            return false;
    }
    struct error err;
    struct options *options = &trial->options;
    bool parsed = options_parse(options, (int)trial->words.count, trial->words.items, &err);
    options->files = scratch_files;
    options->encoding.threads = 1;
    options->scene.font_folder = NO_FONTS;
    return parsed;
}

struct session *trial_load(const struct trial *trial, const char *path)
{
    struct error err;
    struct session *session = options_new_session(&trial->options, NULL);
    session_load(session, path, &err);
    return session;
}

struct session *trial_load_content(const struct trial *trial, const char *path)
{
    struct error err;
    if (!output_file_save(path, trial->content, trial->content_size, &err))
        abort();
    return trial_load(trial, path);
}

static void draw_patches(const struct scene *scene)
{
    struct painter *painter = painter_new(scene, chosen_kernels());
    struct position size = {min64(scene->view.size.x, PATCH_SIDE),
                            min64(scene->view.size.y, PATCH_SIDE)};
    uint32_t *pixels = allocate((size_t)(size.x * size.y), sizeof *pixels);
    for (int64_t halves = 0; halves <= 2; halves++) {
        struct surface patch =
            surface_of(pixels, rect_at((scene->view.size.x - size.x) * halves / 2,
                                       (scene->view.size.y - size.y) * halves / 2, size.x, size.y));
        painter_draw(painter, &patch);
    }
    free(pixels);
    painter_free(painter);
}

static double value_of(struct ratio ratio)
{
    return (double)ratio.numerator / (double)ratio.denominator;
}

/* What `info --at` and --animate ask of a scene. */
static void question(const struct scene *scene)
{
    scene_pick(scene, (struct position){scene->view.size.x / 2, scene->view.size.y / 2});
    struct animated_tiles animated_tiles = {0};
    animated_tiles_find(&animated_tiles, scene);
    timeline_loop_length(&animated_tiles, 0);
    animated_tiles_free(&animated_tiles);
}

void trial_draw_world(const struct trial *trial, const struct session *session, struct world world)
{
    struct error err;
    struct scene_request request = {
        .session = session, .world = world, .options = session->options};
    struct scene *scene = scene_for_format(&request, trial->options.encoding.format, &err);
    if (!scene)
        return;
    double output = (double)scene->view.size.x * (double)scene->view.size.y;
    double canvas = output / value_of(scene->view.scale_x) / value_of(scene->view.scale_y);
    if (output <= MAX_OUTPUT && canvas <= MAX_CANVAS) {
        write_scene(scene, &trial->options.encoding, "picture", &err);
        question(scene);
    } else if (canvas <= output * MAX_SHRINKING * MAX_SHRINKING) {
        draw_patches(scene);
    }
    scene_free(scene);
}

void trial_draw(const struct trial *trial, const struct session *session)
{
    if (session->world)
        trial_draw_world(trial, session, *session->world);
}
