/* descriptor.h: reading and writing open files. A pipe that a parent process has made
 * non-blocking is waited for like any other. After a failure, errno gives the cause. */
#pragma once

#include <stdbool.h>
#include <stddef.h>

/* Returns how many bytes were read, which is 0 only at the end of the file, or -1. */
ptrdiff_t descriptor_read(int descriptor, void *data, size_t size);
/* Writes all of `data`. It is safe in a signal handler. */
bool descriptor_write(int descriptor, const void *data, size_t size);
