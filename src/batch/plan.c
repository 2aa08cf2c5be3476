#include "base/dictionary.h"
#include "batch/scan.h"
#include "files/file_source.h"
#include "files/output_file.h"
#include "files/path.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* Of decoded images and tilesets that no map is using at the moment. */
enum { IDLE_CACHE_BYTES = 48 * 1024 * 1024 };

/* Who wants to write one path. */
struct claim {
    const char *input;
    const char *rival; /* NULL if it is the only one */
};

struct planner {
    struct plan *plan;
    struct path_template template;
    struct arena scratch;
    struct dictionary *extensions; /* of the inputs, by what they would be called without them */
};

static const char several_extensions[] = "";

static const char *input_stem(struct arena *arena, struct input_file file, bool keeps_extension)
{
    const char *path = strcmp(file.path, "-") ? path_kept_inside(arena, file.path) : "stdin";
    return keeps_extension ? path : path_stem(arena, path);
}

static const char *name_output(struct arena *arena, const struct planner *planner,
                               struct input_file file, bool keeps_extension, struct subject subject,
                               int64_t frame)
{
    int64_t frame_count = planner->plan->options->frame_count;
    int digits = snprintf(NULL, 0, "%" PRId64, max64(frame_count - 1, 0));
    const char *path = input_stem(arena, file, keeps_extension);
    const char *const values[] = {
        [PLACEHOLDER_NAME] = path_name(path),
        [PLACEHOLDER_DIR] = file.folder,
        [PLACEHOLDER_PATH] = path,
        [PLACEHOLDER_LAYER] = subject.layer_name,
        [PLACEHOLDER_FRAME] = arena_format(arena, "%0*" PRId64, digits, frame),
        [PLACEHOLDER_MAP] = subject.map_name,
    };
    path = path_template_fill(arena, &planner->template, values);
    if (!frame_count || planner->template.uses[PLACEHOLDER_FRAME])
        return path;
    /* As tmxrasterizer numbers them. */
    const char *dot = strrchr(path_name(path), '.');
    int stem_length = (int)(dot ? (size_t)(dot - path) : strlen(path));
    return arena_format(arena, "%.*s%" PRId64 "%s", stem_length, path, frame, path + stem_length);
}

static const struct subject whole_input = {-1, -1, "", ""};

/* Twins such as map.tmx and map.json meet in one slot. */
static const char **extension_slot(struct planner *planner, struct input_file file)
{
    struct arena scratch = {0};
    const char *key = name_output(&scratch, planner, file, false, whole_input, 0);
    void **slot = dictionary_slot(planner->extensions, key, strlen(key));
    arena_free(&scratch);
    return (const char **)slot;
}

static void find_twins(struct planner *planner, scanned_list inputs)
{
    for (size_t i = 0; i < inputs.count; i++) {
        const char **known = extension_slot(planner, inputs.items[i].file);
        const char *extension = path_extension(inputs.items[i].file.path);
        *known = !*known || (*known != several_extensions && !strcmp(*known, extension))
                     ? extension
                     : several_extensions;
    }
}

static struct claim *claim_path(struct plan *plan, const char *path, const char *input)
{
    struct arena scratch = {0};
    const char *place = output_file_place(&scratch, path);
    struct claim **claim = (struct claim **)dictionary_slot(plan->claims, place, strlen(place));
    arena_free(&scratch);
    if (*claim)
        (*claim)->rival = input;
    else
        *claim = arena_copy(&plan->arena, &(struct claim){input, NULL}, 1, sizeof **claim);
    return *claim;
}

/* It does not depend on where the searched folder lies, nor on what else is in the batch. */
static uint64_t shard_key(struct input_file file, struct subject subject)
{
    const char *const parts[] = {file.folder, path_name(file.path), subject.map_name};
    uint64_t key = 0;
    for (size_t i = 0; i < COUNT_OF(parts); i++)
        for (const char *c = parts[i]; *c; c++)
            key = hash_mix(key, (unsigned char)*c);
    return key;
}

static void add_outputs(struct planner *planner, struct input_file file, struct subject subject,
                        bool has_name)
{
    struct plan *plan = planner->plan;
    bool is_twin = *extension_slot(planner, file) == several_extensions;
    for (int64_t frame = 0; frame < max64(plan->options->frame_count, 1); frame++) {
        struct output_job output = {plan->outputs.count, file.path,     NULL,  file.failure,
                                    subject.member,      subject.layer, frame, NULL};
        if (has_name) {
            struct arena scratch = {0};
            output.path = arena_string(
                &plan->arena, name_output(&scratch, planner, file, is_twin, subject, frame));
            output.claim = claim_path(plan, output.path, file.path);
            arena_free(&scratch);
        }
        if (options_shard_takes(plan->options, shard_key(file, subject)))
            LIST_APPEND(plan->outputs, output);
    }
}

static void add_input(struct planner *planner, const struct scanned_input *scanned)
{
    struct plan *plan = planner->plan;
    bool is_twin = *extension_slot(planner, scanned->file) == several_extensions;
    struct planned_input input = {.path = scanned->file.path,
                                  .first_output = plan->outputs.count,
                                  .session = scanned->session,
                                  .sources = scanned->sources,
                                  .scanned = scanned,
                                  .stem = input_stem(&plan->arena, scanned->file, is_twin)};
    const bool *uses = planner->template.uses;
    if (scanned->file.failure)
        add_outputs(planner, scanned->file, whole_input,
                    !uses[PLACEHOLDER_LAYER] && !uses[PLACEHOLDER_MAP]);
    for (size_t i = 0; i < scanned->subjects.count; i++)
        add_outputs(planner, scanned->file, scanned->subjects.items[i], true);
    input.output_count = plan->outputs.count - input.first_output;
    plan->inputs[plan->input_count++] = input;
}

static bool check_output(const struct plan *plan, const struct output_job *output,
                         bool compares_first, struct error *err)
{
    if (output->claim->rival)
        return FAIL(err, "%s: both %s and %s would be written here; put {path} in the name",
                    output->path, output->claim->input, output->claim->rival);
    if (compares_first)
        return overwrite_allows_name(plan->overwrite_rule, output->path, err);
    return overwrite_allows_image(plan->overwrite_rule, output->path, err);
}

/* The frames of one picture stand or fall together. */
static void check_outputs(struct plan *plan, bool compares_first)
{
    size_t frame_count = (size_t)max64(plan->options->frame_count, 1);
    for (size_t first = 0; first < plan->outputs.count; first += frame_count) {
        struct output_job *frames = &plan->outputs.items[first];
        const char *failure = frames[0].failure;
        struct error cause;
        for (size_t i = 0; i < frame_count && !failure; i++)
            if (!check_output(plan, &frames[i], compares_first, &cause))
                failure = arena_string(&plan->arena, cause.message);
        for (size_t i = 0; i < frame_count; i++)
            frames[i].failure = failure;
    }
}

static bool choose_template(struct planner *planner, struct plan_request request,
                            const struct input_files *inputs, struct error *err)
{
    struct plan *plan = planner->plan;
    const struct options *options = plan->options;
    const char *text = request.target;
    bool is_folder = strcmp(text, "-") != 0 && file_is_folder(&disk_files, text);
    if (request.is_literal || is_folder)
        text = path_template_quote(&plan->arena, text);
    if (!request.is_literal && (is_folder || !path_name(text)[0]))
        text =
            path_join(&plan->arena, text,
                      arena_format(&plan->arena, "{dir}/{name}.%s",
                                   options->format_extension ? options->format_extension : "png"));
    plan->target = text;
    if (!path_template_parse(text, &planner->template, err))
        return false;
    if (planner->template.is_plain && (inputs->searched_folders.count || inputs->list.count > 1))
        return FAIL(err,
                    "%s: one file cannot hold the pictures of many maps; name a folder, as in "
                    "out/, or a template, as in 'out/{name}.png'",
                    request.target);
    return !options->frame_count || !output_file_is_stream(text) ||
           FAIL(err, "--frames writes one file for each frame, so -o must name a file");
}

static bool fill_plan(struct planner *planner, struct plan_request request, struct error *err)
{
    struct plan *plan = planner->plan;
    const struct options *options = plan->options;
    struct input_files files = {0};
    struct encode_options encoding;
    if (!inputs_gather(&plan->arena, options, request.inputs, request.input_count, &files, err) ||
        !choose_template(planner, request, &files, err) ||
        !options_encoding_for(options, plan->target, &encoding, err))
        return false;
    plan->encoding = encoding;
    plan->files = files;
    plan->cache = files.list.count > 1 ? shared_cache_new(IDLE_CACHE_BYTES) : NULL;
    if (options->input_list)
        overwrite_rule_add_file(plan->overwrite_rule, options->input_list, "--files-from");

    scanned_list inputs = scan_inputs(plan, &files, &planner->template);
    if (!inputs.count && files.searched_folders.count)
        return FAIL(err, "%s: no map was found in the folder",
                    request.input_count ? request.inputs[0] : options->input_list);
    find_twins(planner, inputs);
    plan->inputs = arena_allocate(&plan->arena, inputs.count, sizeof *plan->inputs);
    for (size_t i = 0; i < inputs.count; i++)
        add_input(planner, &inputs.items[i]);
    check_outputs(plan, request.compares_first);
    return true;
}

struct plan *plan_new(const struct options *options, struct plan_request request, struct error *err)
{
    struct plan *plan = allocate(1, sizeof *plan);
    plan->options = options;
    plan->overwrite_rule =
        overwrite_rule_new(&plan->arena, plan->options->files, file_looks_like_image);
    plan->claims = dictionary_new(&plan->arena);
    struct planner planner = {.plan = plan};
    planner.extensions = dictionary_new(&planner.scratch);
    bool planned = fill_plan(&planner, request, err);
    arena_free(&planner.scratch);
    if (!planned)
        plan_free(plan);
    return planned ? plan : NULL;
}

void plan_free(struct plan *plan)
{
    if (!plan)
        return;
    for (size_t i = 0; i < plan->input_count; i++)
        session_free(plan->inputs[i].session);
    shared_cache_free(plan->cache);
    free(plan->outputs.items);
    arena_free(&plan->arena);
    free(plan);
}

bool plan_claims(const struct plan *plan, const char *path)
{
    struct arena scratch = {0};
    const char *place = output_file_place(&scratch, path);
    bool claimed = dictionary_find(plan->claims, place, strlen(place));
    arena_free(&scratch);
    return claimed;
}
