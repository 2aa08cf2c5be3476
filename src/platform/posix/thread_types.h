/* thread_types.h: the types of threads.h, as POSIX has them. */
#pragma once

#include <pthread.h>

struct mutex {
    pthread_mutex_t handle;
};

struct condition {
    pthread_cond_t handle;
};

struct once {
    pthread_once_t handle;
};

/* clang-format off */
#define MUTEX_INITIALIZER {PTHREAD_MUTEX_INITIALIZER}
#define CONDITION_INITIALIZER {PTHREAD_COND_INITIALIZER}
#define ONCE_INITIALIZER {PTHREAD_ONCE_INIT}
/* clang-format on */
