/* json_text.h: rewrites JSON text, part by part, into the form that yajl reads best.
 * A part must end at a comma or at the end of the text. */
#pragma once

#include "base/memory.h"

/* Where the text has got to. It starts zeroed. */
enum json_context { BETWEEN_STRINGS, IN_STRING, IN_LINE_COMMENT, IN_BLOCK_COMMENT };

/* Rewrites the first `size` bytes of `text`, keeping the rest, and returns their new size. */
size_t json_text_prepare(struct bytes *text, size_t size, enum json_context *context);
