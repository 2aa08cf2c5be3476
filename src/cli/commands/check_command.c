#include "animation/animation.h"
#include "batch/batch.h"
#include "cli/command.h"
#include "cli/commands/check_goldens.h"
#include "cli/commands/check_outputs.h"
#include "cli/messages.h"
#include "cli/options/option_groups.h"
#include "codec/mark.h"
#include "files/file_source.h"
#include "platform/file_system.h"
#include "review/pixels/playback_changes.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>

struct check {
    struct arena arena;
    const struct plan *plan;
    struct verdicts verdicts; /* by shot, and then the unclaimed goldens */
    struct byte_sink *out;
};

/* The work on one shot. */
struct trial {
    const struct check *check;
    size_t index;
    struct verdict *verdict;
    struct session *session;
    struct scene *scene; /* NULL if the map is animated */
    struct playback *golden, *actual;
    cluster_list clusters;
};

static bool is_absent(const char *path)
{
    return !file_exists(&disk_files, path) && errno == ENOENT;
}

/* A damaged image may be mended, but a file that is something else is not ours to replace. */
static bool may_replace_unreadable(const struct check *check, const char *golden)
{
    return check->plan->options->check.updates && system_may_read(golden) &&
           (!file_size(&disk_files, golden) || file_looks_like_image(&disk_files, golden));
}

/* Leaves `trial->golden` NULL if it is missing, or is to be mended. */
static bool open_golden(struct trial *trial, struct error *err)
{
    const char *path = trial->verdict->golden;
    if (is_absent(path))
        return true;
    trial->golden = playback_of_image(trial->check->plan->options->files, path, err);
    return trial->golden || may_replace_unreadable(trial->check, path);
}

/* An animated golden stays one, and is guarded as one, even without --animate. */
static bool is_to_be_animated(const struct trial *trial)
{
    const struct options *options = trial->check->plan->options;
    bool golden_moves = trial->golden && playback_state(trial->golden)->is_animated;
    return options->animates || (golden_moves && !options->frame_count);
}

static bool open_actual(struct trial *trial, struct error *err)
{
    const struct plan *plan = trial->check->plan;
    if (is_to_be_animated(trial)) {
        trial->actual =
            playback_of_map(trial->session, &plan->encoding, plan->options->loop_duration, err);
        return trial->actual;
    }
    trial->scene = session_scene_for(trial->session, &plan->encoding, err);
    if (!trial->scene)
        return false;
    trial->actual = playback_of_still(row_source_of_scene(trial->scene, &plan->encoding, err));
    return trial->actual || FAIL_IN(err, "%s", trial->verdict->input);
}

static bool judge(struct trial *trial, struct progress progress, struct error *err)
{
    struct verdict *verdict = trial->verdict;
    const struct check_options *options = &trial->check->plan->options->check;
    if (trial->golden) {
        if (playback_changes_find(trial->golden, trial->actual, &options->tolerance, progress,
                                  &verdict->pixels,
                                  options->report_folder ? &trial->clusters : NULL, err)) {
            verdict->kind = verdict->pixels.differ ? VERDICT_DIFFERENT : VERDICT_PASSED;
            return true;
        }
        if (!may_replace_unreadable(trial->check, verdict->golden))
            return false;
    }
    verdict->kind = VERDICT_MISSING;
    verdict->pixels = (struct pixel_changes){
        .size_after = row_source_size(playback_state(trial->actual)->row_source)};
    return true;
}

static bool add_report_images(const struct trial *trial, struct error *err)
{
    const struct check *check = trial->check;
    struct comparison comparison = {
        trial->golden ? playback_state(trial->golden)->row_source : NULL,
        playback_state(trial->actual)->row_source, &check->plan->options->check.tolerance};
    return check_outputs_add_images(check->plan, &check->verdicts, trial->index, comparison,
                                    &trial->clusters, err);
}

static bool update_golden(struct trial *trial, struct error *err)
{
    const struct plan *plan = trial->check->plan;
    const char *path = trial->verdict->golden;
    if (!overwrite_allows_image(plan->overwrite_rule, path, err))
        return false;
    trial->verdict->kind = VERDICT_UPDATED;
    if (trial->scene)
        return write_scene(trial->scene, &plan->encoding, path, err);
    return write_animation(trial->session, &plan->encoding, plan->options->loop_duration, path,
                           err);
}

static bool run_trial(struct trial *trial, struct progress progress, struct error *err)
{
    if (!open_golden(trial, err) || !open_actual(trial, err))
        return false;
    if (!judge(trial, progress, err) || !add_report_images(trial, err))
        return false;
    if (trial->verdict->kind == VERDICT_PASSED || !trial->check->plan->options->check.updates)
        return true;
    return update_golden(trial, err);
}

static bool check_output(void *context, const struct output_job *output, struct session *session,
                         struct progress progress, struct error *err)
{
    const struct check *check = context;
    struct trial trial = {check, output->number, &check->verdicts.items[output->number],
                          .session = session};
    bool checked = run_trial(&trial, progress, err);
    playback_free(trial.golden);
    playback_free(trial.actual);
    free(trial.clusters.items);
    scene_free(trial.scene);
    return checked;
}

static void print_line(const struct check *check, const char *label, const char *text)
{
    report_clear_bar();
    sink_format(check->out, "%s ", label);
    print_escaped(check->out, text);
    sink_text(check->out, "\n");
    /* A failed write is reported at the end of the run. */
    struct error ignored;
    sink_flush(check->out, &ignored);
}

static const char *describe(struct arena *arena, const struct verdict *verdict)
{
    const char *finding = verdict->pixels.differ ? pixel_changes_describe(arena, &verdict->pixels)
                          : verdict->kind == VERDICT_MISSING
                              ? "the golden is missing; --update writes it"
                              : "written";
    return arena_format(arena, "%s: %s", verdict->golden, finding);
}

static void note_verdict(void *context, const struct output_job *output, const char *failure)
{
    struct check *check = context;
    struct verdict *verdict = &check->verdicts.items[output->number];
    if (failure) {
        verdict->kind = VERDICT_ERROR;
        verdict->message = arena_string(&check->arena, failure);
        print_line(check, "ERROR", verdict->input);
    } else if (verdict->kind != VERDICT_PASSED) {
        verdict->message = describe(&check->arena, verdict);
        print_line(check, verdict_is_failure(verdict) ? "FAIL" : "UPDATED",
                   arena_format(&check->arena, "%s: %s", verdict->input, verdict->message));
    }
    check->verdicts.count_of[verdict->kind]++;
}

static void judge_unclaimed(struct check *check, const char *golden, struct verdict *verdict)
{
    *verdict =
        (struct verdict){.kind = VERDICT_UNCLAIMED,
                         .input = golden,
                         .golden = golden,
                         .message = "no map claims this golden; --update --prune deletes it"};
    if (!check->plan->options->check.prunes) {
        print_line(check, "FAIL", arena_format(&check->arena, "%s: %s", golden, verdict->message));
    } else if (!system_remove_file(golden)) {
        verdict->kind = VERDICT_ERROR;
        verdict->message =
            arena_format(&check->arena, "%s: cannot remove it: %s", golden, strerror(errno));
        report_error(verdict->message);
        print_line(check, "ERROR", golden);
    } else {
        verdict->kind = VERDICT_PRUNED;
        verdict->message = "no map claimed this golden, so it was deleted";
        print_line(check, "PRUNED", golden);
    }
    check->verdicts.count_of[verdict->kind]++;
}

/* Returns how many failed. */
static size_t print_summary(const struct check *check)
{
    const struct verdicts *verdicts = &check->verdicts;
    size_t passed = verdicts->count_of[VERDICT_PASSED];
    size_t updated = verdicts->count_of[VERDICT_UPDATED];
    size_t pruned = verdicts->count_of[VERDICT_PRUNED];
    size_t failed = verdicts->count - passed - updated - pruned;
    report_clear_bar();
    sink_format(check->out, "%zu passed, %zu failed", passed, failed);
    if (updated)
        sink_format(check->out, ", %zu updated", updated);
    if (pruned)
        sink_format(check->out, ", %zu pruned", pruned);
    sink_text(check->out, "\n");
    return failed;
}

static enum outcome check_plan(struct check *check, struct plan *plan, struct error *err)
{
    struct verdicts *verdicts = &check->verdicts;
    check->plan = plan;
    if (plan->options->check.prunes && !goldens_can_be_unclaimed(plan))
        warn(&warning_printer,
             "--prune deletes nothing when single maps are named; name their folder");
    string_list unclaimed = goldens_find_unclaimed(&check->arena, plan);
    verdicts->count = plan->outputs.count + unclaimed.count;
    verdicts->items = arena_allocate(&check->arena, verdicts->count, sizeof *verdicts->items);
    for (size_t i = 0; i < plan->outputs.count; i++) {
        verdicts->items[i].input = plan->outputs.items[i].input;
        verdicts->items[i].golden = plan->outputs.items[i].path;
    }
    /* Pruning comes first. Where names ignore case, a renamed map's golden is then written anew. */
    for (size_t i = 0; i < unclaimed.count; i++)
        judge_unclaimed(check, unclaimed.items[i], &verdicts->items[plan->outputs.count + i]);
    batch_run(plan, &(struct batch_work){check, check_output, note_verdict});
    size_t failed = print_summary(check);
    if (!check_outputs_finish(plan, verdicts, err))
        return OUTCOME_ERROR;
    if (verdicts->count_of[VERDICT_ERROR])
        return OUTCOME_REPORTED_ERRORS;
    return failed ? OUTCOME_DIFFERENT : OUTCOME_SUCCESS;
}

static bool check_usage(const struct options *options, struct error *err)
{
    if (!options->operands.count && !options->input_list)
        return FAIL(err, "no map was given; try 'tmrender check maps/ --golden goldens/'");
    if (options->animates && options->frame_count)
        return FAIL(err, "--animate checks one file and --frames many; choose one of them");
    if (options->check.prunes && !options->check.updates)
        return FAIL(err, "--prune deletes goldens, and needs --update");
    return options->check.golden ||
           FAIL(err, "no goldens were given; name their folder with --golden DIR");
}

/* A golden that a lossy format has spoiled could never pass. */
static bool check_format(const struct plan *plan, struct error *err)
{
    const struct check_options *options = &plan->options->check;
    enum image_format format = plan->encoding.format;
    bool is_lossy = format == FORMAT_JPEG || format == FORMAT_GIF ||
                    (format == FORMAT_WEBP && plan->encoding.quality);
    return !is_lossy || !options->updates || options->tolerance.levels ||
           FAIL(err, "%s: goldens in this format lose detail; use PNG, or give a --tolerance",
                options->golden);
}

static enum outcome run(const struct options *options, struct error *err)
{
    if (!check_usage(options, err))
        return OUTCOME_ERROR;
    const char *junit = options->check.junit;
    struct check check = {.out = junit && !strcmp(junit, "-") ? &standard_error : &standard_output};
    struct plan_request request = {.inputs = options->operands.items,
                                   .input_count = options->operands.count,
                                   .target = goldens_target(&check.arena, options->check.golden),
                                   .compares_first = true};
    struct plan *plan = plan_new(options, request, err);
    enum outcome outcome = plan && check_format(plan, err) && check_outputs_prepare(plan, err)
                               ? check_plan(&check, plan, err)
                               : OUTCOME_ERROR;
    plan_free(plan);
    arena_free(&check.arena);
    return outcome;
}

static const struct option_group golden_options = {
    "Goldens",
    (const struct option_spec[]){
        {"golden", 0, TEXT("DIR", check.golden, "their folder, a template, or one image")},
        {"update", 'u', FLAG(check.updates, "write those that are missing or differ")},
        {"prune", 0, FLAG(check.prunes, "with --update, delete those that no map claims")},
        {"report", 0, TEXT("DIR", check.report_folder, "show the failures in DIR/index.html")},
        {"junit", 0, TEXT("FILE", check.junit, "write the results as JUnit XML")},
        {0},
    },
};

const struct command check_command = {
    .name = "check",
    .summary = "Test that maps still look like their golden images.",
    .examples = "  tmrender check maps/ --golden goldens/ --update\n"
                "  tmrender check maps/ --golden goldens/ --report report/ --junit results.xml\n"
                "  tmrender check map.tmx --golden 'goldens/{name}-{layer}.png'\n",
    .usage = "  tmrender check [OPTIONS] INPUT... --golden DIR\n",
    .groups = {&golden_options, &comparison_options, &compared_animation_options, &encoding_options,
               &batch_options},
    .run = run,
};
