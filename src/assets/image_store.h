/* image_store.h: the decoded source images of one input. Each file is decoded once, and only if it
 * is asked for. The store belongs to one thread, except where a function says otherwise. */
#pragma once

#include "codec/decode.h"
#include "files/file_source.h"
#include "files/shared_cache.h"
#include "map/map.h"

struct image_store;

/* Tiled lets a map stand in for an image; drawing one is the work of the layers above this. */
struct map_painter {
    bool (*applies_to)(const struct file_source *files, const char *path);
    bool (*paint)(void *context, const char *path, struct bitmap *bitmap, struct error *err);
    void *context;
};

/* Stores with the same `cache` share decoded files. It may be NULL. */
struct image_store *image_store_new(const struct file_source *files, int threads,
                                    struct map_painter map_painter, struct shared_cache *cache);
/* Has indexed images decoded to stand-ins, each with its palette. Call it before any is wanted. */
void image_store_keep_palettes(struct image_store *store);
void image_store_free(struct image_store *store);
/* Returns how many threads may work on its images at once. */
int image_store_threads(const struct image_store *store);

/* The pixels last until the store is trimmed or freed. Returns NULL on failure. */
const struct bitmap *image_store_get(struct image_store *store,
                                     const struct image_reference *reference, struct error *err);
/* This is for callers that need only the size. The bitmap's pixels may be NULL. */
const struct bitmap *image_store_measure(struct image_store *store,
                                         const struct image_reference *reference,
                                         struct error *err);
/* Does the same for an image whose pixels will be wanted later, so that many can be decoded side by
 * side. Damage past the file's header comes to light only then. */
const struct bitmap *image_store_reserve(struct image_store *store,
                                         const struct image_reference *reference,
                                         struct error *err);
/* Gives a reserved bitmap its pixels. If it fails, so does each later call that asks for the image.
 * Different bitmaps may be decoded on different threads at once, by this function or the next. */
bool image_store_decode(const struct image_store *store, const struct bitmap *bitmap);
/* This is quicker for a reserved bitmap that will not be wanted again. It returns the colours of
 * its first rows, which are not premultiplied, for the caller to free. It returns NULL if the image
 * is damaged, or has to be decoded in the usual way. */
uint32_t *image_store_decode_once(const struct image_store *store, const struct bitmap *bitmap,
                                  int64_t row_count);

/* Returns the name that messages give a bitmap of any store, or NULL if it is a marker. */
const char *image_store_path(const struct bitmap *bitmap);
/* Lists in `arena` the paths of the images that have been asked for, even if only to be measured,
 * and even if they cannot be read. */
string_list image_store_wanted_paths(struct arena *arena, const struct image_store *store);
/* Keeps a bitmap of this store through image_store_trim(). */
void image_store_pin(const struct bitmap *bitmap);
/* Frees the pixels of the bitmaps that are not pinned. They are decoded again if wanted. */
void image_store_trim(struct image_store *store);

/* Returns the marker that Tiled draws for a missing tile, at that size. */
const struct bitmap *image_store_marker(struct image_store *store, struct position size);
