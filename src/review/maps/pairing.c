#include "review/maps/pairing.h"

#include "base/dictionary.h"

#include <stdlib.h>

/* Pairs the things that have no partner yet. `earlier` has a pair for each thing of the earlier
 * version, and `later` for each of the later one. */
static void pair_by_key(int key, pair_list earlier, pair_list later)
{
    struct arena scratch = {0};
    /* Each key leads to the first unpaired earlier thing that has it, and `next` to the others. */
    struct dictionary *queues = dictionary_new(&scratch);
    void **next = arena_allocate(&scratch, earlier.count, sizeof *next);
    for (size_t i = earlier.count; i--;) {
        const char *text = earlier.items[i].of[BEFORE]->keys[key];
        if (text && !earlier.items[i].of[AFTER]) {
            void **first = dictionary_text_slot(queues, text);
            next[i] = *first;
            *first = &earlier.items[i];
        }
    }
    for (size_t i = 0; i < later.count; i++) {
        struct pair *pair = &later.items[i];
        const char *text = pair->of[BEFORE] ? NULL : pair->of[AFTER]->keys[key];
        struct pair *match = text ? dictionary_get(queues, text) : NULL;
        if (match) {
            dictionary_put(queues, text, next[match - earlier.items]);
            match->of[AFTER] = pair->of[AFTER];
            *pair = *match;
        }
    }
    arena_free(&scratch);
}

pair_list pair_up(struct arena *arena, const candidate_list lists[VERSION_COUNT])
{
    pair_list earlier = {0}, later = {0}, result = {0};
    for (size_t i = 0; i < lists[BEFORE].count; i++)
        LIST_APPEND(earlier, (struct pair){{&lists[BEFORE].items[i], NULL}});
    for (size_t i = 0; i < lists[AFTER].count; i++)
        LIST_APPEND(later, (struct pair){{NULL, &lists[AFTER].items[i]}});
    for (int key = 0; earlier.count && key < MAX_KEYS; key++)
        pair_by_key(key, earlier, later);
    for (size_t i = 0; i < earlier.count; i++)
        if (!earlier.items[i].of[AFTER])
            ARENA_APPEND(arena, result, earlier.items[i]);
    for (size_t i = 0; i < later.count; i++)
        ARENA_APPEND(arena, result, later.items[i]);
    free(earlier.items);
    free(later.items);
    return result;
}
