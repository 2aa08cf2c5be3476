#include "codec/png/deflate/block.h"
#include "codec/png/deflate/deflate.h"
#include "codec/png/deflate/deflate_small.h"
#include "codec/png/deflate/huffman.h"
#include "codec/png/filters.h"
#include "support.h"

#include <libdeflate.h>
#include <stdlib.h>
#include <zlib.h>

static void assert_both_inflate_to(const struct bytes *stream, const struct bytes *expected)
{
    unsigned char *inflated = allocate(expected->count + 1, 1);
    z_stream zlib = {.next_in = stream->items,
                     .avail_in = (uInt)stream->count,
                     .next_out = inflated,
                     .avail_out = (uInt)expected->count + 1};
    assert_int_equal(inflateInit2(&zlib, -MAX_WBITS), Z_OK);
    assert_int_equal(inflate(&zlib, Z_FINISH), Z_STREAM_END);
    assert_int_equal(zlib.avail_in, 0);
    assert_int_equal(zlib.total_out, expected->count);
    assert_memory_equal(inflated, expected->items, expected->count);
    inflateEnd(&zlib);

    memset(inflated, 0, expected->count);
    struct libdeflate_decompressor *other = libdeflate_alloc_decompressor();
    assert_int_equal(libdeflate_deflate_decompress(other, stream->items, stream->count, inflated,
                                                   expected->count, NULL),
                     LIBDEFLATE_SUCCESS);
    assert_memory_equal(inflated, expected->items, expected->count);
    libdeflate_free_decompressor(other);
    free(inflated);
}

/* As often small as large. */
static size_t random_size(struct random *random, int max_bits)
{
    return (size_t)random_between(random, 1, (int64_t)1 << random_between(random, 0, max_bits));
}

/* Noise, flat runs, and copies from near, far, the row above and either side of the window's end.
 */
static void scribble(struct random *random, const struct band *band)
{
    size_t stride = band_stride(band), size = band->height * stride;
    size_t values = random_size(random, 9);
    int run_bits = (int)random_between(random, 2, 15);
    for (size_t i = 0; i < size;) {
        size_t distances[] = {0, band->pixel_size, stride,
                              band->pixel_size * random_size(random, 13),
                              (size_t)random_between(random, WINDOW_SIZE - 4, WINDOW_SIZE + 4)};
        size_t distance = distances[random_word(random) % COUNT_OF(distances)];
        for (size_t end = i + random_size(random, run_bits); i < end && i < size; i++)
            band->rows[i] = distance && distance <= i
                                ? band->rows[i - distance]
                                : (unsigned char)(random_word(random) % values);
    }
}

/* Its buffers are no larger than the contracts ask, so that a sanitizer sees any overrun. */
static struct band random_band(struct random *random)
{
    static const size_t pixel_sizes[] = {1, 3, 4};
    struct band band = {.width = random_size(random, 17),
                        .pixel_size = pixel_sizes[random_word(random) % 3]};
    band.height = 1 + random_size(random, 17) / band.width;
    band.rows = allocate(band_size(&band) + BAND_PADDING, 1);
    scribble(random, &band);
    band.filter = random_word(random) % 2 ? FILTER_NONE : FILTER_PAETH;
    band.continues_row = band.height == 1 && random_word(random) % 2;
    return band;
}

static void bands_of_any_shape_join_into_a_stream_that_others_inflate(void **state)
{
    (void)state;
    struct random random = {11};
    struct deflater *deflater = deflater_new();
    for (int round = 0; round < 300; round++) {
        struct bytes stream = {0}, expected = {0};
        for (int left = 1 + round % 3; left; left--) {
            struct band band = random_band(&random);
            bytes_append(&expected, band_start(&band), band_size(&band));
            deflate_band(deflater, &band, left == 1, &stream);
            free(band.rows);
        }
        assert_both_inflate_to(&stream, &expected);
        free(stream.items);
        free(expected.items);
    }
    free(deflater);
}

static void deflated_bytes_depend_on_neither_the_past_nor_the_processor(void **state)
{
    (void)state;
    struct random random = {12};
    struct deflater *used = deflater_new();
    for (int round = 0; round < 200; round++) {
        struct band band = random_band(&random);
        struct bytes vector = {0}, portable = {0};
        deflate_band(used, &band, false, &vector);

        struct deflater *fresh = deflater_new();
        memset(band_start(&band) + band_size(&band), round, BAND_PADDING);
        setenv("TMRENDER_SIMD", "off", 1);
        deflate_band(fresh, &band, false, &portable);
        unsetenv("TMRENDER_SIMD");
        assert_int_equal(portable.count, vector.count);
        assert_memory_equal(portable.items, vector.items, vector.count);
        free(fresh);
        free(vector.items);
        free(portable.items);
        free(band.rows);
    }
    free(used);
}

static void small_bands_inflate_and_do_not_depend_on_the_past(void **state)
{
    (void)state;
    struct random random = {16};
    struct small_deflater *used = small_deflater_new();
    for (int round = 0; round < 150; round++) {
        struct bytes stream = {0}, again = {0}, expected = {0};
        for (int left = 1 + round % 3; left; left--) {
            struct band band = random_band(&random);
            bytes_append(&expected, band_start(&band), band_size(&band));
            small_deflate_band(used, &band, left == 1, &stream);
            struct small_deflater *fresh = small_deflater_new();
            memset(band_start(&band) + band_size(&band), round, BAND_PADDING);
            small_deflate_band(fresh, &band, left == 1, &again);
            free(fresh);
            free(band.rows);
        }
        assert_both_inflate_to(&stream, &expected);
        assert_int_equal(again.count, stream.count);
        assert_memory_equal(again.items, stream.items, stream.count);
        free(stream.items);
        free(again.items);
        free(expected.items);
    }
    free(used);
}

/* Rows of a few tiles in three colours, where every short run of pixels is everywhere. */
static void small_beats_zlibs_best_level_on_rows_of_tiles(void **state)
{
    (void)state;
    enum { TILE = 24, KINDS = 20, COLUMNS = 200, PIXEL_SIZE = 4 };
    struct random random = {17};
    struct band band = {.width = (size_t)COLUMNS * TILE, .height = 8, .pixel_size = PIXEL_SIZE};
    band.rows = allocate(band_size(&band) + BAND_PADDING, 1);
    for (size_t y = 0; y < band.height; y++) {
        uint32_t tiles[KINDS][TILE];
        for (size_t i = 0; i < (size_t)KINDS * TILE; i++)
            tiles[i / TILE][i % TILE] = 0xff000000 | random_word(&random) % 3 * 0x25a35b;
        for (size_t column = 0; column < COLUMNS; column++)
            memcpy(band.rows + y * band_stride(&band) + 1 + column * sizeof *tiles,
                   tiles[random_word(&random) % KINDS], sizeof *tiles);
    }
    struct small_deflater *deflater = small_deflater_new();
    uLongf zlib_size = compressBound(band_size(&band));
    unsigned char *out = allocate(zlib_size, 1);
    assert_int_equal(compress2(out, &zlib_size, band.rows, band_size(&band), Z_BEST_COMPRESSION),
                     Z_OK);
    struct bytes stream = {0};
    small_deflate_band(deflater, &band, true, &stream);
    assert_in_range(stream.count, 1, zlib_size * 98 / 100);
    free(stream.items);
    free(out);
    free(deflater);
    free(band.rows);
}

/* Tiles of 16 pixels whose first is spoilt, as by a filter. */
static void a_spoilt_pixel_costs_a_filtered_row_one_literal(void **state)
{
    (void)state;
    enum { TILE_SIZE = 64, TILES = 100 };
    struct random random = {18};
    struct band band = {
        .width = TILES * TILE_SIZE / 4, .height = 1, .pixel_size = 4, .filter = FILTER_SUB};
    band.rows = allocate(band_size(&band) + BAND_PADDING, 1);
    unsigned char *pixels = band.rows + 1;
    for (size_t i = 0; i < (size_t)TILES * TILE_SIZE; i++) {
        bool is_new = i < TILE_SIZE || i % TILE_SIZE < band.pixel_size;
        pixels[i] = is_new ? (unsigned char)random_word(&random) : pixels[i - TILE_SIZE];
    }
    struct deflater *deflater = deflater_new();
    assert_in_range(deflate_estimate(deflater, &band).literal_words, TILES, TILES + TILE_SIZE / 2);
    free(deflater);
    free(band.rows);
}

static void add_literal(struct tokens *tokens, struct bytes *expected, uint8_t byte)
{
    tokens_add_byte(tokens, byte);
    LIST_APPEND(*expected, byte);
}

static void add_copy(struct tokens *tokens, struct bytes *expected, size_t length, size_t distance)
{
    for (size_t left = length; left; left -= first_token_length(left))
        tokens_add_match(tokens, first_token_length(left), distance);
    for (size_t i = 0; i < length; i++) {
        unsigned char byte = expected->items[expected->count - distance];
        LIST_APPEND(*expected, byte);
    }
}

struct block_test {
    struct random random;
    struct tokens tokens;
    uint64_t scratch[MAX_TOKENS];
    struct bytes stream;
    struct bit_writer writer;
    struct bytes expected;
};

static void end_block(struct block_test *test, bool last)
{
    block_write(&test->writer, &test->tokens, last, test->scratch);
    tokens_clear(&test->tokens);
}

/* Fills the window with noise, so that any distance can follow. */
static struct block_test *start_block_test(void)
{
    struct block_test *test = allocate(1, sizeof *test);
    test->random.state = 13;
    test->tokens.word_size = 4;
    test->writer = bit_writer_for(&test->stream);
    while (test->expected.count < WINDOW_SIZE) {
        for (int i = 0; i < 1024; i++)
            add_literal(&test->tokens, &test->expected, (uint8_t)random_word(&test->random));
        end_block(test, false);
    }
    return test;
}

static void finish_block_test(struct block_test *test)
{
    end_block(test, true);
    block_end_band(&test->writer, true);
    assert_both_inflate_to(&test->stream, &test->expected);
    free(test->stream.items);
    free(test->expected.items);
    free(test);
}

static void every_length_and_distance_is_read_back(void **state)
{
    (void)state;
    struct block_test *test = start_block_test();
    for (size_t distance = 1; distance <= WINDOW_SIZE; distance++) {
        add_copy(&test->tokens, &test->expected, MIN_MATCH_LENGTH + distance % 521, distance);
        add_literal(&test->tokens, &test->expected, (uint8_t)random_word(&test->random));
        if (distance % 5000 == 0)
            end_block(test, false);
    }
    finish_block_test(test);
}

/* Counts that grow as Fibonacci's numbers do give the deepest trees. */
static void codes_too_deep_for_deflate_are_shortened(void **state)
{
    (void)state;
    struct block_test *test = start_block_test();
    struct tokens *tokens = &test->tokens;
    static const uint8_t rarest[4] = {0, 1, 2, 3};
    memcpy(&tokens->words[tokens->word_count++], rarest, sizeof rarest);
    bytes_append(&test->expected, rarest, sizeof rarest);
    for (size_t symbol = 0, count = 5, next = 8; symbol < 16; symbol++) {
        for (size_t i = 0; i < count; i++)
            add_literal(tokens, &test->expected, (uint8_t)(4 + symbol));
        next += count;
        count = next - count;
    }
    end_block(test, false);
    for (size_t rank = 0, count = 1, next = 2; rank < 19; rank++) {
        size_t distance = (size_t)(rank % 2 ? 3 : 4) << (13 - rank / 2);
        for (size_t i = 0; i < count; i++)
            add_copy(tokens, &test->expected, 257 - 13 * rank, distance);
        next += count;
        count = next - count;
    }
    finish_block_test(test);
}

static void huffman_codes_are_complete_limited_and_shortest_for_the_commonest(void **state)
{
    (void)state;
    struct random random = {14};
    for (int round = 0; round < 1000; round++) {
        unsigned limit = (unsigned)random_between(&random, 7, MAX_HUFFMAN_LENGTH);
        size_t count = (size_t)random_between(&random, 2, min64(1 << limit, MAX_HUFFMAN_SYMBOLS));
        size_t sparseness = random_size(&random, 8);
        uint32_t counts[MAX_HUFFMAN_SYMBOLS] = {0};
        for (size_t i = 0; i < count; i++)
            if (random_word(&random) % sparseness == 0)
                counts[i] = (uint32_t)random_size(&random, round % 23);
        uint8_t lengths[MAX_HUFFMAN_SYMBOLS];
        huffman_choose_lengths(counts, count, limit, lengths);
        size_t codes = 0, misplaced = 0;
        for (size_t i = 0; i < count; i++) {
            assert_in_range(lengths[i], counts[i] > 0, limit);
            codes += lengths[i] ? 1U << (limit - lengths[i]) : 0;
            for (size_t k = 0; k < count; k++)
                misplaced += counts[k] && counts[i] > counts[k] && lengths[i] > lengths[k];
        }
        assert_int_equal(codes, 1U << limit);
        assert_int_equal(misplaced, 0);
    }
}

static int paeth_by_definition(int left, int above, int corner)
{
    int guess = left + above - corner, nearest = left;
    if (abs(guess - above) < abs(guess - nearest))
        nearest = above;
    return abs(guess - corner) < abs(guess - nearest) ? corner : nearest;
}

static void paeth_equals_its_definition_for_all_neighbours(void **state)
{
    (void)state;
    enum { STRIDE = 1 + 2 * 256 };
    unsigned char rows[2][STRIDE] = {0}, out[2][STRIDE];
    struct band plain = {.rows = (void *)rows, .width = STRIDE - 1, .height = 2, .pixel_size = 1};
    size_t wrong = 0;
    for (int pair = 0; pair < 256 * 256; pair++) {
        int above = pair / 256, corner = pair % 256;
        for (int left = 0; left < 256; left++) {
            rows[0][1 + 2 * left] = (unsigned char)corner;
            rows[0][2 + 2 * left] = (unsigned char)above;
            rows[1][1 + 2 * left] = (unsigned char)left;
        }
        filter_band(&plain, FILTER_PAETH, (void *)out);
        for (int left = 0; left < 256; left++)
            wrong += out[1][2 + 2 * left] != (uint8_t)-paeth_by_definition(left, above, corner);
    }
    assert_int_equal(wrong, 0);
}

static void painted_art_is_filtered_and_pixel_art_is_not(void **state)
{
    (void)state;
    enum { WIDTH = 4096, HEIGHT = 8, BLANK_WIDTH = 3072, SAMPLE = 4096 };
    struct random random = {15};
    struct band band = {.width = WIDTH, .height = HEIGHT, .pixel_size = 3};
    size_t stride = band_stride(&band);
    unsigned char *scratch = allocate(filter_choice_room(SAMPLE), 1);
    struct deflater *deflater = deflater_new();
    band.rows = allocate(HEIGHT, stride);
    for (int painted = 0; painted < 2; painted++) {
        for (size_t i = 0; i < HEIGHT * (size_t)(WIDTH - BLANK_WIDTH); i++) {
            unsigned char *pixel =
                band.rows + i % HEIGHT * stride + 1 + (BLANK_WIDTH + i / HEIGHT) * 3;
            uint32_t color = random_word(&random) % 6 * 0x25a35b;
            for (int k = 0; k < 3; k++)
                pixel[k] = (unsigned char)(painted ? pixel[k - 3] + random_word(&random) % 4
                                                   : color >> 8 * k);
        }
        assert_int_equal(choose_filter(deflater, &band, SAMPLE, scratch),
                         painted ? FILTER_SUB : FILTER_NONE);
    }
    free(band.rows);
    free(deflater);
    free(scratch);
}

int run_deflate_tests(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(bands_of_any_shape_join_into_a_stream_that_others_inflate),
        cmocka_unit_test(deflated_bytes_depend_on_neither_the_past_nor_the_processor),
        cmocka_unit_test(a_spoilt_pixel_costs_a_filtered_row_one_literal),
        cmocka_unit_test(small_bands_inflate_and_do_not_depend_on_the_past),
        cmocka_unit_test(small_beats_zlibs_best_level_on_rows_of_tiles),
        cmocka_unit_test(every_length_and_distance_is_read_back),
        cmocka_unit_test(codes_too_deep_for_deflate_are_shortened),
        cmocka_unit_test(huffman_codes_are_complete_limited_and_shortest_for_the_commonest),
        cmocka_unit_test(paeth_equals_its_definition_for_all_neighbours),
        cmocka_unit_test(painted_art_is_filtered_and_pixel_art_is_not),
    };
    return cmocka_run_group_tests_name("deflate", tests, NULL, NULL);
}
