/* csv_numbers.h: reads the usual numbers of CSV data a word at a time. */
#pragma once

#include <stddef.h>
#include <stdint.h>

/* Reads numbers of up to seven digits, each with a comma straight after it, and moves `*text` past
 * them. It stops at anything else, and may stop a little before `end` or before `room` numbers.
 * Returns how many it has read. */
size_t csv_read_short_numbers(const char **text, const char *end, uint32_t *numbers, size_t room);
