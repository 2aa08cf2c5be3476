#include "assets/image_store.h"

#include "base/color.h"
#include "base/dictionary.h"
#include "base/digest.h"
#include "base/pipeline.h"
#include "base/stated_limits.h"
#include "codec/format.h"
#include "codec/svg_document.h"
#include "files/locate.h"
#include "files/url.h"

#include <inttypes.h>
#include <math.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>

enum image_state {
    IMAGE_IDLE,          /* Nothing is pending. It may have pixels, a size, a failure or none. */
    IMAGE_REQUESTED,     /* It is in the store's list, and will be decoded with the others. */
    IMAGE_IS_MAP,        /* The file turned out to be a map, which has yet to be painted. */
    IMAGE_BEING_PAINTED, /* To be asked for it now means that maps use each other in a cycle. */
};

/* The picture of an SVG also depends on the images that it links. */
struct links {
    bool exist;
    struct digest versions;
};

struct stored_image {
    struct bitmap bitmap; /* This comes first, so that a pointer to it leads back here. */
    struct image_reference source;
    const char *version_key;   /* This is NULL unless the image is a file that has a version. */
    int64_t file_size;         /* This foretells the work of decoding it. */
    struct cache_entry *entry; /* This holds the pixels. If it is NULL, the image owns them. */
    struct links links;        /* These are as they were just before it was decoded. */
    enum image_state state;
    bool pinned;
    bool counted; /* Its pixels are in the store's `pixel_count`. */
    struct error *failure;
};

struct image_store {
    struct arena arena;
    struct dictionary *by_reference, *by_file, *markers;
    LIST(struct stored_image *) all, requested;
    int threads, map_depth;
    bool keeps_palettes;
    struct map_painter map_painter;
    const struct file_source *files;
    struct shared_cache *cache;
    _Atomic int64_t
        pixel_count; /* This counts every image that was ever to be decoded or painted. */
};

struct image_store *image_store_new(const struct file_source *files, int threads,
                                    struct map_painter map_painter, struct shared_cache *cache)
{
    struct image_store *store = allocate(1, sizeof *store);
    store->by_reference = dictionary_new(&store->arena);
    store->by_file = dictionary_new(&store->arena);
    store->markers = dictionary_new(&store->arena);
    store->threads = threads;
    store->map_painter = map_painter;
    store->files = files;
    store->cache = cache;
    return store;
}

int image_store_threads(const struct image_store *store)
{
    return store->threads;
}

void image_store_keep_palettes(struct image_store *store)
{
    store->keeps_palettes = true;
}

static void release_pixels(struct stored_image *image)
{
    if (image->entry)
        cache_entry_drop(image->entry);
    else
        free(image->bitmap.pixels);
    image->entry = NULL;
    image->bitmap.pixels = NULL;
    image->bitmap.palette = NULL;
}

void image_store_free(struct image_store *store)
{
    for (size_t i = 0; i < store->all.count; i++) {
        release_pixels(store->all.items[i]);
        free(store->all.items[i]->failure);
    }
    free(store->all.items);
    free(store->requested.items);
    arena_free(&store->arena);
    free(store);
}

static struct stored_image *add_image(struct image_store *store, struct image_reference source)
{
    struct stored_image *image = ARENA_NEW(&store->arena, struct stored_image);
    image->source = source;
    LIST_APPEND(store->all, image);
    return image;
}

/* References that lead to the same file, by whatever path, share one image. */
static struct stored_image *find_file(struct image_store *store, struct image_reference source)
{
    source.path = file_locate(&store->arena, store->files, source.path);
    const char *key = file_version_key(&store->arena, store->files, source.path);
    /* Stand-ins must not be taken for colours by another store with the same cache. */
    if (key && store->keeps_palettes)
        key = arena_format(&store->arena, "%s indexes", key);
    void **known = key ? dictionary_slot(store->by_file, key, strlen(key)) : NULL;
    if (known && *known)
        return *known;
    struct stored_image *image = add_image(store, source);
    image->version_key = key;
    if (known)
        *known = image;
    return image;
}

static struct stored_image *find_image(struct image_store *store,
                                       const struct image_reference *reference)
{
    uintptr_t address = (uintptr_t)reference;
    void **known = dictionary_slot(store->by_reference, &address, sizeof address);
    if (*known)
        return *known;
    bool is_file = !reference->data && !reference->is_url;
    *known = is_file ? find_file(store, *reference) : add_image(store, *reference);
    return *known;
}

static void keep_failure(struct stored_image *image, const struct error *cause)
{
    image->failure = allocate(1, sizeof *image->failure);
    error_set(image->failure, "image %s", cause->message);
}

/* Counts each image once. Returns false once the images together pass their limit. */
static bool count_pixels(struct image_store *store, struct stored_image *image, struct bitmap size)
{
    if (!image->counted)
        store->pixel_count += size.width * size.height;
    image->counted = true;
    return store->pixel_count <= MAX_SOURCE_PIXELS;
}

static void fail_past_limit(struct stored_image *image)
{
    struct error cause;
    error_set(&cause, "%s: the images together pass the limit of %" PRId64 " pixels",
              image->source.path, MAX_SOURCE_PIXELS);
    release_pixels(image);
    free(image->failure);
    keep_failure(image, &cause);
}

/* The palette goes after the pixels, so that it is shared and freed with them. */
static void attach_palette(struct bitmap *bitmap, const struct color_map *palette)
{
    int64_t size = bitmap->width * bitmap->height * (int64_t)sizeof *bitmap->pixels;
    size_t place = (size_t)ceil_divide(size, sizeof *palette);
    struct color_map *block = reallocate(bitmap->pixels, place + 1, sizeof *palette);
    block[place] = *palette;
    bitmap->pixels = (uint32_t *)block;
    bitmap->palette = &block[place];
}

struct decoding {
    struct image_store *store;
    struct stored_image *image;
};

/* The limit is on work, so it is checked before any pixel is decoded. */
static bool is_within_limit(void *context, const struct bitmap *size)
{
    const struct decoding *decoding = context;
    return count_pixels(decoding->store, decoding->image, *size);
}

static void decode_bytes(struct image_store *store, struct stored_image *image,
                         struct encoded_image encoded)
{
    struct error cause;
    struct decoding decoding = {store, image};
    encoded.size_check = (struct size_check){is_within_limit, &decoding};
    struct color_map palette = {0};
    encoded.palette = store->keeps_palettes ? &palette : NULL;
    if (image_decode(encoded, &image->bitmap, &cause)) {
        if (palette.count)
            attach_palette(&image->bitmap, &palette);
        return;
    }
    if (!image->source.data && !image_format_recognise(encoded.data, encoded.size) &&
        store->map_painter.applies_to(store->files, image->source.path)) {
        image->state = IMAGE_IS_MAP;
        return;
    }
    error_prefix(&cause, "%s", image->source.path);
    keep_failure(image, &cause);
}

static struct links find_links(const struct file_source *files, const char *path)
{
    struct arena scratch = {0};
    struct bytes paths = {0};
    svg_file_list_links(files, path, &paths);
    struct hasher *hasher = hasher_new();
    for (size_t start = 0; start < paths.count;) {
        const char *link = (const char *)paths.items + start;
        const char *located = file_locate(&scratch, files, link);
        const char *version = file_version_key(&scratch, files, located);
        hasher_add_text(hasher, version ? version : "");
        start += strlen(link) + 1;
    }
    struct links links = {paths.count > 0, hasher_finish(hasher)};
    free(paths.items);
    arena_free(&scratch);
    return links;
}

/* Touches only `image`, so that many can be decoded at once. */
static void decode(struct image_store *store, struct stored_image *image, bool size_only)
{
    struct error cause;
    struct bytes file = {0};
    const struct image_reference *source = &image->source;
    struct encoded_image encoded = {
        .data = source->data, .size = source->size, .size_only = size_only};
    if (source->is_url) {
        error_set(&cause, "%s: " URL_REFUSAL, source->path);
        keep_failure(image, &cause);
    } else if (source->data) {
        decode_bytes(store, image, encoded);
    } else if (file_read_whole(store->files, source->path, &file, &cause)) {
        if (image_format_recognise(file.items, file.count) == image_format_get(FORMAT_SVG))
            image->links = find_links(store->files, source->path);
        encoded.data = file.items;
        encoded.size = file.count;
        encoded.path = source->path;
        encoded.files = store->files;
        decode_bytes(store, image, encoded);
    } else {
        keep_failure(image, &cause);
    }
    free(file.items);
}

struct shared_image {
    struct bitmap bitmap;
    struct links links;
};

static void free_shared_image(void *shared)
{
    free(((struct shared_image *)shared)->bitmap.pixels);
    free(shared);
}

static struct cached decode_for_cache(void *context)
{
    const struct decoding *decoding = context;
    decode(decoding->store, decoding->image, false);
    struct bitmap decoded = decoding->image->bitmap;
    if (!decoded.pixels)
        return (struct cached){0};
    struct shared_image *shared = allocate(1, sizeof *shared);
    *shared = (struct shared_image){decoded, decoding->image->links};
    size_t size = (size_t)(decoded.width * decoded.height) * sizeof *decoded.pixels;
    return (struct cached){shared, size, free_shared_image};
}

/* Only a file's content tells whether it has links, so its version alone is tried first. If that
 * finds a picture that was made with other versions of them, the key takes those in too. */
static struct cache_entry *hold_pixels(struct image_store *store, struct stored_image *image)
{
    struct decoding decoding = {store, image};
    if (!image->version_key)
        return shared_cache_hold(NULL, "", decode_for_cache, &decoding);
    struct cache_entry *entry =
        shared_cache_hold(store->cache, image->version_key, decode_for_cache, &decoding);
    const struct shared_image *shared = entry ? cache_entry_value(entry) : NULL;
    if (!shared || !shared->links.exist)
        return entry;
    struct digest versions = find_links(store->files, image->source.path).versions;
    if (digests_equal(versions, shared->links.versions))
        return entry;
    cache_entry_drop(entry);
    image->bitmap.pixels = NULL;
    struct arena scratch = {0};
    const char *key =
        arena_format(&scratch, "%s %s", image->version_key, digest_to_text(versions).digits);
    entry = shared_cache_hold(store->cache, key, decode_for_cache, &decoding);
    arena_free(&scratch);
    return entry;
}

static void decode_requested(void *context, struct job job)
{
    struct image_store *store = context;
    struct stored_image *image = store->requested.items[job.index];
    image->state = IMAGE_IDLE;
    image->entry = hold_pixels(store, image);
    if (image->entry) {
        image->bitmap = ((const struct shared_image *)cache_entry_value(image->entry))->bitmap;
        count_pixels(store, image, image->bitmap);
    }
}

/* Each map of a chain adds its name, which must not crowd out the fault at the end. */
static void shorten_chain(struct error *cause, const char *path)
{
    size_t length = strlen(cause->message);
    if (length <= sizeof cause->message / 2)
        return;
    const char *last = strstr(cause->message + length - sizeof cause->message / 4, ": image ");
    if (!last)
        return;
    struct error shorter;
    error_set(&shorter, "%s: ...%s", path, last);
    *cause = shorter;
}

static void paint_map(struct image_store *store, struct stored_image *image)
{
    struct error cause;
    const char *path = image->source.path;
    if (store->map_depth > MAX_NESTING) {
        error_set(&cause, "%s: maps used as images pass the limit of %d levels", path, MAX_NESTING);
        keep_failure(image, &cause);
        return;
    }
    if (store->pixel_count > MAX_SOURCE_PIXELS) {
        fail_past_limit(image);
        return;
    }
    if (!store->map_painter.paint(store->map_painter.context, path, &image->bitmap, &cause)) {
        shorten_chain(&cause, path);
        keep_failure(image, &cause);
        return;
    }
    if (!count_pixels(store, image, image->bitmap))
        fail_past_limit(image);
}

/* Returns the image's bitmap, after painting it if it is a map, or else passes its failure on. */
static const struct bitmap *finish(struct image_store *store, struct stored_image *image,
                                   struct error *err)
{
    if (image->state == IMAGE_BEING_PAINTED) {
        error_set(err, "image %s: the map uses itself as an image, in a cycle", image->source.path);
        return NULL;
    }
    if (image->state == IMAGE_IS_MAP) {
        image->state = IMAGE_BEING_PAINTED;
        store->map_depth++;
        paint_map(store, image);
        store->map_depth--;
        image->state = IMAGE_IDLE;
    }
    if (!image->failure)
        return &image->bitmap;
    *err = *image->failure;
    return NULL;
}

void image_store_request(struct image_store *store, const struct image_reference *reference)
{
    struct stored_image *image = find_image(store, reference);
    if (image->state == IMAGE_IDLE && !image->bitmap.pixels && !image->failure) {
        image->state = IMAGE_REQUESTED;
        LIST_APPEND(store->requested, image);
    }
}

static int compare_larger_first(const void *a, const void *b)
{
    int64_t first = (*(struct stored_image *const *)a)->file_size;
    int64_t second = (*(struct stored_image *const *)b)->file_size;
    return COMPARE(second, first);
}

/* The largest start first, so that no thread is left to finish one alone. */
static void order_requested(struct image_store *store)
{
    for (size_t i = 0; i < store->requested.count; i++) {
        struct stored_image *image = store->requested.items[i];
        image->file_size = image->version_key ? file_size(store->files, image->source.path)
                                              : (int64_t)image->source.size;
    }
    qsort(store->requested.items, store->requested.count, sizeof(struct stored_image *),
          compare_larger_first);
}

static void decode_all_requested(struct image_store *store)
{
    size_t count = store->requested.count;
    if (count > 2 && store->threads > 1)
        order_requested(store);
    pipeline_run(&(struct pipeline){count, store->threads, store, decode_requested, NULL});
    /* All fail alike, since which of them were decoded in time depends on the threads. */
    if (store->pixel_count > MAX_SOURCE_PIXELS) {
        for (size_t i = 0; i < count; i++) {
            store->requested.items[i]->state = IMAGE_IDLE;
            fail_past_limit(store->requested.items[i]);
        }
    }
    store->requested.count = 0;
}

const struct bitmap *image_store_get(struct image_store *store,
                                     const struct image_reference *reference, struct error *err)
{
    image_store_request(store, reference);
    if (store->requested.count)
        decode_all_requested(store);
    return finish(store, find_image(store, reference), err);
}

const struct bitmap *image_store_measure(struct image_store *store,
                                         const struct image_reference *reference, struct error *err)
{
    struct stored_image *image = find_image(store, reference);
    if (image->state == IMAGE_REQUESTED)
        return image_store_get(store, reference, err);
    if (image->state == IMAGE_IDLE && !image->bitmap.width && !image->failure)
        decode(store, image, true);
    return finish(store, image, err);
}

const char *image_store_path(const struct bitmap *bitmap)
{
    return ((const struct stored_image *)bitmap)->source.path;
}

string_list image_store_wanted_paths(struct arena *arena, const struct image_store *store)
{
    string_list paths = {0};
    for (size_t i = 0; i < store->all.count; i++)
        if (store->all.items[i]->source.path)
            ARENA_APPEND(arena, paths, store->all.items[i]->source.path);
    return paths;
}

void image_store_pin(const struct bitmap *bitmap)
{
    ((struct stored_image *)bitmap)->pinned = true;
}

void image_store_trim(struct image_store *store)
{
    for (size_t i = 0; i < store->all.count; i++)
        if (!store->all.items[i]->pinned)
            release_pixels(store->all.items[i]);
}

/* A marker is translucent black, with a red border and red diagonals. */
static uint32_t marker_pixel(struct position size, int64_t x, int64_t y)
{
    const uint32_t red = rgba(255, 0, 0, 255), shade = rgba(0, 0, 0, 128);
    if (!x || !y || x == size.x - 1 || y == size.y - 1)
        return red;
    double width = (double)size.x, height = (double)size.y;
    double across = fabs((double)x + 0.5 - width / 2);
    double down = fabs((double)y + 0.5 - height / 2);
    double distance = fabs(across * height - down * width) / sqrt(width * width + height * height);
    return pixel_over(pixel_scale(red, (uint32_t)(255 * fmax(0, 1 - distance))), shade);
}

const struct bitmap *image_store_marker(struct image_store *store, struct position size)
{
    struct stored_image **known =
        (struct stored_image **)dictionary_slot(store->markers, &size, sizeof size);
    if (!*known) {
        uint32_t *pixels = allocate((size_t)(size.x * size.y), sizeof *pixels);
        for (int64_t y = 0; y < size.y; y++)
            for (int64_t x = 0; x < size.x; x++)
                pixels[y * size.x + x] = marker_pixel(size, x, y);
        *known = add_image(store, (struct image_reference){0});
        (*known)->bitmap = (struct bitmap){.width = size.x, .height = size.y, .pixels = pixels};
        (*known)->pinned = true;
    }
    return &(*known)->bitmap;
}
