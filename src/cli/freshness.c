#include "cli/freshness.h"

#include "batch/freshness/scan_memory.h"
#include "cli/messages.h"
#include "files/file_log.h"
#include "files/output_file.h"

const struct option_group freshness_options = {
    "Keeping up to date",
    (const struct option_spec[]){
        {"incremental", 0, FLAG(is_incremental, "leave alone what is up to date"), INCIDENTAL},
        {"watch", 0, FLAG(watches, "redo what each change affects, until interrupted"), INCIDENTAL},
        {0},
    },
};

bool freshness_check(const struct options *options, const char *target, struct error *err)
{
    if (!options->watches && !options->is_incremental)
        return true;
    if (output_file_is_stream(target))
        return FAIL(err, "%s keeps files up to date, and the output '%s' is a stream",
                    options->watches ? "--watch" : "--incremental", target);
    const string_list inputs[] = {
        options->operands,
        options->argument_files,
        {(const char *[]){options->input_list}, options->input_list != NULL, 0}};
    for (size_t list = 0; options->watches && list < COUNT_OF(inputs); list++)
        for (size_t i = 0; i < inputs[list].count; i++)
            if (output_file_is_stream(inputs[list].items[i]))
                return FAIL(err, "--watch needs files that can be read again, and '%s' is a stream",
                            inputs[list].items[i]);
    return true;
}

struct reuse_options freshness_reuse_options(const struct options *options)
{
    struct reuse_options reuse = {.is_incremental = options->is_incremental,
                                  .history = options->watch_history,
                                  .font_files = &disk_files};
    if (options->file_log)
        reuse.font_files = file_log_wrap(options->file_log, &disk_files);
    struct hasher *hasher = hasher_new();
    for (size_t i = 0; i < options->shaping_words.count; i++)
        hasher_add_text(hasher, options->shaping_words.items[i]);
    reuse.options = hasher_finish(hasher);
    return reuse;
}

void freshness_report(const struct options *options, const struct tally *tally)
{
    if (tally->written || !options->watch_history || !options->watch_history->round_count)
        report_tally(tally);
}

/* Files of arguments and of names are read from the disk itself, so the log is told of them. */
static void log_argument_files(struct file_log *log, const struct options *options)
{
    const struct file_source *disk = file_log_wrap(log, &disk_files);
    for (size_t i = 0; i < options->argument_files.count; i++)
        byte_source_close(file_open(disk, options->argument_files.items[i], IGNORE_ERROR));
    if (options->input_list)
        byte_source_close(file_open(disk, options->input_list, IGNORE_ERROR));
}

/* The arguments are parsed afresh, since a file of them may be what has changed. */
static enum outcome run_round(struct options *options, const struct options *first_options,
                              int argc, char **argv, struct error *err)
{
    /* This forgets the warnings, so that a save that earns one again shows it again. */
    report_end();
    log_argument_files(options->file_log, first_options);
    if (!options_parse(options, argc, argv, err))
        return OUTCOME_ERROR;
    log_argument_files(options->file_log, options);
    options->watches = true;
    if (!options->quiet)
        report_start();
    return command_run(options, err);
}

enum outcome watch_command(const struct options *options, int argc, char **argv, struct error *err)
{
    struct arena arena = {0};
    struct watch_history history = {.scans = scan_memory_new(&arena)};
    struct file_log *log = file_log_new(&arena);
    for (bool is_watching = true; is_watching; history.round_count++) {
        struct arena scratch = {0};
        scan_memory_start_round(history.scans, file_log_refresh(log, &scratch));
        struct options round = {.watch_history = &history, .file_log = log};
        bool has_failed = run_round(&round, options, argc, argv, err) == OUTCOME_ERROR;
        options_free(&round);
        arena_free(&scratch);
        /* A first round that fails as a whole was most likely asked for wrongly, and no save mends
         * that. */
        if (has_failed && !history.round_count)
            break;
        if (has_failed)
            report_error(err->message);
        heap_trim();
        is_watching = file_log_await_change(log, err);
    }
    arena_free(&arena);
    arena_free(&history.arena);
    return OUTCOME_ERROR;
}
