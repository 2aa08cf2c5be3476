#include "platform/simd.h"

#include "platform/threads.h"

#include <stdlib.h>
#include <string.h>
#ifdef __APPLE__
#include <sys/sysctl.h>
#endif

static int has_avx2;

static void ask_processor(void)
{
#if defined __x86_64__ && defined __APPLE__
    /* zig's runtime lacks __builtin_cpu_supports(). Every Mac with AVX2 has BMI2 too. */
    sysctlbyname("hw.optional.avx2_0", &has_avx2, &(size_t){sizeof has_avx2}, NULL, 0);
#elif defined __x86_64__
    has_avx2 = __builtin_cpu_supports("avx2") && __builtin_cpu_supports("bmi2");
#endif
}

bool use_avx2(void)
{
    static struct once once = ONCE_INITIALIZER;
    run_once(&once, ask_processor);
    const char *setting = getenv("TMRENDER_SIMD");
    return has_avx2 && !(setting && !strcmp(setting, "off"));
}
