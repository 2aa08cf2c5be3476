/* block.h: writes tokens as a deflate block. */
#pragma once

#include "codec/png/deflate/bit_writer.h"
#include "codec/png/deflate/tokens.h"

#include <stdbool.h>

/* `scratch` has room for MAX_TOKENS. */
void block_write(struct bit_writer *out, const struct tokens *tokens, bool last, uint64_t *scratch);
/* Reaches a whole byte, and settles the output. Unless the band is the last, it does so with an
 * empty stored block, so that another band's blocks can follow. */
void block_end_band(struct bit_writer *out, bool last);
