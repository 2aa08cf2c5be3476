#include "platform/process.h"

#include "platform/temporary_file.h"

#include <pthread.h>
#include <signal.h>
#include <time.h>
#include <unistd.h>

static void clean_up_and_die(int number)
{
    temporary_files_abandon();
    signal(number, SIG_DFL);
    sigset_t only;
    sigemptyset(&only);
    sigaddset(&only, number);
    pthread_sigmask(SIG_UNBLOCK, &only, NULL);
    raise(number);
    /* The first process of a container cannot be ended by its own signal. */
    _exit(128 + number);
}

static void handle_fatal_signal(int number)
{
    struct sigaction action;
    /* A signal that is ignored, as under nohup, stays so. */
    if (sigaction(number, NULL, &action) || action.sa_handler == SIG_IGN)
        return;
    action = (struct sigaction){.sa_handler = clean_up_and_die};
    sigfillset(&action.sa_mask);
    sigaction(number, &action, NULL);
}

void process_prepare(void)
{
    static const int fatal[] = {SIGHUP,  SIGINT,  SIGQUIT, SIGTERM, SIGALRM,
                                SIGUSR1, SIGUSR2, SIGXCPU, SIGABRT};
    heap_prepare();
    for (size_t i = 0; i < sizeof fatal / sizeof *fatal; i++)
        handle_fatal_signal(fatal[i]);
    signal(SIGXFSZ, SIG_IGN);
    signal(SIGPIPE, SIG_IGN);
}

_Noreturn void process_exit_at_once(int status)
{
    temporary_files_abandon();
    _exit(status);
}

double process_clock(void)
{
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (double)now.tv_sec + (double)now.tv_nsec * 1e-9;
}
