#include "platform/simd.h"

#include <stdlib.h>
#include <string.h>

#if !defined(__x86_64__)

static bool processor_has_avx2(void)
{
    return false;
}

#elif defined(__APPLE__)

#include <sys/sysctl.h>

/* zig's runtime lacks __builtin_cpu_supports(). Every Mac with AVX2 has the other instructions. */
static bool processor_has_avx2(void)
{
    int has_it = 0;
    size_t size = sizeof has_it;
    sysctlbyname("hw.optional.avx2_0", &has_it, &size, NULL, 0);
    return has_it;
}

#else

static bool processor_has_avx2(void)
{
    return __builtin_cpu_supports("avx2") && __builtin_cpu_supports("bmi2") &&
           __builtin_cpu_supports("pclmul");
}

#endif

bool use_avx2(void)
{
    const char *setting = getenv("TMRENDER_SIMD");
    if (setting && !strcmp(setting, "off"))
        return false;
    return processor_has_avx2();
}
