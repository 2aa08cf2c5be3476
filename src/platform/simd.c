#include "platform/simd.h"

#include <stdlib.h>
#include <string.h>

#if !defined(__x86_64__)

static bool processor_has_avx2(void)
{
    return false;
}

#elif defined(__APPLE__)

#include "platform/threads.h"

#include <sys/sysctl.h>

static int has_avx2;

/* zig's runtime lacks __builtin_cpu_supports(). Every Mac with AVX2 has the other instructions. */
static void ask_system(void)
{
    size_t size = sizeof has_avx2;
    sysctlbyname("hw.optional.avx2_0", &has_avx2, &size, NULL, 0);
}

static bool processor_has_avx2(void)
{
    static struct once once = ONCE_INITIALIZER;
    run_once(&once, ask_system);
    return has_avx2;
}

#else

static bool processor_has_avx2(void)
{
    return __builtin_cpu_supports("avx2") && __builtin_cpu_supports("bmi2");
}

#endif

bool use_avx2(void)
{
    const char *setting = getenv("TMRENDER_SIMD");
    if (setting && !strcmp(setting, "off"))
        return false;
    return processor_has_avx2();
}
