#include "batch/plan.h"

#include "base/dictionary.h"
#include "base/names.h"
#include "batch/planned_input.h"
#include "files/output_file.h"
#include "files/path.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* This bounds the decoded images and tilesets that are kept for the next map. */
enum { CACHE_BYTES = 28 * 1024 * 1024 };

/* Who wants to write one path. */
struct claim {
    const char *input;
    const char *rival; /* It is NULL unless another input wants the path too. */
};

struct planner {
    struct plan *plan;
    struct arena scratch;
    LIST(const struct claim *) claims; /* There is one for each output. */
};

/* The number of the column or row of parts that starts at that pixel. */
static const char *name_part(struct arena *arena, int64_t start, int64_t side)
{
    return side ? arena_format(arena, "%" PRId64, start / side) : "";
}

static const char *name_output(struct arena *arena, const struct plan *plan,
                               const struct planned_input *input, struct subject subject,
                               int64_t frame)
{
    int64_t frame_count = plan->request.frame_count;
    int digits = snprintf(NULL, 0, "%" PRId64, max64(frame_count - 1, 0));
    struct position side = plan->request.part_size;
    const char *const values[] = {
        [PLACEHOLDER_NAME] = path_name(input->stem),
        [PLACEHOLDER_DIR] = input->file.folder,
        [PLACEHOLDER_PATH] = input->stem,
        [PLACEHOLDER_LAYER] = subject.layer_name,
        [PLACEHOLDER_FRAME] = arena_format(arena, "%0*" PRId64, digits, frame),
        [PLACEHOLDER_MAP] = subject.map_name,
        [PLACEHOLDER_OBJECT] = subject.object_name,
        [PLACEHOLDER_X] = name_part(arena, subject.focus.part.left, side.x),
        [PLACEHOLDER_Y] = name_part(arena, subject.focus.part.top, side.y),
    };
    const char *path = path_template_fill(arena, &plan->target, values);
    if (!frame_count || plan->target.uses[PLACEHOLDER_FRAME])
        return path;
    return path_with_suffix(arena, path, arena_format(arena, "%" PRId64, frame));
}

static const char *input_name(struct arena *arena, struct input_file file)
{
    return strcmp(file.path, "-") ? path_kept_inside(arena, file.path) : "stdin";
}

/* Twins such as map.tmx and map.json keep their extensions, or their outputs would have one name.
 */
static void choose_stems(struct plan *plan, struct arena *scratch)
{
    struct namesakes {
        const char *extension; /* It is that of the first. */
        bool are_twins;
    } **groups = arena_allocate(scratch, plan->inputs.count, sizeof(struct namesakes *));
    struct dictionary *by_output = dictionary_new(scratch);
    for (size_t i = 0; i < plan->inputs.count; i++) {
        struct planned_input *input = &plan->inputs.items[i];
        input->stem = path_stem(&plan->arena, input_name(&plan->arena, input->file));
        const char *output = name_output(scratch, plan, input, WHOLE_INPUT, 0);
        struct namesakes first = {path_extension(input->file.path), false};
        void **group = dictionary_text_slot(by_output, output);
        if (!*group)
            *group = arena_copy(scratch, &first, 1, sizeof first);
        groups[i] = *group;
        groups[i]->are_twins |= strcmp(groups[i]->extension, first.extension) != 0;
    }
    for (size_t i = 0; i < plan->inputs.count; i++)
        if (plan->request.has_names_only || groups[i]->are_twins)
            plan->inputs.items[i].stem = input_name(&plan->arena, plan->inputs.items[i].file);
}

/* Returns a text that is the same for all the spellings of an output's path. */
static const char *place_of(struct arena *arena, const struct plan *plan, const char *path)
{
    return plan->request.has_names_only ? name_compose(arena, path)
                                        : output_file_place(arena, path);
}

static struct claim *claim_path(struct plan *plan, const char *path, const char *input)
{
    struct arena scratch = {0};
    const char *place = place_of(&scratch, plan, path);
    struct claim **claim = dictionary_text_slot(plan->claims, place);
    arena_free(&scratch);
    if (*claim)
        (*claim)->rival = input;
    else
        *claim = arena_copy(&plan->arena, &(struct claim){input, NULL}, 1, sizeof **claim);
    return *claim;
}

/* The key does not depend on where the searched folder lies, nor on what else is in the batch. */
static uint64_t shard_key(struct input_file file, struct subject subject)
{
    uint64_t key = shard_key_add(0, file.folder);
    key = shard_key_add(key, path_name(file.path));
    return shard_key_add(key, subject.map_name);
}

static void add_outputs(struct planner *planner, const struct planned_input *input,
                        struct subject subject, bool has_name)
{
    struct plan *plan = planner->plan;
    struct input_file file = input->file;
    for (int64_t frame = 0; frame < max64(plan->request.frame_count, 1); frame++) {
        struct output_job output = {.number = plan->outputs.count,
                                    .input = file.path,
                                    .failure = file.failure,
                                    .focus = subject.focus,
                                    .frame = frame};
        const struct claim *claim = NULL;
        if (has_name) {
            struct arena scratch = {0};
            const char *path = name_output(&scratch, plan, input, subject, frame);
            output.path = arena_string(&plan->arena, path);
            claim = claim_path(plan, path, file.path);
            arena_free(&scratch);
        }
        if (shard_takes(plan->request.shard, shard_key(file, subject))) {
            LIST_APPEND(plan->outputs, output);
            ARENA_APPEND(&planner->scratch, planner->claims, claim);
        }
    }
}

static void add_input_outputs(struct planner *planner, struct planned_input *input)
{
    struct plan *plan = planner->plan;
    input->first_output = plan->outputs.count;
    if (input->file.failure)
        add_outputs(planner, input, WHOLE_INPUT, !path_template_divides(&plan->target));
    for (size_t i = 0; i < input->subjects.count; i++)
        add_outputs(planner, input, input->subjects.items[i], true);
    input->output_count = plan->outputs.count - input->first_output;
}

static bool check_output(const struct plan *plan, const struct output_job *output,
                         const struct claim *claim, struct error *err)
{
    if (claim->rival)
        return FAIL(err, "%s: both %s and %s would be written here; put {path} in the name",
                    output->path, claim->input, claim->rival);
    if (plan->request.has_names_only)
        return true;
    if (plan->request.compares_first)
        return overwrite_allows_name(plan->overwrite_rule, output->path, err);
    /* The user typed the path in full if no part comes from a folder, a template or a frame. */
    bool is_typed = plan->target.is_plain && !plan->request.frame_count;
    enum overwrite_scope scope = is_typed ? OVERWRITE_ANY_IMAGE : OVERWRITE_OURS;
    return overwrite_allows(plan->overwrite_rule, output->path, scope, err);
}

/* The frames of one picture stand or fall together. */
static void check_outputs(const struct planner *planner)
{
    struct plan *plan = planner->plan;
    size_t frame_count = (size_t)max64(plan->request.frame_count, 1);
    for (size_t first = 0; first < plan->outputs.count; first += frame_count) {
        struct output_job *frames = &plan->outputs.items[first];
        const char *failure = frames[0].failure;
        struct error cause;
        for (size_t i = 0; i < frame_count && !failure; i++)
            if (!check_output(plan, &frames[i], planner->claims.items[first + i], &cause))
                failure = arena_string(&plan->arena, cause.message);
        for (size_t i = 0; i < frame_count; i++)
            frames[i].failure = failure;
    }
}

bool plan_has_many_inputs(const struct plan *plan)
{
    return plan->files.searched_folders.count || plan->files.list.count > 1;
}

/* {object}, {x} and {y} each need a setting, and splitting needs {x} and {y}. */
static bool check_placeholders(const struct plan *plan, struct error *err)
{
    const struct plan_request *request = &plan->request;
    const bool *uses = plan->target.uses;
    if (uses[PLACEHOLDER_OBJECT] && !request->session.scene.framing.crop_object)
        return FAIL(err, "%s: {object} needs %s to say which objects", request->target,
                    setting_name(SETTING_CROP_OBJECT));
    if (request->part_size.x && request->is_literal)
        return FAIL(err, "%s makes many images; name their folder or template with %s",
                    setting_name(SETTING_SPLIT), setting_name(SETTING_OUTPUT));
    if (request->part_size.x && !(uses[PLACEHOLDER_X] && uses[PLACEHOLDER_Y]))
        return FAIL(err,
                    "%s: %s makes many images; name a folder, as in out/, or a template, as in "
                    "'out/{x}-{y}.png'",
                    request->target, setting_name(SETTING_SPLIT));
    if (!request->part_size.x && (uses[PLACEHOLDER_X] || uses[PLACEHOLDER_Y]))
        return FAIL(err, "%s: {x} and {y} need %s", request->target, setting_name(SETTING_SPLIT));
    return true;
}

static const char *target_template(struct arena *arena, const struct plan_request *request)
{
    const char *text = request->target;
    if (request->has_names_only)
        return text;
    bool is_folder = strcmp(text, "-") != 0 && file_is_folder(&disk_files, text);
    if (request->is_literal || is_folder)
        text = path_template_quote(arena, text);
    if (!request->is_literal && (is_folder || !path_name(text)[0])) {
        const char *extension = request->format_extension ? request->format_extension : "png";
        /* A frame's number is set apart, or else it would run on from the row's. */
        const char *part = request->frame_count ? "-{x}-{y}-{frame}" : "-{x}-{y}";
        const char *place = request->part_size.x ? part : "";
        text = path_join(arena, text, arena_format(arena, "{dir}/{name}%s.%s", place, extension));
    }
    return text;
}

/* An input that is not there may be a stray word, such as half of a name that lacks its quotes. */
static bool fail_for_many_inputs(const struct plan *plan, struct error *err)
{
    error_set(err,
              "%s: one file cannot hold the pictures of many maps; name a folder, as in out/, or "
              "a template, as in 'out/{name}.png'",
              plan->request.target);
    for (size_t i = 0; i < plan->files.list.count; i++) {
        const char *path = plan->files.list.items[i].path;
        if (strcmp(path, "-") != 0 && !file_exists(plan->request.session.files, path)) {
            error_append(err, "; '%s' was taken for a map, but is not there", path);
            break;
        }
    }
    return false;
}

static bool choose_target(struct plan *plan, struct error *err)
{
    const struct plan_request *request = &plan->request;
    const char *text = target_template(&plan->arena, request);
    if (!path_template_parse(text, &plan->target, err))
        return false;
    if (!check_placeholders(plan, err))
        return false;
    if (plan->target.is_plain && plan_has_many_inputs(plan))
        return fail_for_many_inputs(plan, err);
    if (request->frame_count && output_file_is_stream(text))
        return FAIL(err, "%s writes one file for each frame, so %s must name a file",
                    setting_name(SETTING_FRAMES), setting_name(SETTING_OUTPUT));
    if (request->format_extension)
        return true;
    return output_format_of_path(text, &plan->request.encoding.format, err);
}

/* Only {object} lets an input give neither a picture nor a failure. */
static bool all_inputs_lack_objects(const struct plan *plan)
{
    for (size_t i = 0; i < plan->inputs.count; i++)
        if (plan->inputs.items[i].subjects.count || plan->inputs.items[i].file.failure)
            return false;
    return plan->inputs.count;
}

static bool find_inputs(struct plan *plan, struct error *err)
{
    const struct input_request *wanted = &plan->request.inputs;
    if (!inputs_gather(&plan->arena, plan->request.session.files, wanted, &plan->files, err))
        return false;
    if (!choose_target(plan, err))
        return false;
    if (plan->files.list.count > 1)
        plan->cache = shared_cache_new(CACHE_BYTES);
    if (wanted->list_file)
        overwrite_rule_add_file(plan->overwrite_rule, wanted->list_file,
                                setting_name(SETTING_FILES_FROM));
    plan_scan_inputs(plan);
    if (plan->request.may_be_empty)
        return true;
    if (all_inputs_lack_objects(plan))
        return FAIL(err, "%s '%s' matches no object in any input",
                    setting_name(SETTING_CROP_OBJECT),
                    plan->request.session.scene.framing.crop_object);
    if (!plan->inputs.count && plan->files.searched_folders.count)
        return FAIL(err, "%s: no map was found in the folder",
                    wanted->names.count ? wanted->names.items[0] : wanted->list_file);
    return true;
}

struct plan *plan_new(const struct plan_request *request, struct error *err)
{
    struct plan *plan = allocate(1, sizeof *plan);
    plan->request = *request;
    plan->overwrite_rule =
        overwrite_rule_create(&plan->arena, request->session.files, request->force);
    plan->claims = dictionary_new(&plan->arena);
    if (!find_inputs(plan, err)) {
        plan_free(plan);
        return NULL;
    }
    struct planner planner = {.plan = plan};
    choose_stems(plan, &planner.scratch);
    for (size_t i = 0; i < plan->inputs.count; i++)
        add_input_outputs(&planner, &plan->inputs.items[i]);
    check_outputs(&planner);
    arena_free(&planner.scratch);
    return plan;
}

void plan_free(struct plan *plan)
{
    if (!plan)
        return;
    for (size_t i = 0; i < plan->inputs.count; i++)
        session_free(plan->inputs.items[i].session);
    shared_cache_free(plan->cache);
    free(plan->inputs.items);
    free(plan->outputs.items);
    arena_free(&plan->arena);
    free(plan);
}

bool plan_claims(const struct plan *plan, const char *path)
{
    struct arena scratch = {0};
    const char *place = place_of(&scratch, plan, path);
    bool claimed = dictionary_get(plan->claims, place);
    arena_free(&scratch);
    return claimed;
}
