/* compressor.h: one worker's means to filter and deflate bands, kept from one to the next. */
#pragma once

#include "base/memory.h"
#include "codec/png/deflate/band.h"

struct compressor;

/* If `small`, it spends time on a smaller file. */
struct compressor *compressor_new(bool small);
void compressor_free(struct compressor *compressor); /* accepts NULL */
/* Returns about the most bytes that one uses, on bands of `band_size`. */
size_t compressor_memory(size_t band_size, bool small);

/* Returns where to put the rows of a band of that shape. The band before is then lost. */
unsigned char *compressor_room_for(struct compressor *compressor, const struct band *shape);
/* Filters the band in that room, and overwrites it. It tries PNG's filters only if `may_choose`. */
struct band compressor_filter(struct compressor *compressor, const struct band *plain,
                              bool may_choose);
/* Appends the compressed band to `out`. `last` ends the stream. */
void compressor_deflate(struct compressor *compressor, const struct band *filtered, bool last,
                        struct bytes *out);
