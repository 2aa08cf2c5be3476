/* dictionary.h: a map from byte strings to pointers, for caches. It lives as long as an arena. */
#pragma once

#include "base/memory.h"

#include <stdbool.h>

struct dictionary;

struct dictionary *dictionary_new(struct arena *arena);
/* Returns the stable address of the pointer that is the value of `key`, and is NULL at first. The
 * key is copied. A struct used as a key must have no padding. */
void *dictionary_slot(struct dictionary *dictionary, const void *key, size_t key_size);
/* The value of `key`, or NULL. Any number of threads may look while none adds. */
void *dictionary_find(const struct dictionary *dictionary, const void *key, size_t key_size);
/* The value of `key`, which is made of `size` zero bytes if the key is new. */
void *dictionary_record(struct dictionary *dictionary, const void *key, size_t key_size,
                        size_t size);

/* These take a text as the key. */
void *dictionary_text_slot(struct dictionary *dictionary, const char *key);
void *dictionary_get(const struct dictionary *dictionary, const char *key);
void dictionary_put(struct dictionary *dictionary, const char *key, const void *value);
/* For a dictionary that counts texts. Returns the count of `key`, which starts at 0. */
size_t *dictionary_counter(struct dictionary *dictionary, const char *key);
/* For a dictionary of shared texts. Returns its one copy of `text`. */
const char *dictionary_intern(struct dictionary *dictionary, const char *text);

/* For a dictionary that serves as a set. These return whether the key is new to it. */
bool dictionary_add(struct dictionary *dictionary, const void *key, size_t key_size);
bool dictionary_add_key(struct dictionary *dictionary, const char *key);

/* Gives the two arguments that make an address the key. */
#define ADDRESS_KEY(pointer) &(const void *){(pointer)}, sizeof(void *)
