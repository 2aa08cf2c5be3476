/* Preloaded to fail the calls that make outputs or threads, or to send a signal before one. */
#include "countdown.h"

#include <dlfcn.h>
#include <errno.h>
#include <pthread.h>
#include <signal.h>
#include <stdarg.h>
#include <stdio.h>
#include <unistd.h>

#define REAL(function) (__extension__(__typeof__(&(function))) dlsym(RTLD_NEXT, #function))

static atomic_bool is_signaled;
/* Once a file is in place, its writer closes the copy of the descriptor that held its lock. That is
 * no step of writing. */
static _Thread_local bool has_just_renamed;

static void signal_process(int number)
{
    is_signaled = true;
    kill(getpid(), number);
}

/* The thread that takes a signal may be kept waiting until the others have finished the run. The
 * process then waits for it, so that its status does not depend on the scheduler. */
__attribute__((destructor)) static void await_signal(void)
{
    while (is_signaled)
        pause();
}

static bool output_fails(void)
{
    if (fault_is_due("SIGINT"))
        signal_process(SIGINT);
    if (fault_is_due("SIGTERM"))
        signal_process(SIGTERM);
    if (fault_is_due("SIGSTOP"))
        raise(SIGSTOP);
    if (!fault_is_due("output"))
        return false;
    errno = ENOSPC;
    return true;
}

static bool allows_writing(int flags)
{
    return (flags & O_ACCMODE) == O_WRONLY || (flags & O_ACCMODE) == O_RDWR;
}

static bool is_output(int descriptor)
{
    return descriptor > STDERR_FILENO && allows_writing(fcntl(descriptor, F_GETFL));
}

/* NOLINTBEGIN(readability-inconsistent-declaration-parameter-name): glibc's are reserved */
int open64(const char *path, int flags, ...)
{
    va_list arguments;
    va_start(arguments, flags);
    mode_t mode = flags & O_CREAT ? va_arg(arguments, mode_t) : 0;
    va_end(arguments);
    return allows_writing(flags) && output_fails() ? -1 : REAL(open64)(path, flags, mode);
}

ssize_t write(int descriptor, const void *data, size_t size)
{
    return is_output(descriptor) && output_fails() ? -1 : REAL(write)(descriptor, data, size);
}

/* As in Linux, the descriptor is gone even if the call fails. */
int close(int descriptor)
{
    bool fails = !has_just_renamed && is_output(descriptor) && output_fails();
    has_just_renamed = false;
    return REAL(close)(descriptor) || fails ? -1 : 0;
}

int mkdir(const char *path, mode_t mode)
{
    return output_fails() ? -1 : REAL(mkdir)(path, mode);
}

int rename(const char *from, const char *to)
{
    int result = output_fails() ? -1 : REAL(rename)(from, to);
    has_just_renamed = result == 0;
    return result;
}

int pthread_create(pthread_t *thread, const pthread_attr_t *attributes, void *(*start)(void *),
                   void *argument)
{
    return fault_is_due("thread") ? EAGAIN
                                  : REAL(pthread_create)(thread, attributes, start, argument);
}
/* NOLINTEND(readability-inconsistent-declaration-parameter-name) */
