/* crc64.h: the checksum in the marks of stored files. It is CRC-64/XZ, and must never change. */
#pragma once

#include <stddef.h>
#include <stdint.h>

/* Continues the checksum `before`, which is 0 at the start. For any thread. */
uint64_t crc64(uint64_t before, const void *data, size_t size);
