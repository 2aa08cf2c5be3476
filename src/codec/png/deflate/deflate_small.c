/* The cheapest tokens depend on the codes, and the codes on the tokens. So each portion of a band
 * is searched with the costs that the portions before it suggest. */
#include "codec/png/deflate/deflate_small.h"

#include "base/memory.h"
#include "codec/png/deflate/block.h"
#include "codec/png/deflate/cheapest_path.h"

/* Counts are halved when they hold more tokens than this, so that costs follow the picture. */
enum { REMEMBERED_TOKENS = 16000 };

struct history {
    struct symbol_counts counts;
    size_t token_count;
};

struct small_deflater {
    struct match_chains chains;
    struct path_room room;
    struct tokens tokens;
    uint64_t scratch[MAX_TOKENS];
};

struct small_deflater *small_deflater_new(void)
{
    return allocate_unset(1, sizeof(struct small_deflater));
}

static void forget_half(struct history *history)
{
    for (size_t i = 0; i < LITLEN_SYMBOLS; i++)
        history->counts.litlen[i] /= 2;
    for (size_t i = 0; i < DISTANCE_SYMBOLS; i++)
        history->counts.distance[i] /= 2;
    history->token_count /= 2;
}

static void remember(struct history *history, const struct band *band, struct path path)
{
    if (history->token_count > REMEMBERED_TOKENS)
        forget_half(history);
    const unsigned char *here = band_start(band) + path.start;
    for (size_t i = 0; i < path.token_count; i++) {
        struct token token = path.tokens[i];
        if (token.distance) {
            history->counts.litlen[code_length(token.length).symbol]++;
            history->counts.distance[code_distance(token.distance).symbol]++;
        } else {
            history->counts.litlen[*here]++;
        }
        here += token.length;
    }
    history->token_count += path.token_count;
}

static struct path search_portion(struct small_deflater *deflater, const struct history *history,
                                  size_t start)
{
    struct token_costs costs;
    estimate_costs(&history->counts, &costs);
    return cheapest_path(&deflater->room, &deflater->chains, &costs, start);
}

/* A portion that has more tokens than the history is searched again, with what it has taught. */
static struct path choose_path(struct small_deflater *deflater, const struct history *history,
                               const struct band *band, size_t start)
{
    struct path path = search_portion(deflater, history, start);
    if (path.token_count <= history->token_count)
        return path;
    struct history wider = *history;
    remember(&wider, band, path);
    return search_portion(deflater, &wider, start);
}

static void write_path(struct small_deflater *deflater, struct bit_writer *writer,
                       const struct band *band, struct path path)
{
    struct tokens *tokens = &deflater->tokens;
    const unsigned char *here = band_start(band) + path.start;
    for (size_t i = 0; i < path.token_count; i++) {
        if (tokens_count(tokens) == MAX_TOKENS) {
            block_write(writer, tokens, false, deflater->scratch);
            tokens_clear(tokens);
        }
        struct token token = path.tokens[i];
        if (token.distance)
            tokens_add_match(tokens, token.length, token.distance);
        else
            tokens_add_byte(tokens, *here);
        here += token.length;
    }
}

void small_deflate_band(struct small_deflater *deflater, const struct band *band, bool last,
                        struct bytes *out)
{
    band_clear_padding(band);
    match_chains_start(&deflater->chains, band);
    tokens_clear(&deflater->tokens);
    deflater->tokens.word_size = 4;

    struct bit_writer writer = bit_writer_for(out);
    struct history history = {0};
    for (size_t start = 0; start < band_size(band);) {
        struct path path = choose_path(deflater, &history, band, start);
        remember(&history, band, path);
        write_path(deflater, &writer, band, path);
        start = path.end;
    }
    block_write(&writer, &deflater->tokens, last, deflater->scratch);
    block_end_band(&writer, last);
}
