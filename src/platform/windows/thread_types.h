/* thread_types.h: the types of threads.h on Windows. Each holds the one pointer that an SRWLOCK, a
 * CONDITION_VARIABLE or an INIT_ONCE is, which keeps <windows.h> out of the other folders. */
#pragma once

struct mutex {
    void *handle;
};

struct condition {
    void *handle;
};

struct once {
    void *handle;
};

/* clang-format off */
#define MUTEX_INITIALIZER {0}
#define CONDITION_INITIALIZER {0}
#define ONCE_INITIALIZER {0}
/* clang-format on */
