#include "base/names.h"
#include "batch/batch.h"
#include "cli/command.h"
#include "cli/messages.h"
#include "cli/options/option_spec.h"
#include "files/locate.h"
#include "files/output_file.h"
#include "files/path.h"
#include "review/goldens/goldens.h"
#include "review/report/junit.h"
#include "review/report/report.h"
#include "review/report/report_folder.h"

#include <inttypes.h>
#include <string.h>

struct check {
    struct arena arena;
    const struct options *options;
    struct golden_check goldens; /* Its verdicts are by output, and then by unclaimed golden. */
    struct byte_sink *out;
};

/* Counts the verdict, and prints its line unless it has passed. */
static void announce(struct check *check, const struct verdict *verdict)
{
    enum verdict_kind kind = verdict->kind;
    check->goldens.verdicts.count_of[kind]++;
    if (kind == VERDICT_PASSED)
        return;
    static const char *const labels[VERDICT_KINDS] = {
        [VERDICT_UPDATED] = "UPDATED ", [VERDICT_PRUNED] = "PRUNED ", [VERDICT_ERROR] = "ERROR "};
    const char *text = verdict->input;
    if (kind != VERDICT_ERROR && kind != VERDICT_PRUNED)
        text = arena_format(&check->arena, "%s: %s", text, verdict->message);
    report_clear_bar();
    sink_text(check->out, labels[kind] ? labels[kind] : "FAIL ");
    print_escaped(check->out, text);
    sink_text(check->out, "\n");
    /* A failed write is reported at the end of the run. */
    sink_flush(check->out, IGNORE_ERROR);
}

/* It is not for a verdict that passed, or for an error. */
static const char *describe_finding(struct arena *arena, const struct verdict *verdict, bool is_sum)
{
    const struct pixel_changes *pixels = &verdict->pixels;
    if (verdict->kind == VERDICT_MISSING)
        return arena_format(arena, "the %s is missing; --update writes it",
                            is_sum ? "sum" : "golden");
    if (verdict->unseen_change)
        return verdict->unseen_change;
    if (pixels->differ && !is_sum)
        return pixel_changes_describe(arena, pixels);
    if (verdict->kind == VERDICT_UPDATED)
        return "written";
    if (verdict->is_disputed)
        return "a merge has left two sums; --update writes the right one";
    const char *change = "the picture has changed";
    if (pixels->resized)
        change = arena_format(
            arena, "the size changed from %" PRId64 "x%" PRId64 " to %" PRId64 "x%" PRId64,
            pixels->size_before.x, pixels->size_before.y, pixels->size_after.x,
            pixels->size_after.y);
    return arena_format(arena,
                        "%s; the options may differ from those of --update, or else "
                        "'tmrender diff --git REVISION --report DIR' shows how",
                        change);
}

/* Returns how many failed. */
static size_t print_summary(struct byte_sink *out, const struct verdicts *verdicts)
{
    size_t passed = verdicts->count_of[VERDICT_PASSED];
    size_t updated = verdicts->count_of[VERDICT_UPDATED];
    size_t pruned = verdicts->count_of[VERDICT_PRUNED];
    size_t failed = verdicts->count - passed - updated - pruned;
    report_clear_bar();
    sink_format(out, "%zu passed, %zu failed", passed, failed);
    if (updated)
        sink_format(out, ", %zu updated", updated);
    if (pruned)
        sink_format(out, ", %zu pruned", pruned);
    sink_text(out, "\n");
    return failed;
}

static bool judge_output(void *context, const struct output_job *output,
                         const struct scene_request *request, struct progress progress,
                         struct error *err)
{
    const struct check *check = context;
    return golden_judge(&check->goldens, output->number, request, progress, err);
}

static void note_verdict(void *context, const struct output_job *output, const char *failure)
{
    struct check *check = context;
    struct arena *arena = &check->arena;
    struct verdict *verdict = &check->goldens.verdicts.items[output->number];
    if (failure) {
        verdict->kind = VERDICT_ERROR;
        verdict->message = arena_string(arena, failure);
    } else if (verdict->kind != VERDICT_PASSED) {
        verdict->message = describe_finding(arena, verdict, check->goldens.sums != NULL);
        /* A line of sums is usually named after its input. */
        if (strcmp(path_kept_inside(arena, verdict->golden),
                   path_kept_inside(arena, verdict->input)) != 0)
            verdict->message = arena_format(arena, "%s: %s", verdict->golden, verdict->message);
    }
    announce(check, verdict);
}

/* `verdict` is that of an unclaimed golden, and may become that of a pruned one. */
static bool settle_unclaimed(struct check *check, struct verdict *verdict, struct error *err)
{
    const struct golden_check *goldens = &check->goldens;
    if (!goldens->sums &&
        overwrite_judge_removal(goldens->overwrite_rule, verdict->golden) != REMOVAL_ALLOWED) {
        verdict->message =
            "no map claims this image, and --prune leaves it, since tmrender did not "
            "write it; move it, or delete it with --update --prune --force";
    } else if (check->options->check.prunes) {
        verdict->kind = VERDICT_PRUNED;
        verdict->message = "no map claimed this golden, so it was deleted";
    } else {
        verdict->message = "no map claims this golden; --update --prune deletes it";
    }
    /* The report takes its picture while the golden is still there. */
    if (!golden_report_unjudged(goldens, verdict, err))
        return false;
    if (verdict->kind != VERDICT_PRUNED)
        return true;
    struct error cause;
    if (goldens->sums) {
        sums_file_change(goldens->sums, verdict->golden, NULL);
    } else if (!overwrite_remove_stale(goldens->overwrite_rule, verdict->golden, NULL, &cause)) {
        verdict->kind = VERDICT_ERROR;
        verdict->message = arena_string(&check->arena, cause.message);
    }
    return true;
}

static bool read_sums(struct check *check, const struct plan *plan, struct error *err)
{
    const struct check_options *options = &check->options->check;
    if (!options->sums)
        return true;
    bool reads_stream = output_file_is_stream(options->sums);
    if (reads_stream && options->updates)
        return FAIL(err, "%s: --update needs the sums to be in a file", options->sums);
    if (!reads_stream &&
        !outputs_are_apart("--sums", options->sums, "--junit", options->junit, err))
        return false;
    if (options->updates && !overwrite_allows_name(plan->overwrite_rule, options->sums, err))
        return false;
    check->goldens.sums = sums_file_read(&check->arena, options->sums, options->updates, err);
    return check->goldens.sums;
}

/* Makes sure that the JUnit file and the report may be written, and opens the report. */
static bool prepare_results(struct check *check, const struct plan *plan, struct error *err)
{
    const struct check_options *options = &check->options->check;
    const char *page = options->report_folder
                           ? path_join(&check->arena, options->report_folder, REPORT_PAGE)
                           : NULL;
    const char *const paths[] = {options->junit, page};
    for (size_t i = 0; i < COUNT_OF(paths); i++)
        if (paths[i] && plan_claims(plan, paths[i]))
            return FAIL(err, "%s: refusing to overwrite a golden", paths[i]);
    if (options->junit &&
        !overwrite_allows(plan->overwrite_rule, options->junit, OVERWRITE_OURS, err))
        return false;
    if (!page)
        return true;
    if (!outputs_are_apart("--junit", options->junit, "--report", page, err))
        return false;
    if (!outputs_are_apart("--sums", options->sums, "--report", page, err))
        return false;
    struct report_options report = {.folder = options->report_folder,
                                    .command = REPORT_OF_CHECK,
                                    .subject = options->sums ? options->sums : options->golden,
                                    .encoding = plan->request.encoding,
                                    .tolerance = &check->options->tolerance,
                                    .overwrite_rule = plan->overwrite_rule};
    check->goldens.report = report_open(&check->arena, &report, err);
    return check->goldens.report;
}

static bool write_results(const struct check *check, struct error *err)
{
    const struct verdicts *verdicts = &check->goldens.verdicts;
    const char *junit = check->options->check.junit;
    if (junit && !junit_save(verdicts, "check", junit, err))
        return false;
    if (!check->goldens.report)
        return true;
    for (size_t i = 0; i < verdicts->count; i++) {
        const struct verdict *verdict = &verdicts->items[i];
        if (verdict->kind == VERDICT_ERROR &&
            !golden_report_unjudged(&check->goldens, verdict, err))
            return false;
    }
    return report_finish(check->goldens.report, verdicts->count_of[VERDICT_PASSED], err);
}

/* A map that was saved on macOS may have decomposed accents, which git composes in the golden's
 * name. Other systems keep the two spellings apart. */
static const char *find_golden(struct check *check, const char *path)
{
    if (!path)
        return NULL;
    const char *composed = name_compose(&check->arena, path);
    bool is_respelled = strcmp(composed, path) != 0 && file_is_absent(&disk_files, path) &&
                        file_exists(&disk_files, composed);
    return is_respelled && !check->goldens.sums ? composed : path;
}

static bool judge_all(struct check *check, struct plan *plan, struct error *err)
{
    struct verdicts *verdicts = &check->goldens.verdicts;
    const output_list *outputs = &plan->outputs;
    if (check->options->check.prunes && !goldens_can_be_unclaimed(plan))
        warn(&warning_printer,
             "--prune deletes nothing when single maps are named; name their folder");
    struct sums_file *sums = check->goldens.sums;
    verdict_list unclaimed =
        goldens_find_unclaimed(&check->arena, plan, sums ? sums_file_names(sums) : NULL);
    verdicts->count = outputs->count + unclaimed.count;
    verdicts->items = arena_allocate(&check->arena, verdicts->count, sizeof *verdicts->items);
    for (size_t i = 0; i < outputs->count; i++) {
        verdicts->items[i].input = outputs->items[i].input;
        verdicts->items[i].golden = find_golden(check, outputs->items[i].path);
    }
    /* Pruning comes first. Where names ignore case, a renamed map's golden is then written anew. */
    for (size_t i = 0; i < unclaimed.count; i++) {
        struct verdict *verdict = &verdicts->items[outputs->count + i];
        *verdict = unclaimed.items[i];
        if (verdict->kind == VERDICT_UNCLAIMED && !settle_unclaimed(check, verdict, err))
            return false;
        if (verdict->kind == VERDICT_ERROR)
            report_error(verdict->message);
        announce(check, verdict);
    }
    struct batch_work work = {
        check, judge_output, note_verdict, {report_error, progress_bar}, NULL};
    batch_run(plan, &work);
    return sums && check->goldens.updates ? sums_file_save(sums, err) : true;
}

static enum outcome check_plan(struct check *check, struct plan *plan, struct error *err)
{
    const struct verdicts *verdicts = &check->goldens.verdicts;
    const struct options *options = check->options;
    check->goldens = (struct golden_check){.files = options->files,
                                           .encoding = &plan->request.encoding,
                                           .tolerance = &options->tolerance,
                                           .animates = options->animates,
                                           .is_frame = options->frame_count > 0,
                                           .loop_duration = options->loop_duration,
                                           .updates = options->check.updates,
                                           .overwrite_rule = plan->overwrite_rule};
    if (!read_sums(check, plan, err))
        return OUTCOME_ERROR;
    if (!prepare_results(check, plan, err))
        return OUTCOME_ERROR;
    if (!judge_all(check, plan, err))
        return OUTCOME_ERROR;
    size_t failed = print_summary(check->out, verdicts);
    if (!write_results(check, err))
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
    if (!options->check.sums && options->check.sum_names)
        return FAIL(err, "--sum-names names the lines of a file of sums, and needs --sums");
    if (!options->check.sums)
        return options->check.golden || FAIL(err, "no goldens were given; name their folder with "
                                                  "--golden DIR, or give --sums FILE");
    if (options->check.golden)
        return FAIL(err, "--golden keeps pictures and --sums their hashes; choose one of them");
    if (options->tolerance.levels || options->tolerance.pixels || options->tolerance.ignored.count)
        return FAIL(err,
                    "a sum is exact; --tolerance, --max-diff-pixels and --ignore need --golden");
    if (options->format_extension || options->encoding.quality)
        warn(&warning_printer, "--format and --quality have no effect with --sums");
    return true;
}

/* A golden that a lossy format has spoiled could never pass. */
static bool check_format(const struct options *options, const struct encode_options *encoding,
                         struct error *err)
{
    enum image_format format = encoding->format;
    bool quantizes = format == FORMAT_GIF && !options->scene.keeps_palette;
    bool is_lossy =
        format == FORMAT_JPEG || quantizes || (format == FORMAT_WEBP && encoding->quality);
    if (is_lossy && options->check.updates && !options->tolerance.levels)
        return FAIL(err, "%s: goldens in this format lose detail; use PNG, or give a --tolerance",
                    options->check.golden);
    return true;
}

static struct plan_request request_plan(struct arena *arena, const struct options *options)
{
    struct plan_request request = options_plan_request(options);
    request.compares_first = true;
    const char *golden = options->check.golden;
    if (golden) {
        /* It is a folder, whether or not that exists yet, unless it is a template or an image. */
        bool is_bare_folder =
            path_name(golden)[0] && !strchr(golden, '{') && !path_names_image(&disk_files, golden);
        request.target = is_bare_folder ? arena_format(arena, "%s/", golden) : golden;
        return request;
    }
    request.target = options->check.sum_names;
    if (!request.target)
        request.target = arena_format(arena, "{path}%s%s", options->part_size.x ? "#{x},{y}" : "",
                                      options->frame_count ? "#{frame}" : "");
    request.has_names_only = true;
    request.format_extension = "png";
    request.encoding.format = FORMAT_PNG;
    return request;
}

static enum outcome run(const struct options *options, struct error *err)
{
    if (!check_usage(options, err))
        return OUTCOME_ERROR;
    const char *junit = options->check.junit;
    struct check check = {.options = options,
                          .out = junit && !strcmp(junit, "-") ? &standard_error : &standard_output};
    struct plan_request request = request_plan(&check.arena, options);
    struct plan *plan = plan_new(&request, err);
    enum outcome outcome = OUTCOME_ERROR;
    if (plan && check_format(options, &plan->request.encoding, err))
        outcome = check_plan(&check, plan, err);
    plan_free(plan);
    arena_free(&check.arena);
    return outcome;
}

static const struct option_group golden_options = {
    "Goldens",
    (const struct option_spec[]){
        {"golden", 0, TEXT("DIR", check.golden, "their folder, a template, or one image")},
        {"sums", 0, TEXT("FILE", check.sums, "in their place, a file with a hash of each")},
        {"sum-names", 0, TEXT("TEMPLATE", check.sum_names, "names its lines (default {path})")},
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
                "  tmrender check maps/ --sums maps.sums\n"
                "  tmrender check map.tmx --golden 'goldens/{name}-{layer}.png'\n",
    .usage = "  tmrender check [OPTIONS] INPUT... --golden DIR\n"
             "  tmrender check [OPTIONS] INPUT... --sums FILE\n",
    .groups = {&golden_options, &comparison_options, &compared_animation_options, &format_options,
               &compression_options, &series_options, &batch_options, &search_options,
               PICTURE_GROUPS, &force_options, &general_options},
    .first_screen = {"golden", "sums", "update", "prune", "report", "junit", "tolerance", "scale",
                     "hide-layer", "hide-shapes"},
    .run = run,
};
