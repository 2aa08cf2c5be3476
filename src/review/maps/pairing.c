#include "review/maps/pairing.h"

#include "base/dictionary.h"

#include <stdlib.h>
#include <string.h>

struct earlier_thing {
    const struct candidate *candidate;
    struct earlier_thing *next; /* It is the next one with the same key. */
    bool is_paired;
};

static void pair_by_key(int key, struct earlier_thing *earlier, size_t earlier_count,
                        struct pair *pairs, size_t pair_count)
{
    struct arena scratch = {0};
    struct dictionary *queues = dictionary_new(&scratch);
    for (size_t i = earlier_count; i--;) {
        const char *text = earlier[i].candidate->keys[key];
        if (text && !earlier[i].is_paired) {
            void **first = dictionary_slot(queues, text, strlen(text));
            earlier[i].next = *first;
            *first = &earlier[i];
        }
    }
    for (size_t i = 0; i < pair_count; i++) {
        const char *text = pairs[i].of[AFTER]->keys[key];
        struct earlier_thing *match = text ? dictionary_find(queues, text, strlen(text)) : NULL;
        if (match && !pairs[i].of[BEFORE]) {
            *dictionary_slot(queues, text, strlen(text)) = match->next;
            match->is_paired = true;
            pairs[i].of[BEFORE] = match->candidate;
        }
    }
    arena_free(&scratch);
}

pair_list pair_up(struct arena *arena, const candidate_list lists[VERSION_COUNT])
{
    size_t earlier_count = lists[BEFORE].count, pair_count = lists[AFTER].count;
    struct earlier_thing *earlier = allocate(earlier_count, sizeof *earlier);
    struct pair *pairs = allocate(pair_count, sizeof *pairs);
    for (size_t i = 0; i < earlier_count; i++)
        earlier[i].candidate = &lists[BEFORE].items[i];
    for (size_t i = 0; i < pair_count; i++)
        pairs[i].of[AFTER] = &lists[AFTER].items[i];
    for (int key = 0; key < MAX_KEYS; key++)
        pair_by_key(key, earlier, earlier_count, pairs, pair_count);

    pair_list result = {0};
    for (size_t i = 0; i < earlier_count; i++)
        if (!earlier[i].is_paired)
            ARENA_APPEND(arena, result, (struct pair){{earlier[i].candidate, NULL}});
    for (size_t i = 0; i < pair_count; i++)
        ARENA_APPEND(arena, result, pairs[i]);
    free(earlier);
    free(pairs);
    return result;
}
