/* A hash table whose buckets are chains, and which doubles as it fills. Its address, which differs
 * from run to run, seeds the hash, so a file cannot choose names that collide. */
#include "base/dictionary.h"

#include "base/digest.h"

#include <string.h>

enum { FIRST_BUCKET_COUNT = 8 };

struct pair {
    struct pair *next;
    void *value;
    uint64_t hash;
    size_t key_size;
    unsigned char key[];
};

struct dictionary {
    struct arena *arena;
    struct pair **buckets;
    size_t bucket_count; /* It is a power of two. */
    size_t count;
};

struct dictionary *dictionary_new(struct arena *arena)
{
    struct dictionary *dictionary = ARENA_NEW(arena, struct dictionary);
    *dictionary =
        (struct dictionary){arena, arena_allocate(arena, FIRST_BUCKET_COUNT, sizeof(struct pair *)),
                            FIRST_BUCKET_COUNT, 0};
    return dictionary;
}

static struct pair *find_pair(const struct dictionary *dictionary, uint64_t hash, const void *key,
                              size_t key_size)
{
    struct pair *pair = dictionary->buckets[hash & (dictionary->bucket_count - 1)];
    for (; pair; pair = pair->next)
        if (pair->hash == hash && pair->key_size == key_size && !memcmp(pair->key, key, key_size))
            return pair;
    return NULL;
}

static void link_pair(struct dictionary *dictionary, struct pair *pair)
{
    struct pair **bucket = &dictionary->buckets[pair->hash & (dictionary->bucket_count - 1)];
    pair->next = *bucket;
    *bucket = pair;
}

static void grow(struct dictionary *dictionary)
{
    struct pair **old_buckets = dictionary->buckets;
    size_t old_count = dictionary->bucket_count;
    dictionary->bucket_count = 2 * old_count;
    dictionary->buckets =
        arena_allocate(dictionary->arena, dictionary->bucket_count, sizeof(struct pair *));
    for (size_t i = 0; i < old_count; i++) {
        while (old_buckets[i]) {
            struct pair *pair = old_buckets[i];
            old_buckets[i] = pair->next;
            link_pair(dictionary, pair);
        }
    }
}

void *dictionary_slot(struct dictionary *dictionary, const void *key, size_t key_size)
{
    uint64_t hash = hash_bytes((uintptr_t)dictionary, key, key_size);
    struct pair *pair = find_pair(dictionary, hash, key, key_size);
    if (pair)
        return &pair->value;
    if (dictionary->count == dictionary->bucket_count)
        grow(dictionary);
    pair = arena_allocate(dictionary->arena, 1, sizeof *pair + key_size);
    pair->hash = hash;
    pair->key_size = key_size;
    memcpy(pair->key, key, key_size);
    link_pair(dictionary, pair);
    dictionary->count++;
    return &pair->value;
}

void *dictionary_find(const struct dictionary *dictionary, const void *key, size_t key_size)
{
    const struct pair *pair =
        find_pair(dictionary, hash_bytes((uintptr_t)dictionary, key, key_size), key, key_size);
    return pair ? pair->value : NULL;
}

void *dictionary_record(struct dictionary *dictionary, const void *key, size_t key_size,
                        size_t size)
{
    void **record = dictionary_slot(dictionary, key, key_size);
    if (!*record)
        *record = arena_allocate(dictionary->arena, 1, size);
    return *record;
}

void *dictionary_text_slot(struct dictionary *dictionary, const char *key)
{
    return dictionary_slot(dictionary, key, strlen(key));
}

void *dictionary_get(const struct dictionary *dictionary, const char *key)
{
    return dictionary_find(dictionary, key, strlen(key));
}

void dictionary_put(struct dictionary *dictionary, const char *key, const void *value)
{
    *(const void **)dictionary_text_slot(dictionary, key) = value;
}

size_t *dictionary_counter(struct dictionary *dictionary, const char *key)
{
    return dictionary_record(dictionary, key, strlen(key), sizeof(size_t));
}

const char *dictionary_intern(struct dictionary *dictionary, const char *text)
{
    const char **copy = dictionary_text_slot(dictionary, text);
    if (!*copy)
        *copy = arena_string(dictionary->arena, text);
    return *copy;
}

bool dictionary_add(struct dictionary *dictionary, const void *key, size_t key_size)
{
    void **slot = dictionary_slot(dictionary, key, key_size);
    bool is_new = !*slot;
    *slot = dictionary;
    return is_new;
}

bool dictionary_add_key(struct dictionary *dictionary, const char *key)
{
    return dictionary_add(dictionary, key, strlen(key));
}
