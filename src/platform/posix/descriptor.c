#include "platform/descriptor.h"

#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <sys/stat.h>
#include <unistd.h>

int descriptor_open(const char *path, enum open_mode mode)
{
    return open(path,
                (mode == OPEN_TO_READ ? O_RDONLY : O_WRONLY | O_APPEND) | O_NOCTTY | O_CLOEXEC);
}

int descriptor_duplicate(int descriptor)
{
    return fcntl(descriptor, F_DUPFD_CLOEXEC, 0);
}

bool descriptor_close(int descriptor)
{
    return !close(descriptor);
}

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

ptrdiff_t descriptor_read_at(int descriptor, int64_t offset, void *data, size_t size)
{
    return pread(descriptor, data, size, offset);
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

int64_t descriptor_size(int descriptor)
{
    struct stat status;
    return !fstat(descriptor, &status) && S_ISREG(status.st_mode) ? status.st_size : 0;
}

bool descriptor_is_terminal(int descriptor)
{
    return isatty(descriptor);
}
