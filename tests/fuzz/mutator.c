/* Most changes to bytes only break a file's syntax. So half of all mutations instead swap one
 * number for another, which keeps the input valid and takes it through to drawing. */
#include "harness.h"

#include <ctype.h>
#include <string.h>

size_t LLVMFuzzerMutate(uint8_t *data, size_t size, size_t room);

static const char *const numbers[] = {
    "0",    "1",     "2",          "3",          "7",          "-1",          "-17",
    "0.5",  "0.001", "1e-9",       "1e-300",     "33",         "90",          "255",
    "4096", "65535", "65536",      "-65536",     "1000000",    "268435455",   "536870913",
    "1e12", "-1e12", "2147483647", "2684354561", "4294967295", "-2147483648", "999999999999.5"};

static bool is_in_number(uint8_t byte)
{
    return isdigit(byte) || byte == '.' || byte == '-';
}

static bool starts_number(const uint8_t *data, size_t place)
{
    return place && is_in_number(data[place]) && strchr("\" ,:[=@x", data[place - 1]);
}

size_t LLVMFuzzerCustomMutator(uint8_t *data, size_t size, size_t room, unsigned seed)
{
    uint64_t choice = hash_mix(1, seed);
    size_t count = 0;
    for (size_t i = 0; i < size; i++)
        count += starts_number(data, i);
    if (!count || choice >> 63)
        return LLVMFuzzerMutate(data, size, room);

    size_t start = 0;
    for (size_t left = 1 + (choice >> 32) % count; left; left -= starts_number(data, start))
        start++;
    size_t end = start;
    while (end < size && is_in_number(data[end]))
        end++;
    const char *number = numbers[(uint32_t)choice % COUNT_OF(numbers)];
    size_t length = strlen(number), new_size = start + length + size - end;
    if (new_size > room)
        return LLVMFuzzerMutate(data, size, room);
    memmove(data + start + length, data + end, size - end);
    for (size_t i = 0; i < length; i++)
        data[start + i] = (uint8_t)number[i];
    return new_size;
}
