/* descriptor.h: reading and writing open files. A pipe that a parent process has made
 * non-blocking is waited for like any other. After a failure, errno gives the cause. */
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

enum { STANDARD_INPUT, STANDARD_OUTPUT, STANDARD_ERROR };

/* To append is to write after what a device, a pipe or a file that exists holds. */
enum open_mode { OPEN_TO_READ, OPEN_TO_APPEND };

/* These two return a descriptor, or -1. */
int descriptor_open(const char *path, enum open_mode mode);
int descriptor_duplicate(int descriptor);
/* Some file systems report a failed write only here. */
bool descriptor_close(int descriptor);

/* Returns how many bytes were read, which is 0 only at the end of the file, or -1. */
ptrdiff_t descriptor_read(int descriptor, void *data, size_t size);
/* The same from a given place in a regular file. */
ptrdiff_t descriptor_read_at(int descriptor, int64_t offset, void *data, size_t size);
/* Writes all of `data`. It is safe in a signal handler. */
bool descriptor_write(int descriptor, const void *data, size_t size);

/* The size of a regular file, or 0 for anything else. */
int64_t descriptor_size(int descriptor);
bool descriptor_is_terminal(int descriptor);
