#include "platform/descriptor.h"

#include <errno.h>
#include <poll.h>
#include <unistd.h>

/* After a failed call, waits until it is worth repeating. Returns false if it is not. */
static bool wait_to_retry(int descriptor, short event)
{
    if (errno != EAGAIN)
        return errno == EINTR;
    struct pollfd wanted = {.fd = descriptor, .events = event};
    return poll(&wanted, 1, -1) >= 0 || errno == EINTR;
}

ptrdiff_t descriptor_read(int descriptor, void *data, size_t size)
{
    for (;;) {
        ssize_t count = read(descriptor, data, size);
        if (count >= 0 || !wait_to_retry(descriptor, POLLIN))
            return count;
    }
}

bool descriptor_write(int descriptor, const void *data, size_t size)
{
    const char *rest = data;
    while (size) {
        ssize_t count = write(descriptor, rest, size);
        if (count >= 0) {
            rest += count;
            size -= (size_t)count;
        } else if (!wait_to_retry(descriptor, POLLOUT)) {
            return false;
        }
    }
    return true;
}
