#include "base/color.h"
#include "base/intern_table.h"
#include "codec/decode.h"
#include "codec/encode.h"
#include "codec/palette/color_table.h"
#include "codec/png/chunk.h"
#include "codec/png/png_rows.h"
#include "files/file_source.h"
#include "files/output_file.h"
#include "support.h"

#include <png.h>
#include <stdlib.h>
#include <string.h>
#include <zlib.h>

/* Stripes of noise, gradient and repeated rows, which take different filters. */
static uint32_t pattern(int64_t x, int64_t y)
{
    if (y / 7 % 3 == 0)
        return (uint32_t)hash_mix((uint64_t)x << 32, (uint64_t)y);
    return (uint32_t)(y / 7 % 3 == 1 ? (x * x / 64 + y * y) * 0x01010101 : x * 0x00030507);
}

static void fill_with_pattern(void *context, int worker, struct rect area, unsigned char *out,
                              size_t stride)
{
    (void)worker;
    const struct pixel_source *source = context;
    size_t pixel_size = source->pixel_format;
    for (int64_t y = area.top; y < area.bottom; y++, out += stride) {
        for (int64_t x = area.left; x < area.right; x++) {
            uint32_t value = pattern(x, y);
            if (source->pixel_format == PIXELS_INDEXED)
                value %= (uint32_t)source->palette_size;
            memcpy(out + (size_t)(x - area.left) * pixel_size, &value, pixel_size);
        }
    }
}

static void assert_round_trip(struct position size, enum pixel_format pixel_format,
                              size_t palette_size, bool small)
{
    struct pixel_source source = {.width = size.x,
                                  .height = size.y,
                                  .pixel_format = pixel_format,
                                  .palette_size = palette_size,
                                  .context = &source,
                                  .fill = fill_with_pattern};
    for (uint32_t i = 0; i < PALETTE_CAPACITY; i++)
        source.palette[i] = rgba(i, 255 - i, 7, i < 20 ? i : 255);
    struct error err;
    struct arena arena = {0};
    const char *path = scratch_file(&arena);
    struct output_file *file = output_file_open(path, &err);
    assert_true(image_encode(&source, &(struct encode_options){.small = small, .threads = 3},
                             output_file_sink(file), &err));
    assert_true(output_file_finish(file, true, &err));

    const uint32_t *colors = read_png(&arena, path, size);
    int64_t wrong = 0;
    for (int64_t i = 0; i < size.x * size.y; i++) {
        uint32_t value = pattern(i % size.x, i / size.x);
        wrong += colors[i] != (pixel_format == PIXELS_INDEXED ? source.palette[value % palette_size]
                               : pixel_format == PIXELS_RGB   ? value | COLOR_OPAQUE
                                                              : value);
    }
    assert_int_equal(wrong, 0);
    arena_free(&arena);
}

static void libpng_reads_back_every_layout_and_shape(void **state)
{
    (void)state;
    static const enum pixel_format pixel_formats[] = {PIXELS_INDEXED, PIXELS_RGB, PIXELS_RGBA};
    /* The last is wider than a piece, so its rows are cut. */
    static const struct position sizes[] = {{1, 1}, {1, 300}, {900, 700}, {524289, 2}};
    for (size_t i = 0; i < COUNT_OF(pixel_formats); i++)
        for (size_t k = 0; k < COUNT_OF(sizes); k++)
            for (int small = 0; small < 2; small++)
                assert_round_trip(sizes[k], pixel_formats[i], PALETTE_CAPACITY, small);
    /* These lie on both sides of each step in the bits of an index. */
    static const size_t palette_sizes[] = {1, 2, 3, 4, 5, 16, 17};
    for (size_t i = 0; i < COUNT_OF(palette_sizes); i++)
        for (size_t k = 0; k < COUNT_OF(sizes); k++)
            assert_round_trip(sizes[k], PIXELS_INDEXED, palette_sizes[i], false);
}

static struct color_table *table_from_two_tallies(const uint32_t *colors, size_t count, size_t cut)
{
    struct color_tally *tally = color_tally_new(true), *other = color_tally_new(true);
    color_tally_add(tally, colors + cut, count - cut);
    color_tally_add(other, colors, cut);
    color_tally_absorb(tally, other);
    struct color_table *table = color_table_new(tally);
    color_tally_free(tally);
    return table;
}

static void color_tables_are_exact_or_near_however_the_counting_is_shared(void **state)
{
    (void)state;
    enum { COUNT = 20000 };
    /* Spread evenly over a plane of 128 x 128, each of 255 colours would stand for 8 x 8. */
    static const struct {
        uint32_t distinct;
        int slack;
    } cases[] = {{1, 0}, {255, 0}, {256, 0}, {257, 3}, {128 * 128, 10}};
    static uint32_t colors[COUNT];
    static unsigned char indexes[COUNT];
    struct random random = {5};
    for (size_t k = 0; k < COUNT_OF(cases); k++) {
        for (size_t i = 0; i < COUNT; i++) {
            uint32_t number = (uint32_t)random_between(&random, 0, cases[k].distinct - 1);
            colors[i] = rgba(number % 128, 90, number / 128, 255);
        }
        struct color_table *table = table_from_two_tallies(colors, COUNT, 0);
        struct color_table *shared =
            table_from_two_tallies(colors, COUNT, (size_t)random_between(&random, 1, COUNT));
        assert_memory_equal(table->set.colors, shared->set.colors, sizeof table->set.colors);
        color_table_index(table, colors, COUNT, indexes);
        for (size_t i = 0; i < COUNT; i++)
            for (int channel = 0; channel < 4; channel++)
                assert_in_range(abs((int)channel_of(table->set.colors[indexes[i]], channel) -
                                    (int)channel_of(colors[i], channel)),
                                0, cases[k].slack);
        color_table_free(table);
        color_table_free(shared);
    }
}

static void append_for_libpng(png_structp png, png_bytep data, size_t size)
{
    bytes_append(png_get_io_ptr(png), data, size);
}

static struct bytes write_with_libpng(const uint32_t *colors, struct position size, bool has_alpha,
                                      int filters)
{
    struct bytes file = {0};
    png_structp png = png_create_write_struct(PNG_LIBPNG_VER_STRING, NULL, NULL, NULL);
    png_infop info = png_create_info_struct(png);
    png_set_write_fn(png, &file, append_for_libpng, NULL);
    png_set_filter(png, 0, filters);
    png_set_IHDR(png, info, (png_uint_32)size.x, (png_uint_32)size.y, 8,
                 has_alpha ? PNG_COLOR_TYPE_RGBA : PNG_COLOR_TYPE_RGB, PNG_INTERLACE_NONE,
                 PNG_COMPRESSION_TYPE_DEFAULT, PNG_FILTER_TYPE_DEFAULT);
    png_write_info(png, info);
    if (!has_alpha)
        png_set_filler(png, 0, PNG_FILLER_AFTER);
    for (int64_t y = 0; y < size.y; y++)
        png_write_row(png, (png_const_bytep)(colors + y * size.x));
    png_write_end(png, NULL);
    png_destroy_write_struct(&png, &info);
    return file;
}

static void atlases_decode_to_what_libpng_wrote_under_every_filter(void **state)
{
    (void)state;
    static const int filters[] = {PNG_FILTER_NONE, PNG_FILTER_SUB,   PNG_FILTER_UP,
                                  PNG_FILTER_AVG,  PNG_FILTER_PAETH, PNG_ALL_FILTERS};
    struct random random = {21};
    for (size_t round = 0; round < 600; round++) {
        struct position size = {random_between(&random, 1, 70), random_between(&random, 1, 52)};
        bool has_alpha = random_word(&random) % 2;
        uint32_t colors[70 * 52] = {0}, color = 0;
        /* Channels of few values give Paeth's filter many ties to break. */
        uint32_t channel_bits = random_word(&random) % 2 ? UINT32_MAX : 0x07830703;
        /* Long runs of one colour, as in the blank parts of an atlas, or noise. */
        for (int64_t i = 0, run = round % 5 ? 40 : 1; i < size.x * size.y; i++) {
            if (random_word(&random) % run == 0)
                color = random_word(&random) % 3 ? random_word(&random) & channel_bits : 0;
            colors[i] = has_alpha ? color : color | COLOR_OPAQUE;
        }
        struct bytes file =
            write_with_libpng(colors, size, has_alpha, filters[round % COUNT_OF(filters)]);
        struct error err;
        struct bitmap straight, premultiplied;
        struct encoded_image image = {.data = file.items, .size = file.count};
        assert_true(image_decode_straight(image, &straight, &err));
        assert_true(image_decode(image, &premultiplied, &err));
        for (int64_t i = 0; i < size.x * size.y; i++) {
            assert_int_equal(straight.pixels[i], colors[i]);
            assert_int_equal(premultiplied.pixels[i], premultiply(colors[i]));
        }
        free(straight.pixels);
        free(premultiplied.pixels);
        free(file.items);
    }
}

enum { BANDED_WIDTH = 9, BANDED_HEIGHT = 12, BANDED_ROW_SIZE = 4 * BANDED_WIDTH };

/* Each chunk ends with a flush, as ours do. But some need an earlier one, for a match or a filter,
 * or end within a row. */
static struct bytes write_in_bands(struct random *random, const unsigned char *pixels,
                                   uint32_t checksum_error)
{
    unsigned char rows[BANDED_HEIGHT * (1 + BANDED_ROW_SIZE)], *next = rows;
    for (size_t y = 0; y < BANDED_HEIGHT; y++) {
        bool is_up = y && random_word(random) % 6 == 0;
        *next++ = is_up ? PNG_FILTER_VALUE_UP : PNG_FILTER_VALUE_NONE;
        for (size_t i = y * BANDED_ROW_SIZE; i < (y + 1) * BANDED_ROW_SIZE; i++)
            *next++ = (unsigned char)(pixels[i] - (is_up ? pixels[i - BANDED_ROW_SIZE] : 0));
    }
    struct bytes file = {0};
    unsigned char header[13] = {[3] = BANDED_WIDTH, [7] = BANDED_HEIGHT, 8, PNG_COLOR_TYPE_RGBA};
    bytes_append(&file, PNG_SIGNATURE, PNG_SIGNATURE_SIZE);
    png_chunk_append(&file, "IHDR", header, sizeof header);
    z_stream stream = {.next_in = rows};
    assert_int_equal(deflateInit(&stream, Z_DEFAULT_COMPRESSION), Z_OK);
    while (stream.total_in < sizeof rows) {
        int64_t left = (int64_t)(sizeof rows - stream.total_in);
        int64_t size = random_between(random, 1, 4) * (1 + BANDED_ROW_SIZE);
        size = min64(size + (random_word(random) % 12 == 0), left);
        int flush = random_word(random) % 6 ? Z_FULL_FLUSH : Z_SYNC_FLUSH;
        unsigned char packed[2 * sizeof rows];
        stream.avail_in = (uInt)size;
        stream.next_out = packed;
        stream.avail_out = sizeof packed;
        deflate(&stream, size == left ? Z_FINISH : flush);
        size_t checksum_size = size == left ? sizeof(uint32_t) : 0;
        png_chunk_append(&file, "IDAT", packed, sizeof packed - stream.avail_out - checksum_size);
    }
    unsigned char checksum[sizeof(uint32_t)];
    png_save_uint_32(checksum, (uint32_t)stream.adler ^ checksum_error);
    deflateEnd(&stream);
    png_chunk_append(&file, "IDAT", checksum, sizeof checksum);
    png_chunk_append(&file, "IEND", "", 0);
    return file;
}

static void rows_are_right_wherever_a_file_stops_being_in_bands(void **state)
{
    (void)state;
    struct random random = {34};
    for (int round = 0; round < 1000; round++) {
        unsigned char pixels[BANDED_HEIGHT * BANDED_ROW_SIZE];
        for (size_t i = 0; i < sizeof pixels; i++)
            pixels[i] = (unsigned char)(random_word(&random) % 3);
        bool is_damaged = round % 4 == 0;
        struct bytes file = write_in_bands(&random, pixels, is_damaged);
        struct byte_source *source = byte_source_of_bytes(file);
        struct error err;
        struct position size;
        struct png_rows *rows = png_rows_new(source, PNG_ALL_CHECKSUMS, &size, &err);
        assert_non_null(rows);
        bool sound = true;
        for (size_t y = 0; sound && y < BANDED_HEIGHT; y++) {
            uint32_t colors[BANDED_WIDTH];
            sound = png_rows_next(rows, colors, &err);
            if (sound)
                assert_memory_equal(colors, pixels + y * BANDED_ROW_SIZE, sizeof colors);
        }
        assert_int_equal(sound, !is_damaged);
        png_rows_free(rows);
        byte_source_close(source);
    }
}

int run_png_tests(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(atlases_decode_to_what_libpng_wrote_under_every_filter),
        cmocka_unit_test(rows_are_right_wherever_a_file_stops_being_in_bands),
        cmocka_unit_test(libpng_reads_back_every_layout_and_shape),
        cmocka_unit_test(color_tables_are_exact_or_near_however_the_counting_is_shared),
    };
    return cmocka_run_group_tests_name("png", tests, NULL, NULL);
}
