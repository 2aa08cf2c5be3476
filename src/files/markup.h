/* markup.h: fills in HTML and XML, keeping text as text. */
#pragma once

#include "files/byte_sink.h"

/* For an element's content or a quoted attribute; not for scripts, styles or URLs. Tabs and line
 * ends are kept, as references. Other control characters, and bytes that are not UTF-8, become
 * U+FFFD, since XML has no way to write most of them. */
void markup_print_text(struct byte_sink *out, const char *text);
/* Prints a built-in page as far as `gap`, which it must have, and returns what follows the gap. */
const char *markup_print_up_to(struct byte_sink *out, const char *page, const char *gap);
