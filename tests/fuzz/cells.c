/* "ENCODING COMPRESSION", then a layer's data. It must give the same cells however it is cut. */
#include "harness.h"

#include "load/tree/cell_decoder.h"

#include <stdlib.h>

/* NULL if the data is refused. */
static const struct cells *decode(struct trial *trial, size_t piece_size)
{
    struct error err;
    struct document document = {.path = "fuzzed", .model = &trial->options.arena, .err = &err};
    struct node *layer = document.root = node_new(&document, NULL, "layer", 1);
    struct node *data = node_new(&document, layer, "data", 1);
    node_set(&document, layer, "width", "256");
    node_set(&document, layer, "height", "256");
    node_set(&document, data, "encoding", trial->words.items[1]);
    node_set(&document, data, "compression", trial->words.items[2]);

    struct cell_decoder *decoder = cell_decoder_new(&document);
    cell_decoder_begin(decoder, layer, data, layer, data);
    for (size_t done = 0; done < trial->content_size && !document.failed; done += piece_size) {
        size_t rest = trial->content_size - done;
        cell_decoder_add_text(decoder, (const char *)trial->content + done,
                              rest < piece_size ? rest : piece_size);
    }
    cell_decoder_end(decoder);
    struct cells *cells = layer->cells;
    cells_arrange_densely(cells, rect_at(0, 0, (int64_t)cells->codes.count, 1));
    arena_free(&document.arena);
    return document.failed ? NULL : cells;
}

static bool are_same(const struct cells *a, const struct cells *b)
{
    if (!a || !b)
        return a == b;
    bool same = a->codes.count == b->codes.count;
    for (int64_t x = 0; same && x < a->bounds.right; x++)
        same = cells_gid(a, cells_at(a, x, 0)) == cells_gid(b, cells_at(b, x, 0));
    return same;
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    struct trial trial;
    trial_split(&trial, data, size);
    if (trial.words.count == 3 && !are_same(decode(&trial, size), decode(&trial, 1 + size % 7)))
        abort();
    options_free(&trial.options);
    return 0;
}
