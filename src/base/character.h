/* character.h: text from files, one character at a time. It needs names_use_utf8(). */
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#define REPLACEMENT_CHARACTER "\xef\xbf\xbd"

struct character {
    size_t size; /* bytes; at least 1 */
    uint32_t code;
    bool is_valid;   /* false for a byte that is not UTF-8 */
    bool is_control; /* direction overrides count, since they can make a line read as another */
};

/* The first of `text`, which has `size` > 0 bytes. */
struct character character_at(const char *text, size_t size);
