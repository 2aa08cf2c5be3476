#include "assets/image_store.h"

#include "base/color.h"
#include "base/dictionary.h"
#include "base/digest.h"
#include "base/stated_limits.h"
#include "codec/format.h"
#include "codec/svg_document.h"
#include "files/locate.h"
#include "files/url.h"

#include <inttypes.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

/* The picture of an SVG also depends on the images that it links. */
struct links {
    bool exist;
    struct digest versions;
};

struct stored_image {
    struct bitmap bitmap; /* This comes first, so that a pointer to it leads back here. */
    struct image_reference source;
    const char *version_key;   /* This is NULL unless the image is a file that has a version. */
    struct bytes file;         /* This is kept from when it is measured until it is decoded. */
    struct cache_entry *entry; /* This holds the pixels. If it is NULL, the image owns them. */
    bool is_map;
    bool is_being_painted; /* To be asked for it now means that maps use each other in a cycle. */
    bool pinned;
    bool counted; /* Its pixels are in the store's `pixel_count`. */
    struct error *failure;
};

struct image_store {
    struct arena arena;
    struct dictionary *by_reference, *by_file, *markers;
    LIST(struct stored_image *) all;
    int threads, map_depth;
    bool keeps_palettes;
    struct map_painter map_painter;
    const struct file_source *files;
    struct shared_cache *cache;
    int64_t pixel_count; /* This counts every image that was ever to be decoded or painted. */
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

static void release_file(struct stored_image *image)
{
    free(image->file.items);
    image->file = (struct bytes){0};
}

static void release_pixels(struct stored_image *image)
{
    if (image->entry)
        cache_entry_drop(image->entry);
    else
        free(image->bitmap.pixels);
    image->entry = NULL;
    image->bitmap.pixels = NULL;
    release_file(image);
    image->bitmap.palette = NULL;
}

void image_store_free(struct image_store *store)
{
    for (size_t i = 0; i < store->all.count; i++) {
        release_pixels(store->all.items[i]);
        free(store->all.items[i]->failure);
    }
    free(store->all.items);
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
    void **known = key ? dictionary_text_slot(store->by_file, key) : NULL;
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
    void **known = dictionary_slot(store->by_reference, ADDRESS_KEY(reference));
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

/* Counts each image once. The limit is on work, so an image that passes it fails undecoded. */
static void count_pixels(struct image_store *store, struct stored_image *image)
{
    if (image->counted || image->failure)
        return;
    image->counted = true;
    store->pixel_count += image->bitmap.width * image->bitmap.height;
    if (store->pixel_count <= MAX_SOURCE_PIXELS)
        return;
    struct error cause;
    error_set(&cause, "%s: the images together pass the limit of %" PRId64 " pixels",
              image->source.path, MAX_SOURCE_PIXELS);
    release_pixels(image);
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

/* Reads the image's file, unless it has done so. Returns false if that fails. */
static bool read_encoded(const struct image_store *store, struct stored_image *image,
                         struct encoded_image *encoded)
{
    const struct image_reference *source = &image->source;
    *encoded = (struct encoded_image){.data = source->data, .size = source->size};
    if (source->data)
        return true;
    struct error cause;
    if (source->is_url) {
        error_set(&cause, "%s: " URL_REFUSAL, source->path);
    } else if (image->file.items ||
               file_read_whole(store->files, source->path, &image->file, &cause)) {
        *encoded = (struct encoded_image){.data = image->file.items,
                                          .size = image->file.count,
                                          .path = source->path,
                                          .files = store->files};
        return true;
    }
    keep_failure(image, &cause);
    return false;
}

static bool has_format(struct encoded_image encoded, enum image_format format)
{
    return image_format_recognise(encoded.data, encoded.size) == image_format_get(format);
}

static void read_size(const struct image_store *store, struct stored_image *image)
{
    struct encoded_image encoded;
    if (!read_encoded(store, image, &encoded))
        return;
    struct error cause;
    encoded.size_only = true;
    if (image_decode(encoded, &image->bitmap, &cause))
        return;
    image->is_map = encoded.path && !image_format_recognise(encoded.data, encoded.size) &&
                    store->map_painter.applies_to(store->files, encoded.path);
    error_prefix(&cause, "%s", image->source.path);
    if (!image->is_map)
        keep_failure(image, &cause);
}

struct shared_image {
    struct bitmap bitmap;
    struct links links; /* These are as they were just before it was decoded. */
};

struct decoding {
    const struct image_store *store;
    struct stored_image *image;
    bool only_looks; /* An image that the cache lacks is not to be decoded. */
};

static void free_shared_image(void *shared)
{
    free(((struct shared_image *)shared)->bitmap.pixels);
    free(shared);
}

/* Touches only the one image, so that many can be decoded at once. */
static struct cached decode_for_cache(void *context)
{
    const struct decoding *decoding = context;
    struct stored_image *image = decoding->image;
    struct encoded_image encoded;
    if (decoding->only_looks || !read_encoded(decoding->store, image, &encoded))
        return (struct cached){0};
    struct shared_image *shared = allocate(1, sizeof *shared);
    if (encoded.path && has_format(encoded, FORMAT_SVG))
        shared->links = find_links(encoded.files, encoded.path);
    struct color_map palette = {0};
    encoded.palette = decoding->store->keeps_palettes ? &palette : NULL;
    struct error cause;
    if (!image_decode(encoded, &shared->bitmap, &cause)) {
        free(shared);
        error_prefix(&cause, "%s", image->source.path);
        keep_failure(image, &cause);
        return (struct cached){0};
    }
    if (palette.count)
        attach_palette(&shared->bitmap, &palette);
    size_t size = (size_t)(shared->bitmap.width * shared->bitmap.height) * sizeof(uint32_t);
    return (struct cached){shared, size, free_shared_image};
}

/* Only a file's content tells whether it has links, so its version alone is tried first. If that
 * finds a picture that was made with other versions of them, the key takes those in too. */
static struct cache_entry *hold_entry(struct decoding decoding)
{
    const struct image_store *store = decoding.store;
    const struct stored_image *image = decoding.image;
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
    struct arena scratch = {0};
    const char *key =
        arena_format(&scratch, "%s %s", image->version_key, digest_to_text(versions).digits);
    entry = shared_cache_hold(store->cache, key, decode_for_cache, &decoding);
    arena_free(&scratch);
    return entry;
}

static void hold_pixels(struct decoding decoding)
{
    struct stored_image *image = decoding.image;
    image->entry = hold_entry(decoding);
    release_file(image);
    if (!image->entry)
        return;
    struct bitmap decoded = ((const struct shared_image *)cache_entry_value(image->entry))->bitmap;
    struct bitmap *known = &image->bitmap;
    if (!known->width || (known->width == decoded.width && known->height == decoded.height)) {
        *known = decoded;
        return;
    }
    struct error cause;
    error_set(&cause, "%s: the file changed while it was being read", image->source.path);
    keep_failure(image, &cause);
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
    if (store->map_depth >= MAX_NESTING) {
        error_set(&cause, "%s: maps used as images pass the limit of %d levels", path, MAX_NESTING);
        keep_failure(image, &cause);
        return;
    }
    image->is_being_painted = true;
    store->map_depth++;
    /* Past the limit on pixels, counting fails the image. */
    bool failed =
        store->pixel_count <= MAX_SOURCE_PIXELS &&
        !store->map_painter.paint(store->map_painter.context, path, &image->bitmap, &cause);
    store->map_depth--;
    image->is_being_painted = false;
    if (failed) {
        shorten_chain(&cause, path);
        keep_failure(image, &cause);
    }
    count_pixels(store, image);
}

static const struct bitmap *bitmap_or_failure(const struct stored_image *image, struct error *err)
{
    if (!image->failure)
        return &image->bitmap;
    *err = *image->failure;
    return NULL;
}

const struct bitmap *image_store_measure(struct image_store *store,
                                         const struct image_reference *reference, struct error *err)
{
    struct stored_image *image = find_image(store, reference);
    if (image->is_being_painted) {
        error_set(err, "image %s: the map uses itself as an image, in a cycle", image->source.path);
        return NULL;
    }
    if (!image->bitmap.width && !image->failure) {
        hold_pixels((struct decoding){store, image, .only_looks = true});
        if (!image->entry)
            read_size(store, image);
    }
    if (image->is_map && !image->bitmap.pixels && !image->failure)
        paint_map(store, image);
    return bitmap_or_failure(image, err);
}

const struct bitmap *image_store_reserve(struct image_store *store,
                                         const struct image_reference *reference, struct error *err)
{
    struct stored_image *image = (struct stored_image *)image_store_measure(store, reference, err);
    if (!image)
        return NULL;
    count_pixels(store, image);
    if (store->keeps_palettes)
        image_store_decode(store, &image->bitmap);
    return bitmap_or_failure(image, err);
}

bool image_store_decode(const struct image_store *store, const struct bitmap *bitmap)
{
    struct stored_image *image = (struct stored_image *)bitmap;
    if (!bitmap->pixels && !image->failure)
        hold_pixels((struct decoding){store, image, .only_looks = false});
    return !image->failure;
}

uint32_t *image_store_decode_once(const struct image_store *store, const struct bitmap *bitmap,
                                  int64_t row_count)
{
    struct stored_image *image = (struct stored_image *)bitmap;
    struct encoded_image encoded = {.data = image->file.items,
                                    .size = image->file.count,
                                    .unwanted_rows = max64(bitmap->height - row_count, 0)};
    if (store->cache || !has_format(encoded, FORMAT_PNG))
        return NULL;
    struct bitmap part;
    image_decode_straight(encoded, &part, IGNORE_ERROR);
    release_file(image);
    return part.pixels;
}

const struct bitmap *image_store_get(struct image_store *store,
                                     const struct image_reference *reference, struct error *err)
{
    const struct bitmap *bitmap = image_store_reserve(store, reference, err);
    if (!bitmap)
        return NULL;
    image_store_decode(store, bitmap);
    return bitmap_or_failure((const struct stored_image *)bitmap, err);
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
    struct stored_image **known = dictionary_slot(store->markers, &size, sizeof size);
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
