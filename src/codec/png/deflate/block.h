/* block.h: writes tokens as a deflate block. */
#pragma once

#include "codec/png/deflate/bit_writer.h"
#include "codec/png/deflate/tokens.h"

#include <stdbool.h>

/* `scratch` has room for MAX_TOKENS. */
void block_write(struct bit_writer *out, const struct tokens *tokens, bool last, uint64_t *scratch);
/* An empty block, which reaches a whole byte so that another band's blocks can follow. */
void block_write_padding(struct bit_writer *out);
