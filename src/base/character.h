/* character.h: UTF-8 text, one character at a time. Nothing here depends on the locale. */
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#define REPLACEMENT_CHARACTER "\xef\xbf\xbd"

struct character {
    size_t size; /* It takes this many bytes, which is at least 1. */
    uint32_t code;
    bool is_valid;   /* It is false for a byte that is not UTF-8. */
    bool is_control; /* Direction overrides count, since they can make a line read as another. */
};

/* The first character of `text`, which has `size` > 0 bytes. */
struct character character_at(const char *text, size_t size);

/* Whether the character can be part of a word. ASCII's digits do not count. */
bool character_is_letter(uint32_t code);
/* Whether it is anything else that is not a digit, a breaking space or a control character. */
bool character_is_punctuation(uint32_t code);
