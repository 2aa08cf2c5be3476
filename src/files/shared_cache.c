#include "files/shared_cache.h"

#include "base/memory.h"

#include <pthread.h>
#include <search.h>
#include <stdlib.h>
#include <string.h>
#include <sys/queue.h>

struct cache_entry {
    const char *key;
    struct shared_cache *cache;
    struct cached content; /* no value while it is being made */
    size_t holders;
    TAILQ_ENTRY(cache_entry) idle_link;
    char key_text[];
};

struct shared_cache {
    pthread_mutex_t lock; /* guards all that follows, and the entries */
    pthread_cond_t settled;
    void *tree;
    TAILQ_HEAD(idle_list, cache_entry) idle; /* oldest first */
    size_t idle_bytes, max_idle_bytes;
};

static int compare_keys(const void *left, const void *right)
{
    const struct cache_entry *a = left, *b = right;
    return strcmp(a->key, b->key);
}

static void free_entry(void *data)
{
    struct cache_entry *entry = data;
    if (entry->content.value)
        entry->content.release(entry->content.value);
    free(entry);
}

struct shared_cache *shared_cache_new(size_t idle_bytes)
{
    struct shared_cache *cache = allocate(1, sizeof *cache);
    *cache = (struct shared_cache){.lock = PTHREAD_MUTEX_INITIALIZER,
                                   .settled = PTHREAD_COND_INITIALIZER,
                                   .max_idle_bytes = idle_bytes};
    TAILQ_INIT(&cache->idle);
    return cache;
}

void shared_cache_free(struct shared_cache *cache)
{
    if (cache)
        tdestroy(cache->tree, free_entry);
    free(cache);
}

static void end_idleness(struct shared_cache *cache, struct cache_entry *entry)
{
    TAILQ_REMOVE(&cache->idle, entry, idle_link);
    cache->idle_bytes -= entry->content.size;
}

/* Holds the finished entry that has the key of `fresh`, or else lists `fresh` to be made. */
static struct cache_entry *claim(struct shared_cache *cache, struct cache_entry *fresh)
{
    pthread_mutex_lock(&cache->lock);
    struct cache_entry *entry;
    for (;;) {
        struct cache_entry **found = tsearch(fresh, &cache->tree, compare_keys);
        if (!found)
            memory_exhausted();
        entry = *found;
        if (entry == fresh || entry->content.value)
            break;
        pthread_cond_wait(&cache->settled, &cache->lock);
    }
    if (entry != fresh && !entry->holders++)
        end_idleness(cache, entry);
    pthread_mutex_unlock(&cache->lock);
    return entry;
}

static void settle(struct shared_cache *cache, struct cache_entry *entry, struct cached content)
{
    pthread_mutex_lock(&cache->lock);
    entry->content = content;
    if (!content.value)
        tdelete(entry, &cache->tree, compare_keys);
    pthread_cond_broadcast(&cache->settled);
    pthread_mutex_unlock(&cache->lock);
}

struct cache_entry *shared_cache_hold(struct shared_cache *cache, const char *key,
                                      struct cached (*make)(void *context), void *context)
{
    size_t key_size = strlen(key) + 1;
    struct cache_entry *fresh = allocate(1, sizeof *fresh + key_size);
    fresh->key = memcpy(fresh->key_text, key, key_size);
    fresh->cache = cache;
    fresh->holders = 1;
    struct cache_entry *entry = cache ? claim(cache, fresh) : fresh;
    if (entry != fresh) {
        free(fresh);
        return entry;
    }
    struct cached content = make(context);
    if (cache)
        settle(cache, entry, content);
    else
        entry->content = content;
    if (!content.value)
        free(entry);
    return content.value ? entry : NULL;
}

void *cache_entry_value(const struct cache_entry *entry)
{
    return entry->content.value;
}

void cache_entry_drop(void *data)
{
    struct cache_entry *entry = data;
    struct shared_cache *cache = entry ? entry->cache : NULL;
    if (!cache) {
        if (entry)
            free_entry(entry);
        return;
    }
    pthread_mutex_lock(&cache->lock);
    if (!--entry->holders) {
        TAILQ_INSERT_TAIL(&cache->idle, entry, idle_link);
        cache->idle_bytes += entry->content.size;
    }
    /* The latest stays whatever its size, since the next map is likely to want it too. */
    for (struct cache_entry *oldest = TAILQ_FIRST(&cache->idle), *next;
         cache->idle_bytes > cache->max_idle_bytes && (next = TAILQ_NEXT(oldest, idle_link));
         oldest = next) {
        end_idleness(cache, oldest);
        tdelete(oldest, &cache->tree, compare_keys);
        free_entry(oldest);
    }
    pthread_mutex_unlock(&cache->lock);
}
