#include "review/maps/pairing.h"

#include "base/dictionary.h"

#include <stdbool.h>
#include <stdlib.h>
#include <string.h>

/* A thing of the earlier version. */
struct offer {
    const struct candidate *candidate;
    struct offer *next; /* It has the same key. */
    bool taken;
};

static void pair_by_key(int key, struct offer *offers, size_t offer_count, struct pair *pairs,
                        size_t pair_count)
{
    struct arena scratch = {0};
    struct dictionary *queues = dictionary_new(&scratch);
    for (size_t i = offer_count; i--;) {
        const char *text = offers[i].candidate->keys[key];
        if (text && !offers[i].taken) {
            void **first = dictionary_slot(queues, text, strlen(text));
            offers[i].next = *first;
            *first = &offers[i];
        }
    }
    for (size_t i = 0; i < pair_count; i++) {
        const char *text = pairs[i].of[AFTER]->keys[key];
        struct offer *offer = text ? dictionary_find(queues, text, strlen(text)) : NULL;
        if (offer && !pairs[i].of[BEFORE]) {
            *dictionary_slot(queues, text, strlen(text)) = offer->next;
            offer->taken = true;
            pairs[i].of[BEFORE] = offer->candidate;
        }
    }
    arena_free(&scratch);
}

pair_list pair_up(struct arena *arena, const candidate_list lists[VERSION_COUNT])
{
    size_t offer_count = lists[BEFORE].count, pair_count = lists[AFTER].count;
    struct offer *offers = allocate(offer_count, sizeof *offers);
    struct pair *pairs = allocate(pair_count, sizeof *pairs);
    for (size_t i = 0; i < offer_count; i++)
        offers[i].candidate = &lists[BEFORE].items[i];
    for (size_t i = 0; i < pair_count; i++)
        pairs[i].of[AFTER] = &lists[AFTER].items[i];
    for (int key = 0; key < MAX_KEYS; key++)
        pair_by_key(key, offers, offer_count, pairs, pair_count);

    pair_list result = {0};
    for (size_t i = 0; i < offer_count; i++)
        if (!offers[i].taken)
            ARENA_APPEND(arena, result, (struct pair){{offers[i].candidate, NULL}});
    for (size_t i = 0; i < pair_count; i++)
        ARENA_APPEND(arena, result, pairs[i]);
    free(offers);
    free(pairs);
    return result;
}
