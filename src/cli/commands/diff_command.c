#include "cli/command.h"
#include "cli/commands/diff_output.h"
#include "cli/messages.h"
#include "cli/options/option_groups.h"
#include "codec/mark.h"
#include "files/path.h"
#include "review/pixels/diff_picture.h"
#include "review/pixels/playback_changes.h"

#include <stdlib.h>
#include <string.h>
#include <strings.h>

/* What git names in place of a file that was added or deleted. */
#define NO_FILE "/dev/null"

struct diff {
    struct arena arena;
    const struct options *options;
    struct shared_cache *cache;
    struct overwrite_rule *overwrite_rule;
    struct encode_options encoding;
    struct operand {
        const char *path;
        bool is_image;
        struct session *session; /* a map's */
        struct scene *scene;
        struct playback *playback;
    } operands[VERSION_COUNT];
    const struct world *worlds[VERSION_COUNT];
    cluster_list clusters;
};

static bool load_operand(struct diff *diff, enum version version, struct error *err)
{
    struct operand *operand = &diff->operands[version];
    const char *path = diff->options->operands.items[version];
    operand->path = path;
    if (!strcmp(path, NO_FILE)) {
        operand->playback = playback_of_still(row_source_of_nothing());
        return true;
    }
    operand->is_image = strcmp(path, "-") != 0 && path_names_image(&disk_files, path);
    if (operand->is_image) {
        overwrite_rule_add_file(diff->overwrite_rule, path, path);
        operand->playback = playback_of_image(diff->options->files, path, err);
        return operand->playback;
    }
    operand->session = options_new_session(diff->options, diff->cache);
    if (!session_load(operand->session, path, err))
        return false;
    diff->worlds[version] = operand->session->world;
    session_protect_files(operand->session, diff->overwrite_rule, path);
    return true;
}

/* A map is animated to meet an animated image, and keeps time as that image's format does. */
static bool prepare_picture(const struct diff *diff, struct operand *operand,
                            const struct operand *other, struct error *err)
{
    const struct options *options = diff->options;
    if (!operand->session)
        return true;
    if (options->animates || (other->is_image && playback_state(other->playback)->is_animated)) {
        struct encode_options encoding = options->encoding;
        bool meets_gif = other->is_image && !strcasecmp(path_extension(other->path), "gif");
        encoding.format = meets_gif ? FORMAT_GIF : FORMAT_PNG;
        struct scene_request request = session_request(operand->session);
        operand->playback = playback_of_map(&request, &encoding, options->loop_duration, err);
        return operand->playback;
    }
    operand->scene = session_scene(operand->session, err);
    if (!operand->scene)
        return false;
    operand->playback =
        playback_of_still(row_source_of_scene(operand->scene, &options->encoding, err));
    return operand->playback || FAIL_IN(err, "%s", operand->path);
}

static bool prepare_output(struct diff *diff, struct error *err)
{
    const struct options *options = diff->options;
    if (!options->output)
        return true;
    if (!options_output_encoding(options, &diff->encoding, err))
        return false;
    return overwrite_allows_image(diff->overwrite_rule, options->output, err);
}

static bool writes_to_standard_output(const struct options *options)
{
    return options->output && !strcmp(options->output, "-");
}

static void print_changes(struct diff *diff, const struct pixel_changes *pixels)
{
    struct map_changes maps = {0};
    if (!diff->operands[BEFORE].is_image && !diff->operands[AFTER].is_image)
        maps = map_changes_find(&diff->arena, diff->worlds);
    report_clear_bar();
    struct byte_sink *out =
        writes_to_standard_output(diff->options) ? &standard_error : &standard_output;
    if (diff->options->json)
        diff_print_json(pixels, &maps, out);
    else
        diff_print_text(pixels, &maps, out);
}

static enum outcome compare(struct diff *diff, struct error *err)
{
    const char *output = diff->options->output;
    for (enum version version = BEFORE; version <= AFTER; version++)
        if (!load_operand(diff, version, err))
            return OUTCOME_ERROR;
    if (!prepare_output(diff, err))
        return OUTCOME_ERROR;
    if (diff->worlds[BEFORE] || diff->worlds[AFTER])
        options_audit_selectors(diff->options, diff->worlds, VERSION_COUNT);
    struct operand *before = &diff->operands[BEFORE], *after = &diff->operands[AFTER];
    if (!prepare_picture(diff, before, after, err))
        return OUTCOME_ERROR;
    if (!prepare_picture(diff, after, before, err))
        return OUTCOME_ERROR;
    struct comparison comparison = {playback_state(before->playback)->row_source,
                                    playback_state(after->playback)->row_source,
                                    &diff->options->tolerance};
    struct pixel_changes pixels;
    if (!playback_changes_find(before->playback, after->playback, comparison.tolerance,
                               progress_bar, &pixels, output ? &diff->clusters : NULL, err))
        return OUTCOME_ERROR;
    if (output && !write_diff_picture(comparison, &diff->clusters, &diff->encoding, output, err))
        return OUTCOME_ERROR;
    print_changes(diff, &pixels);
    return pixels.differ ? OUTCOME_DIFFERENT : OUTCOME_SUCCESS;
}

static bool check_usage(const struct options *options, struct error *err)
{
    const string_list *operands = &options->operands;
    if (operands->count != VERSION_COUNT)
        return FAIL(err, "diff takes two maps or images; see 'tmrender diff --help'");
    if (!strcmp(operands->items[BEFORE], "-") && !strcmp(operands->items[AFTER], "-"))
        return FAIL(err, "only one side can come from standard input");
    return !options->json || !writes_to_standard_output(options) ||
           FAIL(err, "--json and '-o -' cannot share standard output");
}

static enum outcome run(const struct options *options, struct error *err)
{
    if (!check_usage(options, err))
        return OUTCOME_ERROR;
    struct diff diff = {.options = options, .cache = shared_cache_new(0)};
    diff.overwrite_rule = overwrite_rule_new(&diff.arena, options->files, file_looks_like_image);
    enum outcome outcome = compare(&diff, err);
    for (size_t i = 0; i < VERSION_COUNT; i++) {
        playback_free(diff.operands[i].playback);
        scene_free(diff.operands[i].scene);
        session_free(diff.operands[i].session);
    }
    shared_cache_free(diff.cache);
    free(diff.clusters.items);
    arena_free(&diff.arena);
    return outcome;
}

static const struct option_group output_options = {
    "Output",
    (const struct option_spec[]){
        {"output", 'o', TEXT("IMAGE", output, "draw the changes in red on a faded copy of B")},
        {"json", 0, FLAG(json, "print JSON, with every changed cell")},
        {0},
    },
};

const struct command diff_command = {
    .name = "diff",
    .summary = "Show what changed between two maps or images.",
    .examples = "  tmrender diff old.tmx new.tmx -o changes.png\n"
                "  tmrender diff level.tmx screenshot.png --tolerance 2\n"
                "  git show HEAD:maps/a.tmx | tmrender diff - maps/a.tmx --base-dir maps\n",
    .usage = "  tmrender diff [OPTIONS] A B\n",
    .groups = {&output_options, &comparison_options, &compared_animation_options,
               &encoding_options},
    .first_screen = {"output", "json", "tolerance", "scale", "hide-layer", "hide-shapes"},
    .run = run,
};
