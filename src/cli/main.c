#include "base/names.h"
#include "cli/command.h"
#include "cli/completion.h"
#include "cli/messages.h"
#include "cli/options/view_options.h"
#include "files/confinement.h"
#include "platform/descriptor.h"
#include "platform/heap.h"

#include <errno.h>
#include <signal.h>
#include <string.h>
#include <unistd.h>

static void exit_for_lack_of_memory(void)
{
    output_file_abandon();
    report_lack_of_memory();
    _exit(OUTCOME_REPORTED_ERRORS);
}

static void clean_up_and_die(int number)
{
    output_file_abandon();
    signal(number, SIG_DFL);
    sigset_t only;
    sigemptyset(&only);
    sigaddset(&only, number);
    pthread_sigmask(SIG_UNBLOCK, &only, NULL);
    raise(number);
    /* The first process of a container cannot be ended by its own signal. */
    _exit(128 + number);
}

static void handle_signals(void)
{
    static const int fatal[] = {SIGHUP,  SIGINT,  SIGQUIT, SIGTERM, SIGALRM,
                                SIGUSR1, SIGUSR2, SIGXCPU, SIGABRT};
    for (size_t i = 0; i < COUNT_OF(fatal); i++) {
        struct sigaction action;
        /* One that is ignored, as under nohup, stays so. */
        if (!sigaction(fatal[i], NULL, &action) && action.sa_handler != SIG_IGN) {
            action = (struct sigaction){.sa_handler = clean_up_and_die};
            sigfillset(&action.sa_mask);
            sigaction(fatal[i], &action, NULL);
        }
    }
    /* These become failed writes, which are reported. */
    signal(SIGXFSZ, SIG_IGN);
    signal(SIGPIPE, SIG_IGN);
}

/* A reader that has seen enough, such as head, changes neither the work nor its status. */
static ssize_t write_text(void *descriptor, const char *text, size_t size)
{
    bool written = descriptor_write(*(int *)descriptor, text, size);
    return written || errno == EPIPE ? (ssize_t)size : 0;
}

/* The C library's own streams give up on a full pipe that is non-blocking. */
static void open_text_streams(void)
{
    static int descriptors[] = {STDOUT_FILENO, STDERR_FILENO};
    cookie_io_functions_t functions = {.write = write_text};
    stdout = fopencookie(&descriptors[0], "w", functions);
    stderr = fopencookie(&descriptors[1], "w", functions);
}

static enum outcome run(struct options *options, struct error *err)
{
    enum outcome outcome = OUTCOME_SUCCESS;
    if (!options->quiet)
        report_start();
    if (options->wants_help)
        command_print_help(options->command, stdout);
    else if (options->wants_version)
        puts("tmrender " TMRENDER_VERSION);
    else if ((options->root && !confine_to_folder(options->root, err)) ||
             !view_options_read_files(options, err))
        outcome = OUTCOME_ERROR;
    else
        outcome = options->command->run(options, err);
    if (outcome == OUTCOME_ERROR || (!fflush(stdout) && !ferror(stdout)))
        return outcome;
    error_set(err, "standard output: cannot write: %s", strerror(errno));
    return OUTCOME_ERROR;
}

int main(int argc, char **argv)
{
    memory_on_exhaustion(exit_for_lack_of_memory);
    heap_prepare();
    open_text_streams();
    /* Whole lines, so that the messages of parallel runs do not mix. */
    setvbuf(stderr, NULL, _IOLBF, 0);
    names_use_utf8();
    handle_signals();

    if (argc > 1 && !strcmp(argv[1], "--complete")) {
        completion_print(argv + 2, (size_t)argc - 2, stdout);
        return OUTCOME_SUCCESS;
    }
    struct error err;
    struct options options = {0};
    enum outcome outcome =
        options_parse(&options, argc, argv, &err) ? run(&options, &err) : OUTCOME_ERROR;
    if (outcome == OUTCOME_ERROR) {
        report_error(err.message);
        outcome = OUTCOME_REPORTED_ERRORS;
    }
    report_end();
    options_free(&options);
    return (int)outcome;
}
