/* encoding.h: converts text with iconv. */
#pragma once

#include <stddef.h>

enum conversion { CONVERTED, UNKNOWN_ENCODING, INVALID_TEXT };

/* Gives as much of the text in UTF-8 as is valid. The caller frees `*utf8` whatever the result. */
enum conversion encoding_to_utf8(const char *encoding, const unsigned char *text, size_t size,
                                 unsigned char **utf8, size_t *utf8_size);
