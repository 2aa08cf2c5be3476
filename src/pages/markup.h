/* markup.h: keeps text as text in HTML and XML. */
#pragma once

#include <stdio.h>

/* For an element's content or a quoted attribute; not for scripts, styles or URLs. Tabs and line
 * ends are kept, as references. Other control characters, and bytes that are not UTF-8, become
 * U+FFFD, since XML has no way to write most of them. */
void markup_print_text(FILE *out, const char *text);
