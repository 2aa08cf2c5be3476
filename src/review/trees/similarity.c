#include "review/trees/similarity.h"

#include "base/hash.h"
#include "load/loader.h"

#include <stdlib.h>
#include <string.h>

enum {
    MAX_LINE_SIZE = 64,       /* Longer lines are cut into pieces of this size. */
    MIN_SHARED_FEATURES = 16, /* Any two small maps have some in common. */
    MIN_SIMILARITY = 500,
    /* Files that share none of their first so many samples are all but certainly unlike. */
    FIRST_SAMPLES = 16,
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

static void add_lines(struct sketch *sketch, const struct file_source *files, const char *path)
{
    struct error ignored;
    struct bytes text = {0};
    bool is_read = file_read_whole(files, path, &text, &ignored);
    size_t start = 0;
    for (size_t i = 0; is_read && i < text.count; i++) {
        bool ends_line = text.items[i] == '\n' || text.items[i] == '\r';
        if (!ends_line && i - start < MAX_LINE_SIZE)
            continue;
        if (i > start)
            add_hash(sketch, hash_bytes(0, text.items + start, i - start));
        start = i + 1;
    }
    free(text.items);
}

static uint64_t hash_text(uint64_t hash, const char *text)
{
    return text ? hash_bytes(hash, text, strlen(text)) : hash;
}

/* It stays the same when the tilesets are numbered anew. */
static uint64_t hash_gid(const struct tileset_list *tilesets, uint32_t gid)
{
    const struct tileset_entry *entry = gid ? tileset_list_find(tilesets, gid) : NULL;
    return entry ? hash_text(gid - entry->first_gid, entry->tileset->name) : gid;
}

/* Each cell that has a tile gives a feature, together with those to its right and below it. */
static void add_cells_in(struct sketch *sketch, const struct cells *cells,
                         const uint64_t *code_hashes, struct rect area)
{
    for (int64_t y = area.top; y < area.bottom; y++) {
        for (int64_t x = area.left; x < area.right; x++) {
            uint32_t code = cells_at(cells, x, y);
            if (!code)
                continue;
            uint32_t right = x + 1 < cells->bounds.right ? cells_at(cells, x + 1, y) : 0;
            uint32_t below = y + 1 < cells->bounds.bottom ? cells_at(cells, x, y + 1) : 0;
            uint64_t hash = hash_mix(1, code_hashes[code]);
            add_hash(sketch, hash_mix(hash_mix(hash, code_hashes[right]), code_hashes[below]));
        }
    }
}

static void add_cells(struct sketch *sketch, const struct map *map, const struct cells *cells)
{
    uint64_t *code_hashes = allocate(cells_code_count(cells), sizeof *code_hashes);
    for (size_t code = 0; code < cells_code_count(cells); code++)
        code_hashes[code] = hash_gid(&map->tilesets, cells_gid(cells, code));
    if (!cells->sparse)
        add_cells_in(sketch, cells, code_hashes, cells->bounds);
    for (size_t i = 0; cells->sparse && i < cells->blocks.count; i++) {
        struct position block = cells->blocks.items[i];
        struct rect area = rect_magnified(rect_at(block.x, block.y, 1, 1),
                                          (struct position){CELL_BLOCK_SIDE, CELL_BLOCK_SIDE});
        add_cells_in(sketch, cells, code_hashes, rect_intersection(area, cells->bounds));
    }
    free(code_hashes);
}

static void add_map(struct sketch *sketch, const struct map *map)
{
    for (const struct layer *layer = map->layers; layer; layer = layer->next) {
        if (layer->cells)
            add_cells(sketch, map, layer->cells);
        for (size_t i = 0; i < layer->object_count; i++) {
            const struct object *object = &layer->objects[i];
            double box[] = {object->x, object->y, object->width, object->height};
            uint64_t hash = hash_text(hash_gid(object->tilesets, object->gid), object->name);
            add_hash(sketch, hash_bytes(hash, box, sizeof box));
        }
    }
}

struct sketch sketch_of_file(const struct file_source *files, const char *path,
                             struct shared_cache *tilesets)
{
    struct sketch sketch = {0};
    struct error ignored;
    struct loader *loader = loader_new(files, &(struct load_options){0}, tilesets);
    const struct world *world = loader_read_input(loader, path, &ignored);
    if (!loader_input_is_map(loader))
        add_lines(&sketch, files, path);
    else if (world)
        add_map(&sketch, world->maps[0].map);
    loader_free(loader);
    return sketch;
}

int sketches_similarity(const struct sketch *a, const struct sketch *b)
{
    int sampled = 0, shared = 0;
    for (size_t i = 0, j = 0; sampled < SKETCH_SIZE && (i < a->count || j < b->count); sampled++) {
        if (sampled == FIRST_SAMPLES && !shared)
            return 0;
        uint64_t first = i < a->count ? a->hashes[i] : UINT64_MAX;
        uint64_t second = j < b->count ? b->hashes[j] : UINT64_MAX;
        shared += first == second;
        i += first <= second;
        j += second <= first;
    }
    if (shared < MIN_SHARED_FEATURES)
        return 0;
    int similarity = 1000 * shared / sampled;
    return similarity >= MIN_SIMILARITY ? similarity : 0;
}
