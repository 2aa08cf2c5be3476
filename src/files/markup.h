/* markup.h: fills in HTML and XML, keeping text as text. */
#pragma once

#include <stdio.h>

/* For an element's content or a quoted attribute; not for scripts, styles or URLs. Tabs and line
 * ends are kept, as references. Other control characters, and bytes that are not UTF-8, become
 * U+FFFD, since XML has no way to write most of them. */
void markup_print_text(FILE *out, const char *text);
/* Prints a built-in page as far as `gap`, which it must have, and returns what follows the gap. */
const char *markup_print_up_to(FILE *out, const char *page, const char *gap);
