/* dictionary.h: a map from byte strings to pointers, for caches. It lives as long as an arena. */
#pragma once

#include "base/memory.h"

#include <stdbool.h>

struct dictionary;

struct dictionary *dictionary_new(struct arena *arena);
/* Where the value of `key` is kept: NULL at first, and at a stable address. The key is copied.
 * A struct used as a key must have no padding. */
void **dictionary_slot(struct dictionary *dictionary, const void *key, size_t key_size);
/* The value of `key`, or NULL. Any number of threads may look while none adds. */
void *dictionary_find(const struct dictionary *dictionary, const void *key, size_t key_size);
/* For a dictionary that counts texts. Returns the count of `key`, which starts at 0. */
size_t *dictionary_counter(struct dictionary *dictionary, const char *key);
/* For a dictionary that serves as a set of texts. Returns whether `key` is new to it. */
bool dictionary_add_key(struct dictionary *dictionary, const char *key);
