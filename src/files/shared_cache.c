#include "files/shared_cache.h"

#include "base/digest.h"
#include "base/memory.h"
#include "platform/threads.h"

#include <stdlib.h>
#include <string.h>

enum { BUCKET_COUNT = 2048 };

struct cache_entry {
    struct shared_cache *cache;
    struct cached content; /* It has no value while it is being made. */
    size_t holders;
    struct cache_entry *next_in_bucket;
    struct cache_entry *older, *newer; /* These link the entries that nobody holds. */
    char key[];
};

struct shared_cache {
    struct mutex lock; /* It guards all that follows, and the entries. */
    struct condition settled;
    struct cache_entry *oldest_idle, *newest_idle;
    size_t bytes, max_bytes; /* They count the values that are held too. */
    struct cache_entry *buckets[BUCKET_COUNT];
};

struct shared_cache *shared_cache_new(size_t max_bytes)
{
    struct shared_cache *cache = allocate(1, sizeof *cache);
    cache->lock = (struct mutex)MUTEX_INITIALIZER;
    cache->settled = (struct condition)CONDITION_INITIALIZER;
    cache->max_bytes = max_bytes;
    return cache;
}

static void free_entry(struct cache_entry *entry)
{
    if (entry->content.value)
        entry->content.release(entry->content.value);
    free(entry);
}

/* The link that leads to the entry of `key`, or else the empty one at the end of its bucket. */
static struct cache_entry **find_link(struct shared_cache *cache, const char *key)
{
    struct cache_entry **link = &cache->buckets[hash_bytes(0, key, strlen(key)) % BUCKET_COUNT];
    while (*link && strcmp((*link)->key, key) != 0)
        link = &(*link)->next_in_bucket;
    return link;
}

static void forget(struct shared_cache *cache, const struct cache_entry *entry)
{
    *find_link(cache, entry->key) = entry->next_in_bucket;
}

static void begin_idleness(struct shared_cache *cache, struct cache_entry *entry)
{
    entry->older = cache->newest_idle;
    entry->newer = NULL;
    if (entry->older)
        entry->older->newer = entry;
    else
        cache->oldest_idle = entry;
    cache->newest_idle = entry;
}

static void end_idleness(struct shared_cache *cache, const struct cache_entry *entry)
{
    if (entry == cache->oldest_idle)
        cache->oldest_idle = entry->newer;
    else
        entry->older->newer = entry->newer;
    if (entry->newer)
        entry->newer->older = entry->older;
    else
        cache->newest_idle = entry->older;
}

static void evict_oldest(struct shared_cache *cache)
{
    struct cache_entry *entry = cache->oldest_idle;
    end_idleness(cache, entry);
    forget(cache, entry);
    cache->bytes -= entry->content.size;
    free_entry(entry);
}

/* The latest stays whatever its size, since the next map is likely to want it too. */
static void make_room(struct shared_cache *cache)
{
    while (cache->bytes > cache->max_bytes && cache->oldest_idle != cache->newest_idle)
        evict_oldest(cache);
}

void shared_cache_free(struct shared_cache *cache)
{
    while (cache && cache->oldest_idle)
        evict_oldest(cache);
    free(cache);
}

void shared_cache_reserve(struct shared_cache *cache, ptrdiff_t bytes)
{
    if (!cache)
        return;
    mutex_lock(&cache->lock);
    cache->bytes += (size_t)bytes;
    make_room(cache);
    mutex_unlock(&cache->lock);
}

static struct cache_entry *new_entry(struct shared_cache *cache, const char *key)
{
    size_t key_size = strlen(key) + 1;
    struct cache_entry *entry = allocate(1, sizeof *entry + key_size);
    memcpy(entry->key, key, key_size);
    entry->cache = cache;
    return entry;
}

/* Holds the finished entry of `key`, or else a new one that the caller must settle. */
static struct cache_entry *claim(struct shared_cache *cache, const char *key)
{
    mutex_lock(&cache->lock);
    struct cache_entry **link = find_link(cache, key);
    while (*link && !(*link)->content.value) {
        condition_wait(&cache->settled, &cache->lock);
        link = find_link(cache, key);
    }
    if (!*link)
        *link = new_entry(cache, key);
    else if (!(*link)->holders)
        end_idleness(cache, *link);
    struct cache_entry *entry = *link;
    entry->holders++;
    mutex_unlock(&cache->lock);
    return entry;
}

static void settle(struct shared_cache *cache, struct cache_entry *entry, struct cached content)
{
    mutex_lock(&cache->lock);
    entry->content = content;
    if (content.value)
        cache->bytes += content.size;
    else
        forget(cache, entry);
    make_room(cache);
    condition_wake_all(&cache->settled);
    mutex_unlock(&cache->lock);
}

struct cache_entry *shared_cache_hold(struct shared_cache *cache, const char *key,
                                      struct cached (*make)(void *context), void *context)
{
    struct cache_entry *entry = cache ? claim(cache, key) : new_entry(NULL, key);
    if (entry->content.value)
        return entry;
    struct cached content = make(context);
    if (cache)
        settle(cache, entry, content);
    else
        entry->content = content;
    if (content.value)
        return entry;
    free(entry);
    return NULL;
}

void *cache_entry_value(const struct cache_entry *entry)
{
    return entry->content.value;
}

void cache_entry_drop(void *data)
{
    struct cache_entry *entry = data;
    if (!entry)
        return;
    struct shared_cache *cache = entry->cache;
    if (!cache) {
        free_entry(entry);
        return;
    }
    mutex_lock(&cache->lock);
    entry->holders--;
    if (!entry->holders)
        begin_idleness(cache, entry);
    make_room(cache);
    mutex_unlock(&cache->lock);
}
