#include "platform/processors.h"

#include <limits.h>
#include <sched.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum { MAX_LINE = 4096 };

static int min_int(int a, int b)
{
    return a < b ? a : b;
}

/* Reads up to two numbers from a file of a control group. One that is not there becomes 0. */
static void read_numbers(const char *folder, const char *name, long long numbers[2])
{
    char path[2 * MAX_LINE];
    char line[64] = "";
    snprintf(path, sizeof path, "%s/%s", folder, name);
    FILE *file = fopen(path, "re");
    if (file) {
        if (!fgets(line, sizeof line, file))
            line[0] = 0;
        fclose(file);
    }
    char *rest;
    numbers[0] = strtoll(line, &rest, 10);
    numbers[1] = strtoll(rest, NULL, 10);
}

/* The processors' worth of time that one group may use, rounded up, or INT_MAX for no limit.
 * Version 2 keeps the quota and its period in one file, and version 1 in two. */
static int group_quota(const char *folder, bool is_version_2)
{
    long long numbers[2];
    read_numbers(folder, is_version_2 ? "cpu.max" : "cpu.cfs_quota_us", numbers);
    long long quota = numbers[0];
    long long period = numbers[1];
    if (quota > 0 && !is_version_2) {
        read_numbers(folder, "cpu.cfs_period_us", numbers);
        period = numbers[0];
    }
    if (quota <= 0 || period <= 0 || quota / period >= INT_MAX)
        return INT_MAX;
    return (int)((quota - 1) / period + 1);
}

/* The lowest quota of a group and those above it. A container sees only the top of its path. */
static int inherited_quota(const char *group, bool is_version_2)
{
    const char *mount = is_version_2 ? "/sys/fs/cgroup" : "/sys/fs/cgroup/cpu";
    char folder[MAX_LINE + 32];
    snprintf(folder, sizeof folder, "%s%s", mount, strcmp(group, "/") ? group : "");
    int quota = group_quota(folder, is_version_2);
    for (char *slash; (slash = strrchr(folder + strlen(mount), '/'));) {
        *slash = 0;
        quota = min_int(quota, group_quota(folder, is_version_2));
    }
    return quota;
}

/* Each line of the list is "number:controllers:group". Version 2 names no controllers. */
static int container_quota(void)
{
    FILE *groups = fopen("/proc/self/cgroup", "re");
    if (!groups)
        return INT_MAX;
    int quota = INT_MAX;
    char line[MAX_LINE];
    while (fgets(line, sizeof line, groups)) {
        char *rest = line;
        strsep(&rest, ":");
        char *controllers = strsep(&rest, ":");
        const char *group = strsep(&rest, "\n");
        while (group && controllers) {
            const char *controller = strsep(&controllers, ",");
            if (!controller[0] || !strcmp(controller, "cpu"))
                quota = min_int(quota, inherited_quota(group, !controller[0]));
        }
    }
    fclose(groups);
    return quota;
}

static int allowed_processors(void)
{
    cpu_set_t allowed;
    if (!sched_getaffinity(0, sizeof allowed, &allowed))
        return CPU_COUNT(&allowed);
    /* That call fails on machines with more processors than the set can hold. */
    long online = sysconf(_SC_NPROCESSORS_ONLN);
    return online > 1 ? (int)online : 1;
}

int available_processors(void)
{
    static int count;
    if (!count)
        count = min_int(allowed_processors(), container_quota());
    return count;
}
