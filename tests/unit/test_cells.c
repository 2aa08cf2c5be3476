#include "load/tree/cell_decoder.h"
#include "support.h"

#include <string.h>

enum { SIDE = 80, CHUNK_COUNT = 5 };

static void assert_cells_equal(const struct cells *cells, struct rect field,
                               uint32_t expected[SIDE][SIDE])
{
    for (int64_t y = field.top; y < field.bottom; y++) {
        for (int64_t x = field.left; x < field.right; x++) {
            uint32_t code = 0;
            if (cells_may_occupy(cells, rect_at(x, y, 1, 1)))
                code = cells_at(cells, x, y);
            assert_int_equal(cells_gid(cells, code), expected[y - field.top][x - field.left]);
        }
    }
}

static void later_chunks_overwrite_earlier_ones_wherever_they_lie(void **state)
{
    (void)state;
    struct random random = {3};
    for (int round = 0; round < 40; round++) {
        struct arena arena = {0};
        struct cells *cells = cells_new(&arena);
        struct rect field = rect_at(round % 2 ? -40 : 2000000000, -33, SIDE, SIDE);
        uint32_t expected[SIDE][SIDE] = {{0}};
        struct chunk chunks[CHUNK_COUNT];
        for (int i = 0; i < CHUNK_COUNT; i++) {
            struct rect area = random_rect(&random, field);
            chunks[i] = (struct chunk){area, cells->codes.count};
            for (int64_t y = area.top; y < area.bottom; y++) {
                uint32_t *row = &expected[y - field.top][area.left - field.left];
                for (int64_t x = 0; x < rect_width(area); x++)
                    row[x] = i == 3 ? 0 : random_word(&random) % 600;
                cells_append(cells, row, (size_t)rect_width(area));
            }
        }
        cells_arrange_chunks(cells, chunks, CHUNK_COUNT);
        assert_cells_equal(cells, field, expected);
        arena_free(&arena);
    }
}

static void assert_decodes(const char *encoding, const char *compression, const char *text,
                           size_t piece)
{
    static const uint32_t expected[] = {1, 0, 2147483651U, 300};
    struct error err;
    struct arena model = {0};
    struct document document = {.path = "test", .model = &model, .err = &err};
    struct node *layer = node_new(&document, NULL, "layer", 1),
                *data = node_new(&document, layer, "data", 2);
    node_set(&document, data, "encoding", encoding);
    node_set(&document, data, "compression", compression);
    struct cell_decoder *decoder = cell_decoder_new(&document);
    cell_decoder_begin(decoder, layer, data, NULL, data);
    for (size_t done = 0; done < strlen(text); done += piece)
        cell_decoder_add_text(decoder, text + done, strnlen(text + done, piece));
    cell_decoder_end(decoder);
    assert_false(document.failed);
    assert_int_equal(data->cell_count, COUNT_OF(expected));

    uint32_t codes[COUNT_OF(expected)];
    cells_arrange_densely(layer->cells, rect_at(0, 0, COUNT_OF(expected), 1));
    cells_read_row(layer->cells, 0, 0, COUNT_OF(expected), codes);
    for (size_t i = 0; i < COUNT_OF(expected); i++)
        assert_int_equal(cells_gid(layer->cells, codes[i]), expected[i]);
    arena_free(&document.arena);
    arena_free(&model);
}

static void cell_text_may_be_split_anywhere(void **state)
{
    (void)state;
    for (size_t piece = 1; piece < 50; piece++) {
        assert_decodes("csv", "", "\n1,0 ,\r\n21474\n83651,300,\n", piece);
        assert_decodes("base64", "", " AQAAAAAAAAADAACALAEAAA==\n", piece);
        assert_decodes("base64", "zlib", "eJxjZIAAZgaGBh1GBgYAA2sAsg==", piece);
        assert_decodes("base64", "gzip", "H4sIAAAAAAACA2NkgABmBoYGHUYGBgAEF5yWEAAAAA==", piece);
        assert_decodes("base64", "zstd", "KLUv/QRYgQAAAQAAAAAAAAADAACALAEAANMEDPI=", piece);
    }
}

int run_cell_tests(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(later_chunks_overwrite_earlier_ones_wherever_they_lie),
        cmocka_unit_test(cell_text_may_be_split_anywhere),
    };
    return cmocka_run_group_tests_name("cells", tests, NULL, NULL);
}
