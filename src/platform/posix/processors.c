#include "platform/process.h"

#include <sched.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum { MAX_LINE = 4096 };

/* Returns the number at `place`, from 0, in a file of a control group, or 0 if there is none. */
static long long read_number(const char *folder, const char *name, int place)
{
    char path[2 * MAX_LINE], line[64] = "";
    snprintf(path, sizeof path, "%s/%s", folder, name);
    FILE *file = fopen(path, "re");
    if (!file)
        return 0;
    char *rest = fgets(line, sizeof line, file);
    fclose(file);
    long long number = 0;
    for (int i = 0; rest && i <= place; i++)
        number = strtoll(rest, &rest, 10);
    return number;
}

/* Lowers `count` to the processors' worth of time, rounded up, that a group and those above it may
 * use. A container sees only the top of the group's path. */
static int apply_quotas(int count, const char *group, bool is_version_2)
{
    const char *mount = is_version_2 ? "/sys/fs/cgroup" : "/sys/fs/cgroup/cpu";
    char folder[MAX_LINE + 32];
    snprintf(folder, sizeof folder, "%s%s/", mount, strcmp(group, "/") ? group : "");
    for (char *slash; (slash = strrchr(folder + strlen(mount), '/'));) {
        *slash = 0;
        long long quota = read_number(folder, is_version_2 ? "cpu.max" : "cpu.cfs_quota_us", 0);
        if (quota <= 0)
            continue;
        long long period = is_version_2 ? read_number(folder, "cpu.max", 1)
                                        : read_number(folder, "cpu.cfs_period_us", 0);
        if (period > 0 && quota / period < count)
            count = (int)((quota - 1) / period + 1);
    }
    return count;
}

/* Each line of the list is "number:controllers:group". Version 2 names no controllers. Only Linux
 * has the list. */
static int apply_container_quotas(int count)
{
    FILE *groups = fopen("/proc/self/cgroup", "re");
    if (!groups)
        return count;
    char line[MAX_LINE];
    while (fgets(line, sizeof line, groups)) {
        char *rest = line;
        strsep(&rest, ":");
        char *controllers = strsep(&rest, ":");
        const char *group = strsep(&rest, "\n");
        while (group && controllers) {
            const char *controller = strsep(&controllers, ",");
            if (!controller[0] || !strcmp(controller, "cpu"))
                count = apply_quotas(count, group, !controller[0]);
        }
    }
    fclose(groups);
    return count;
}

int available_processors(void)
{
    static int count;
    if (count)
        return count;
#ifdef __linux__
    /* The call fails on machines with more processors than the set can hold. */
    cpu_set_t allowed;
    if (!sched_getaffinity(0, sizeof allowed, &allowed))
        count = CPU_COUNT(&allowed);
#endif
    if (!count)
        count = (int)sysconf(_SC_NPROCESSORS_ONLN);
    count = count > 1 ? apply_container_quotas(count) : 1;
    return count;
}
