/* Options, then a bare grid: read, and drawn. */
#include "harness.h"

#include "load/tree/parse.h"

#include <stdlib.h>

static void require_full_layers(const struct map *map)
{
    for (const struct layer *layer = map->layers; layer; layer = layer->next)
        if ((int64_t)layer->cells->codes.count != map->grid.columns * map->grid.rows)
            abort();
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    struct trial trial;
    if (trial_parse(&trial, data, size)) {
        struct session *session = trial_load_content(&trial, "fuzzed.csv");
        if (session->world && !file_looks_like_document(scratch_files, "fuzzed.csv"))
            require_full_layers(session->world->maps[0].map);
        trial_draw(&trial, session);
        session_free(session);
    }
    options_free(&trial.options);
    return 0;
}
