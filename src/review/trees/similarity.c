#include "review/trees/similarity.h"

#include "base/hash.h"

#include <stdlib.h>
#include <string.h>

enum {
    /* A layer may be one long line, so lines are cut into pieces of this size. */
    MAX_LINE_SIZE = 64,
    /* Any two small maps have some lines in common. */
    MIN_SHARED_LINES = 16,
    MIN_SIMILARITY = 500,
};

static void add_hash(struct sketch *sketch, uint64_t hash)
{
    size_t place = sketch->count;
    while (place && sketch->hashes[place - 1] > hash)
        place--;
    if (place == SKETCH_SIZE || (place && sketch->hashes[place - 1] == hash))
        return;
    if (sketch->count < SKETCH_SIZE)
        sketch->count++;
    memmove(sketch->hashes + place + 1, sketch->hashes + place,
            (sketch->count - 1 - place) * sizeof hash);
    sketch->hashes[place] = hash;
}

struct sketch sketch_of_file(const struct file_source *files, const char *path)
{
    struct sketch sketch = {0};
    struct error ignored;
    struct bytes text = {0};
    bool is_read = file_read_whole(files, path, &text, &ignored);
    size_t start = 0;
    for (size_t i = 0; is_read && i < text.count; i++) {
        bool ends_line = text.items[i] == '\n' || text.items[i] == '\r';
        if (!ends_line && i - start < MAX_LINE_SIZE)
            continue;
        if (i > start)
            add_hash(&sketch, hash_bytes(0, text.items + start, i - start));
        start = i + 1;
    }
    free(text.items);
    return sketch;
}

int sketches_similarity(const struct sketch *a, const struct sketch *b)
{
    int sampled = 0, shared = 0;
    for (size_t i = 0, j = 0; sampled < SKETCH_SIZE && (i < a->count || j < b->count); sampled++) {
        uint64_t first = i < a->count ? a->hashes[i] : UINT64_MAX;
        uint64_t second = j < b->count ? b->hashes[j] : UINT64_MAX;
        shared += first == second;
        i += first <= second;
        j += second <= first;
    }
    if (shared < MIN_SHARED_LINES)
        return 0;
    int similarity = 1000 * shared / sampled;
    return similarity >= MIN_SIMILARITY ? similarity : 0;
}
