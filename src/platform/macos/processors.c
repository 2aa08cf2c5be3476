#include "platform/process.h"

#include <unistd.h>

int available_processors(void)
{
    long online = sysconf(_SC_NPROCESSORS_ONLN);
    return online > 1 ? (int)online : 1;
}
