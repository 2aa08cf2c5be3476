#include "platform/simd.h"

#include <stdlib.h>
#include <string.h>

bool use_avx2(void)
{
#ifdef __x86_64__
    const char *setting = getenv("TMRENDER_SIMD");
    if (setting && !strcmp(setting, "off"))
        return false;
    return __builtin_cpu_supports("avx2") && __builtin_cpu_supports("bmi2") &&
           __builtin_cpu_supports("pclmul");
#else
    return false;
#endif
}
