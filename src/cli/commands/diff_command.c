#include "cli/command.h"
#include "cli/messages.h"
#include "cli/options/option_spec.h"
#include "files/output_file.h"
#include "files/path.h"
#include "load/file_kind.h"
#include "output/seal.h"
#include "review/maps/change_output.h"
#include "review/summary/summary.h"
#include "review/trees/tree_diff.h"

#include <stdlib.h>
#include <string.h>

/* What git names in place of a file that was added or deleted. */
#define NO_FILE "/dev/null"

struct diff {
    struct arena arena;
    const struct options *options;
    struct diff_settings settings;
    struct overwrite_rule *overwrite_rule;
    struct report *report;
    struct summary summary;
    const char *link_start; /* The Markdown has this before the name of each picture. */
    struct json_writer *json;
    bool has_trees; /* Folders or revisions are compared, and not two files. */
    bool pictures_differ;
    size_t broken_count;
    const char *first_failure;
    /* These serve two files. */
    struct shared_cache *cache;
    struct operand operands[VERSION_COUNT];
    struct encode_options output_encoding;
    cluster_list clusters;
};

static bool is_standard_stream(const char *path)
{
    return path && !strcmp(path, "-");
}

/* Begins the object if need be. JSON is printed as it comes, since it has every changed cell, but a
 * run that fails before its first result prints none. */
static struct json_writer *open_json(struct diff *diff)
{
    report_clear_bar();
    if (diff->json)
        return diff->json;
    diff->json = json_writer_new(&standard_output, false);
    if (diff->has_trees)
        json_begin_array(diff->json, "maps");
    return diff->json;
}

static bool prepare_pictures(struct diff *diff, const char *markdown_folder, struct error *err)
{
    const struct diff_options *options = &diff->options->diff;
    struct arena *arena = &diff->arena;
    const char *folder = options->picture_folder;
    /* Each would take the other's pictures for its own stale ones. */
    if (options->report_folder &&
        !outputs_are_apart("--pictures", path_join(arena, folder, "*.png"), "--report",
                           path_join(arena, options->report_folder, REPORT_PARTS "/*.png"), err))
        return false;
    if (!output_folder_make(folder, err) || !output_folder_make(markdown_folder, err))
        return false;
    diff->link_start = summary_link_start(arena, options->picture_url, markdown_folder, folder);
    return true;
}

/* Refuses, before the work, any output that would destroy something. */
static bool prepare_outputs(struct diff *diff, struct error *err)
{
    const struct options *options = diff->options;
    const struct overwrite_rule *rule = diff->overwrite_rule;
    if (options->output && !options_output_encoding(options, &diff->output_encoding, err))
        return false;
    if (options->output && !overwrite_allows(rule, options->output, OVERWRITE_ANY_IMAGE, err))
        return false;
    const char *markdown = options->diff.markdown;
    bool is_file = markdown && !output_file_is_stream(markdown);
    if (is_file && !outputs_are_apart("--markdown", markdown, "-o", options->output, err))
        return false;
    /* Which files the maps of two trees use is not known yet, so none that they could is replaced.
     */
    if (is_file &&
        (path_names_image(&disk_files, markdown) || tiled_file_kind(&disk_files, markdown)))
        return FAIL(err, "%s: refusing to write Markdown to an image or a Tiled file", markdown);
    if (is_file && !overwrite_allows(rule, markdown, OVERWRITE_OURS, err))
        return false;
    if (options->diff.picture_folder &&
        !prepare_pictures(diff, is_file ? path_folder(&diff->arena, markdown) : ".", err))
        return false;
    if (!options->diff.report_folder)
        return true;
    const char *page = path_join(&diff->arena, options->diff.report_folder, REPORT_PAGE);
    if (!outputs_are_apart("--markdown", markdown, "--report", page, err))
        return false;
    if (!outputs_are_apart("-o", options->output, "--report", page, err))
        return false;
    const char *subject = options->diff.revisions;
    if (!subject)
        subject = arena_format(&diff->arena, "%s -> %s", options->operands.items[BEFORE],
                               options->operands.items[AFTER]);
    struct report_options report = {.folder = options->diff.report_folder,
                                    .command = REPORT_OF_DIFF,
                                    .subject = subject,
                                    .encoding = diff->settings.encoding,
                                    .tolerance = &options->tolerance,
                                    .overwrite_rule = rule};
    diff->report = report_open(&diff->arena, &report, err);
    return diff->report;
}

/* `trees` is NULL if two files are compared. */
static bool finish_summary(struct diff *diff, const struct tree_comparison *trees,
                           struct error *err)
{
    summary_finish(&diff->summary);
    struct picture_request request = {trees, diff->operands, diff->options->diff.picture_folder,
                                      diff->overwrite_rule, diff->settings.encoding.threads};
    return !request.folder || summary_write_pictures(&diff->summary, &request, err);
}

static bool finish_outputs(struct diff *diff, struct error *err)
{
    if (diff->report && !report_finish(diff->report, diff->summary.unchanged_count, err))
        return false;
    const char *path = diff->options->diff.markdown;
    if (!path)
        return true;
    struct byte_sink text = summary_markdown(&diff->summary, diff->link_start);
    if (!is_standard_stream(path))
        return sealed_text_save(path, &text, SEAL_IN_MARKUP, err);
    /* An output file would refuse a terminal. */
    seal_text(&text, SEAL_IN_MARKUP);
    arena_defer(&diff->arena, free, text.held.items);
    report_clear_bar();
    return sink_write(&standard_output, text.held.items, text.held.count, err);
}

static bool load_operand(struct diff *diff, enum version version, struct error *err)
{
    const struct options *options = diff->options;
    struct operand *operand = &diff->operands[version];
    const char *path = options->operands.items[version];
    if (!strcmp(path, NO_FILE))
        return true;
    if (!is_standard_stream(path) && path_names_image(&disk_files, path)) {
        overwrite_rule_add_file(diff->overwrite_rule, path, path);
        return operand_load_image(operand, options->files, path, err);
    }
    struct options detailed = *options;
    detailed.load.keeps_details = true;
    if (!operand_load_map(operand, options_new_session(&detailed, diff->cache), path, err))
        return false;
    session_protect_files(operand->session, diff->overwrite_rule, path);
    return true;
}

static bool prepare_files(struct diff *diff, struct error *err)
{
    struct operand *before = &diff->operands[BEFORE], *after = &diff->operands[AFTER];
    diff->cache = shared_cache_new(0);
    for (enum version version = BEFORE; version <= AFTER; version++)
        if (!load_operand(diff, version, err))
            return false;
    if (!prepare_outputs(diff, err))
        return false;
    const struct world *worlds[] = {operand_world(before), operand_world(after)};
    if (worlds[BEFORE] || worlds[AFTER])
        options_audit_selectors(diff->options, worlds, VERSION_COUNT);
    return operand_prepare(before, after, &diff->settings, err) &&
           operand_prepare(after, before, &diff->settings, err);
}

static void print_files_changes(struct diff *diff, const struct pixel_changes *pixels,
                                const struct map_changes *changes, struct byte_sink *out)
{
    if (pixels->count || pixels->differ)
        sink_format(out, "%s%s\n", pixel_changes_describe(&diff->arena, pixels),
                    pixels->differ ? "" : ", which --max-diff-pixels allows");
    string_list lines = map_changes_lines(&diff->arena, changes);
    for (size_t i = 0; i < lines.count; i++) {
        print_escaped(out, lines.items[i]);
        sink_text(out, "\n");
    }
}

static void write_changes(struct json_writer *json, bool are_equal,
                          const struct pixel_changes *pixels, const struct map_changes *changes)
{
    json_bool(json, "equal", are_equal);
    pixel_changes_write_json(pixels, json);
    map_changes_write_json(changes, json);
}

/* Two files make one entry of the report and the Markdown, if anything differs. */
static bool add_only_entry(struct diff *diff, struct report_entry entry, struct error *err)
{
    if (!entry.pixels->differ && !map_changes_has_edits(entry.changes)) {
        diff->summary.unchanged_count = 1;
        return true;
    }
    const char *before = diff->operands[BEFORE].path, *after = diff->operands[AFTER].path;
    entry.path = after ? after : before;
    if (!before || !after)
        entry.kind = before ? ENTRY_REMOVED : ENTRY_ADDED;
    operands_fill_sides(diff->operands, entry.sides);
    if (diff->options->diff.markdown) {
        struct change_sites sites = change_sites_find(&entry, diff->clusters);
        summary_add(&diff->summary, &entry, &sites);
    }
    return !diff->report || report_add(diff->report, &entry, err);
}

static bool compare_files(struct diff *diff, struct error *err)
{
    const char *output = diff->options->output;
    if (!prepare_files(diff, err))
        return false;
    struct pixel_changes pixels;
    struct comparison_extras extras = {.progress = progress_bar};
    if (output || diff->options->diff.picture_folder)
        extras.clusters = &diff->clusters;
    if (!operands_compare(diff->operands, &diff->settings, extras, &pixels, err))
        return false;
    diff->pictures_differ = pixels.differ;
    struct comparison comparison = operands_comparison(diff->operands, &diff->settings);
    if (output &&
        !write_diff_picture(comparison, &diff->clusters, &diff->output_encoding, output, err))
        return false;
    struct map_changes changes = operands_find_changes(&diff->arena, NULL, diff->operands);
    struct report_entry entry = {.kind = ENTRY_CHANGED, .pixels = &pixels, .changes = &changes};
    if (!add_only_entry(diff, entry, err) || !finish_summary(diff, NULL, err))
        return false;
    report_clear_bar();
    if (diff->options->json)
        write_changes(open_json(diff), !pixels.differ, &pixels, &changes);
    else if (!is_standard_stream(diff->options->diff.markdown))
        print_files_changes(diff, &pixels, &changes,
                            is_standard_stream(output) ? &standard_error : &standard_output);
    return finish_outputs(diff, err);
}

static bool is_different(const struct report_entry *entry)
{
    return entry->pixels->differ || entry->kind == ENTRY_REMOVED || entry->kind == ENTRY_BROKEN;
}

static void write_entry(struct json_writer *json, const struct report_entry *entry)
{
    json_begin_object(json, NULL);
    json_string(json, "path", entry->path);
    json_string(json, "change",
                entry_kind_words[entry->kind == ENTRY_MENDED ? ENTRY_CHANGED : entry->kind]);
    if (entry->old_path)
        json_string(json, "old_path", entry->old_path);
    if (entry->kind == ENTRY_MENDED)
        json_bool(json, "mended", true);
    if (entry->message)
        json_string(json, entry->kind == ENTRY_MENDED ? "old_error" : "error", entry->message);
    json_strings(json, "causes", entry->causes.items, entry->causes.count);
    write_changes(json, !is_different(entry), entry->pixels, entry->changes);
    json_end_object(json);
}

static void take_entry(void *context, const struct report_entry *entry,
                       const struct change_sites *sites)
{
    struct diff *diff = context;
    diff->pictures_differ |= is_different(entry);
    if (entry->kind == ENTRY_BROKEN && !diff->first_failure)
        diff->first_failure = arena_string(&diff->arena, entry->message);
    diff->broken_count += entry->kind == ENTRY_BROKEN;
    if (diff->options->json)
        write_entry(open_json(diff), entry);
    if (!diff->options->json || diff->options->diff.markdown)
        summary_add(&diff->summary, entry, sites);
}

static bool open_trees(struct diff *diff, struct tree trees[VERSION_COUNT], struct error *err)
{
    const struct options *options = diff->options;
    if (options->diff.revisions)
        return trees_of_revisions(&diff->arena, options->files, options->diff.revisions,
                                  options->operands, trees, err);
    return trees_of_folders(&diff->arena, options->files, options->operands.items, trees, err);
}

static bool compare_trees(struct diff *diff, struct error *err)
{
    struct plan_request batch = options_plan_request(diff->options);
    batch.session.threads = (int)min64(batch.session.threads, TREE_DIFF_MAX_THREADS);
    diff->settings.encoding.threads = batch.session.threads;
    struct tree_diff request = {.search = batch.inputs,
                                .session = batch.session,
                                .settings = diff->settings,
                                .finds_sites = diff->options->diff.markdown != NULL,
                                .progress = progress_bar,
                                .take = take_entry,
                                .context = diff};
    if (diff->options->load.base_folder)
        warn(&warning_printer, "--base-dir has no effect on folders and revisions");
    if (!open_trees(diff, request.trees, err) || !prepare_outputs(diff, err))
        return false;
    request.report = diff->report;
    struct arena scratch = {0};
    const struct tree_comparison *trees =
        tree_diff_run(&scratch, &request, &diff->summary.unchanged_count, err);
    bool is_compared = trees && finish_summary(diff, trees, err);
    arena_free(&scratch);
    if (!is_compared || !finish_outputs(diff, err))
        return false;
    report_clear_bar();
    if (diff->options->json) {
        json_end_array(open_json(diff));
        json_bool(diff->json, "equal", !diff->pictures_differ);
    } else if (!is_standard_stream(diff->options->diff.markdown)) {
        summary_print(&diff->summary, &standard_output);
    }
    if (diff->broken_count > 1)
        return FAIL(err, "%zu maps are broken; the first: %s", diff->broken_count,
                    diff->first_failure);
    return !diff->broken_count || FAIL(err, "%s", diff->first_failure);
}

static bool has_folder(const string_list *operands)
{
    for (size_t i = 0; i < operands->count; i++)
        if (!is_standard_stream(operands->items[i]) &&
            file_is_folder(&disk_files, operands->items[i]))
            return true;
    return false;
}

static bool check_usage(const struct options *options, bool has_trees, struct error *err)
{
    const string_list *operands = &options->operands;
    if (!options->diff.revisions && operands->count != VERSION_COUNT)
        return FAIL(err, "diff takes two maps, images or folders, or --git REVISIONS; see "
                         "'tmrender diff --help'");
    if (!has_trees && is_standard_stream(operands->items[BEFORE]) &&
        is_standard_stream(operands->items[AFTER]))
        return FAIL(err, "only one side can come from standard input");
    if (options->diff.picture_folder && !options->diff.markdown)
        return FAIL(err, "--pictures needs --markdown, whose summary shows them");
    if (options->diff.picture_url && !options->diff.picture_folder)
        return FAIL(err, "--picture-url needs --pictures");
    const char *users[3];
    size_t count = 0;
    if (options->json)
        users[count++] = "--json";
    if (is_standard_stream(options->diff.markdown))
        users[count++] = "'--markdown -'";
    if (is_standard_stream(options->output))
        users[count++] = "'-o -'";
    if (count > 1)
        return FAIL(err, "%s and %s cannot share standard output", users[0], users[1]);
    if (has_trees && options->output)
        return FAIL(err, "-o draws the changes of one map; for folders and revisions, use "
                         "--report DIR");
    return true;
}

static void free_diff(struct diff *diff)
{
    if (diff->json)
        json_writer_finish(diff->json);
    arena_free(&diff->summary.arena);
    arena_free(&diff->arena);
    for (enum version version = BEFORE; version <= AFTER; version++)
        operand_free(&diff->operands[version]);
    shared_cache_free(diff->cache);
    free(diff->clusters.items);
}

static enum outcome run(const struct options *options, struct error *err)
{
    bool has_trees = options->diff.revisions || has_folder(&options->operands);
    if (!check_usage(options, has_trees, err))
        return OUTCOME_ERROR;
    struct diff diff = {
        .options = options,
        .has_trees = has_trees,
        .settings = {options->encoding, &options->tolerance, options->animates,
                     options->loop_duration, options->scene.keeps_palette},
    };
    diff.overwrite_rule = overwrite_rule_create(&diff.arena, options->files, options->force);
    overwrite_rule_add_files(diff.overwrite_rule, options->argument_files, "the command line");
    bool succeeded = has_trees ? compare_trees(&diff, err) : compare_files(&diff, err);
    free_diff(&diff);
    if (!succeeded)
        return OUTCOME_ERROR;
    return diff.pictures_differ ? OUTCOME_DIFFERENT : OUTCOME_SUCCESS;
}

static const struct option_group revision_options = {
    "Revisions",
    (const struct option_spec[]){
        {"git", 0,
         TEXT("REVISIONS", diff.revisions, "compare A..B, A...B, or A with the working tree")},
        {0},
    },
};

static const struct option_group output_options = {
    "Output",
    (const struct option_spec[]){
        {"output", 'o', TEXT("IMAGE", output, "draw the changes in red on a faded copy of B")},
        {"report", 0, TEXT("DIR", diff.report_folder, "write a page that shows each change")},
        {"markdown", 0, TEXT("FILE", diff.markdown, "write a summary for a pull request")},
        {"pictures", 0, TEXT("DIR", diff.picture_folder, "show before and after in that summary")},
        {"picture-url", 0,
         TEXT("URL", diff.picture_url, "start the links to those pictures with URL")},
        {"json", 0, FLAG(json, "print JSON, with every changed cell")},
        {0},
    },
};

const struct command diff_command = {
    .name = "diff",
    .summary = "Show what changed between two maps, images, folders or revisions.",
    .examples = "  tmrender diff --git main...HEAD --report report/ --markdown -\n"
                "  tmrender diff --git HEAD maps/town\n"
                "  tmrender diff old.tmx new.tmx -o changes.png\n"
                "  tmrender diff level.tmx screenshot.png --tolerance 2\n",
    .usage = "  tmrender diff [OPTIONS] A B\n"
             "  tmrender diff [OPTIONS] --git REVISIONS [PATH...]\n",
    .groups = {&revision_options, &output_options, &comparison_options, &compared_animation_options,
               &search_options, &format_options, &compression_options, PICTURE_GROUPS,
               &force_options, &general_options},
    .first_screen = {"git", "output", "report", "markdown", "pictures", "json", "tolerance",
                     "scale", "hide-layer", "hide-shapes"},
    .run = run,
};
