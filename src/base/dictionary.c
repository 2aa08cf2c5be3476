#include "base/dictionary.h"

#include <search.h>
#include <string.h>

struct dictionary {
    struct arena *arena;
    void *root;
};

struct pair {
    const void *key;
    size_t key_size;
    void *value;
};

static int compare_keys(const void *left, const void *right)
{
    const struct pair *a = left, *b = right;
    if (a->key_size != b->key_size)
        return a->key_size < b->key_size ? -1 : 1;
    return memcmp(a->key, b->key, a->key_size);
}

static void leave_to_arena(void *pair)
{
    (void)pair;
}

static void free_tree(void *dictionary)
{
    tdestroy(((struct dictionary *)dictionary)->root, leave_to_arena);
}

struct dictionary *dictionary_new(struct arena *arena)
{
    struct dictionary *dictionary = ARENA_NEW(arena, struct dictionary);
    dictionary->arena = arena;
    arena_defer(arena, free_tree, dictionary);
    return dictionary;
}

void **dictionary_slot(struct dictionary *dictionary, const void *key, size_t key_size)
{
    struct pair wanted = {key, key_size, NULL};
    struct pair **found = tfind(&wanted, &dictionary->root, compare_keys);
    if (found)
        return &(*found)->value;
    wanted.key = arena_copy(dictionary->arena, key, key_size, 1);
    struct pair *pair = arena_copy(dictionary->arena, &wanted, 1, sizeof wanted);
    if (!tsearch(pair, &dictionary->root, compare_keys))
        memory_exhausted();
    return &pair->value;
}

void *dictionary_find(const struct dictionary *dictionary, const void *key, size_t key_size)
{
    struct pair **found =
        tfind(&(struct pair){key, key_size, NULL}, &dictionary->root, compare_keys);
    return found ? (*found)->value : NULL;
}
