/* countdown.h: tells a preloaded library which calls to fail. sweep.py sets the variables:
 *
 *   FAULT_KIND   which calls count
 *   FAULT_FIRST  the first of them to fail, from 1
 *   FAULT_LAST   the last
 *   FAULT_MARK   a folder, which is made when one fails */
#pragma once

#include <fcntl.h>
#include <stdatomic.h>
#include <stdbool.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

static const char *chosen_kind, *mark;
static long first_to_fail, last_to_fail;

static long number_in(const char *variable)
{
    const char *text = getenv(variable);
    return text ? strtol(text, NULL, 10) : 0;
}

__attribute__((constructor)) static void read_settings(void)
{
    first_to_fail = number_in("FAULT_FIRST");
    last_to_fail = number_in("FAULT_LAST");
    mark = getenv("FAULT_MARK");
    chosen_kind = getenv("FAULT_KIND");
}

static bool fault_is_due(const char *kind)
{
    static atomic_long calls;
    if (!chosen_kind || strcmp(chosen_kind, kind) != 0)
        return false;
    long call = ++calls;
    if (call == first_to_fail && mark)
        mkdirat(AT_FDCWD, mark, S_IRWXU);
    return call >= first_to_fail && call <= last_to_fail;
}
