/* shared_cache.h: values that are costly to make, shared among threads. Each is made once, however
 * many ask at the same time. Those that nobody holds are kept, the most recent first, while the
 * bytes of all values, held or not, are within a bound. */
#pragma once

#include <stddef.h>

struct shared_cache;
struct cache_entry;

struct cached {
    void *value; /* It is NULL for a failure, which is not kept. */
    size_t size; /* It is counted against the bound on bytes. */
    void (*release)(void *value);
};

struct shared_cache *shared_cache_new(size_t max_bytes);
/* All entries must have been dropped. Accepts NULL. */
void shared_cache_free(struct shared_cache *cache);
/* Counts other memory against the bound, until a negative amount gives it back. Accepts NULL. */
void shared_cache_reserve(struct shared_cache *cache, ptrdiff_t bytes);

/* Holds the value of `key`, calling `make` if there is none. Returns NULL if that fails. `make`
 * may ask the cache for other keys. With no `cache`, the entry is the caller's alone. */
struct cache_entry *shared_cache_hold(struct shared_cache *cache, const char *key,
                                      struct cached (*make)(void *context), void *context);
void *cache_entry_value(const struct cache_entry *entry);
/* `data` is a struct cache_entry, or NULL. */
void cache_entry_drop(void *data);
