#include "webmap/tiles/tile_saver.h"

#include "files/output_file.h"
#include "files/shared_cache.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* Encoded files are kept in case their tiles come again. */
enum { MEMORY_FOR_FILES = 8 * 1024 * 1024 };

struct tile_saver {
    const struct pyramid_request *request;
    struct shared_cache *files;
};

struct tile_saver *tile_saver_new(const struct pyramid_request *request)
{
    struct tile_saver *saver = allocate(1, sizeof *saver);
    *saver = (struct tile_saver){request, shared_cache_new(MEMORY_FOR_FILES)};
    return saver;
}

void tile_saver_free(struct tile_saver *saver)
{
    shared_cache_free(saver->files);
    free(saver);
}

struct encoded_file {
    size_t size; /* It is 0 after a failure. */
    unsigned char data[];
};

static struct cached encode(void *context)
{
    const struct tile_content *content = context;
    struct error ignored;
    const struct bytes *bytes =
        web_tile_encode(content->encoder, content->image, content->fingerprint, &ignored);
    if (!bytes)
        return (struct cached){allocate(1, sizeof(struct encoded_file)), 0, free};
    struct encoded_file *file = allocate_unset(sizeof *file + bytes->count, 1);
    file->size = bytes->count;
    memcpy(file->data, bytes->items, bytes->count);
    return (struct cached){file, bytes->count, free};
}

static bool save_encoded(struct tile_saver *saver, struct tile_content *content, const char *path,
                         struct error *err)
{
    char key[2 * sizeof content->fingerprint + 1];
    snprintf(key, sizeof key, "%" PRIx64, content->fingerprint);
    struct cache_entry *entry = shared_cache_hold(saver->files, key, encode, content);
    const struct encoded_file *file = cache_entry_value(entry);
    bool saved = file->size ? output_file_save(path, file->data, file->size, err)
                            : FAIL(err, "%s: the encoder failed on this piece", path);
    if (saved)
        tally_written(saver->request->tally, (int64_t)file->size);
    cache_entry_drop(entry);
    return saved;
}

bool tile_saver_save(struct tile_saver *saver, struct web_tile tile, struct tile_content content,
                     struct error *err)
{
    const struct pyramid_request *request = saver->request;
    struct arena scratch = {0};
    const char *path = web_tile_path(&scratch, request->folder, tile, request->encoding.format);
    bool saved = !request->is_new && web_tile_file_is_current(path, content.fingerprint);
    if (saved)
        tally_kept(request->tally, 1);
    else if (request->is_new || overwrite_allows_name(request->overwrite_rule, path, err))
        saved = save_encoded(saver, &content, path, err);
    arena_free(&scratch);
    return saved;
}
