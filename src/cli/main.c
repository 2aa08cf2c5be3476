#include "cli/command.h"
#include "cli/freshness.h"
#include "cli/messages.h"
#include "platform/process.h"
#include "platform/shared_library.h"

#include <string.h>

static void exit_for_lack_of_memory(void)
{
    report_lack_of_memory();
    process_exit_at_once(OUTCOME_REPORTED_ERRORS);
}

static enum outcome run(int argc, char **argv, struct options *options, struct error *err)
{
    if (argc > 1 && !strcmp(argv[1], "--complete")) {
        completion_print(argv + 2, (size_t)argc - 2, &standard_output);
        return OUTCOME_SUCCESS;
    }
    if (!options_parse(options, argc, argv, err))
        return OUTCOME_ERROR;
    if (!options->quiet)
        report_start();
    if (options->wants_help || options->wants_all_help) {
        command_print_help(options->command, options->wants_all_help, &standard_output);
        return OUTCOME_SUCCESS;
    }
    if (options->wants_version) {
        sink_text(&standard_output, "tmrender " TMRENDER_VERSION "\n");
        if (!LOADS_LIBRARIES)
            sink_text(&standard_output, "This build has every feature but reading SVG.\n");
        return OUTCOME_SUCCESS;
    }
    if (options->watches)
        return watch_command(options, argc, argv, err);
    return command_run(options, err);
}

int main(int argc, char **argv)
{
    process_on_lack_of_memory(exit_for_lack_of_memory);
    process_prepare();

    struct error err;
    struct options options = {0};
    enum outcome outcome = run(argc, argv, &options, &err);
    struct error write_failure;
    sink_flush(&standard_error, &write_failure);
    if (!sink_flush(&standard_output, &write_failure) && outcome != OUTCOME_ERROR) {
        err = write_failure;
        outcome = OUTCOME_ERROR;
    }
    if (outcome == OUTCOME_ERROR) {
        report_error(err.message);
        outcome = OUTCOME_REPORTED_ERRORS;
    }
    report_end();
    options_free(&options);
    return (int)outcome;
}
