#include "webmap/slice_files.h"

#include "webmap/tiles/web_tile_file.h"

#include <stdlib.h>

struct inspection {
    const struct slice_files *slice;
    const struct old_page *old_page;
    bool folder_is_ours; /* It has our page, or a web tile of ours. */
    bool has_drawn;
    listed_tiles new_tiles; /* These are what the run will write, once it has drawn them. */
};

struct inspected_tile {
    struct inspection *inspection;
    struct web_tile tile;
};

/* The whole picture is drawn for this, so it comes last. */
static const struct listed_tile *find_new_tile(struct inspection *inspection, struct web_tile tile)
{
    if (!inspection->has_drawn) {
        struct pyramid_request request = inspection->slice->request;
        request.is_dry_run = true;
        request.shard = (struct shard){0};
        request.thumbnail = NULL;
        request.encoding.progress = (struct progress){0};
        struct error ignored; /* The real run fails likewise. */
        pyramid_write(inspection->slice->scene, &request, &inspection->new_tiles, &ignored);
        inspection->has_drawn = true;
    }
    return listed_tiles_find(&inspection->new_tiles, tile);
}

/* An optimiser strips a web tile's mark, but keeps its pixels. Those are known by the hash in the
 * old page, or because they are the ones to be written. */
static bool was_our_tile(struct inspection *inspection, struct web_tile tile, const char *path)
{
    const struct slice_files *slice = inspection->slice;
    enum image_format format = slice->request.encoding.format;
    const struct listed_tile *old =
        old_page_find_tile(inspection->old_page, slice->layer->folder, tile);
    if (old && web_tile_file_shows(path, format, old->hash))
        return true;
    bool is_damaged = web_tile_file_is_damaged(path, slice->request.levels.web_tile_side) ||
                      web_tile_file_is_damaged(path, inspection->old_page->web_tile_side);
    if (is_damaged)
        return inspection->folder_is_ours;
    const struct listed_tile *fresh = find_new_tile(inspection, tile);
    return fresh && web_tile_file_shows(path, format, fresh->hash);
}

static enum authorship judge_web_tile(const void *context, const char *path)
{
    const struct inspected_tile *inspected = context;
    if (web_tile_file_is_intact(path))
        return AUTHORSHIP_OURS;
    return was_our_tile(inspected->inspection, inspected->tile, path) ? AUTHORSHIP_UNMARKED
                                                                      : AUTHORSHIP_FOREIGN;
}

bool slice_files_check(struct slice_files *slice, const struct old_page *old_page,
                       struct error *err)
{
    const struct pyramid_request *request = &slice->request;
    if (!tile_folder_list(request, &slice->found, err))
        return false;
    struct inspection inspection = {.slice = slice, .old_page = old_page};
    inspection.folder_is_ours =
        old_page->kind != OLD_PAGE_NONE || tile_folder_has_own(request->folder, &slice->found);
    bool allowed = true;
    for (size_t i = 0; allowed && i < slice->found.count; i++) {
        struct found_tile found = slice->found.items[i];
        if (!found_tile_is_wanted(request, found))
            continue;
        struct arena scratch = {0};
        const char *path = web_tile_path(&scratch, request->folder, found.tile, found.format);
        struct output_kind kind = {judge_web_tile,
                                   &(struct inspected_tile){&inspection, found.tile}};
        allowed = overwrite_allows_kind(request->overwrite_rule, path, kind, err);
        arena_free(&scratch);
    }
    free(inspection.new_tiles.items);
    return allowed;
}

bool slice_files_write(struct slice_files *slice, struct error *err)
{
    if (!tile_folder_remove_links(&slice->request, &slice->found, err))
        return false;
    return pyramid_write(slice->scene, &slice->request, &slice->layer->tiles, err);
}

void slice_files_free(struct slice_files *slice)
{
    scene_free(slice->scene);
    free(slice->found.items);
    free(slice->layer->tiles.items);
}
