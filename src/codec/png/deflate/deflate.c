#include "codec/png/deflate/deflate.h"

#include "base/memory.h"
#include "codec/png/deflate/block.h"
#include "codec/png/deflate/matcher.h"
#include "codec/png/deflate/symbols.h"

struct deflater {
    struct matcher matcher;
    size_t position; /* The band has tokens up to here. */
    struct tokens tokens;
    uint64_t scratch[MAX_TOKENS];
};

struct deflater *deflater_new(void)
{
    return allocate_unset(1, sizeof(struct deflater));
}

static void start_band(struct deflater *deflater, const struct band *band)
{
    band_clear_padding(band);
    matcher_start(&deflater->matcher, band);
    deflater->position = 0;
    deflater->tokens.word_size = band->pixel_size == 3 ? 3 : 4;
}

/* Makes the tokens of the next block, and returns whether more blocks follow. */
static bool tokenize_block(struct deflater *deflater, const struct band *band)
{
    struct tokens *tokens = &deflater->tokens;
    size_t size = band_size(band), start = deflater->position;
    tokens_clear(tokens);
    while (start < size && tokens_count(tokens) + 1 + MAX_STRETCH_TOKENS <= MAX_TOKENS) {
        size_t row_end = band_row_end(band, start);
        if (!band_column(band, start))
            tokens_add_byte(tokens, band_start(band)[start++]);
        size_t end = start + MAX_STRETCH_WORDS * tokens->word_size;
        if (end > row_end)
            end = row_end;
        matcher_add_tokens(&deflater->matcher, start, end, tokens);
        start = end;
    }
    deflater->position = start;
    return start < size;
}

void deflate_band(struct deflater *deflater, const struct band *band, bool last, struct bytes *out)
{
    struct bit_writer writer = bit_writer_for(out);
    start_band(deflater, band);
    for (bool more = true; more;) {
        more = tokenize_block(deflater, band);
        block_write(&writer, &deflater->tokens, last && !more, deflater->scratch);
    }
    block_end_band(&writer, last);
}

struct deflate_estimate deflate_estimate(struct deflater *deflater, const struct band *band)
{
    struct deflate_estimate estimate = {0};
    start_band(deflater, band);
    for (bool more = true; more;) {
        more = tokenize_block(deflater, band);
        struct symbol_counts counts;
        count_symbols(&deflater->tokens, &counts);
        estimate.bits += estimate_bits(&counts);
        estimate.literal_words += deflater->tokens.word_count;
        estimate.matches += deflater->tokens.match_count;
    }
    return estimate;
}
