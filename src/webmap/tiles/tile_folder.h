/* tile_folder.h: the files that a pyramid finds in its folder. */
#pragma once

#include "webmap/tiles/pyramid.h"

#define SYMLINK_REFUSAL "refusing to write pieces through a symlink; remove it"

/* A regular file or a link that is named as a web tile is, in any of the formats. */
struct found_tile {
    struct web_tile tile;
    enum image_format format;
    bool is_link;
};

typedef LIST(struct found_tile) found_tile_list;

/* Returns -1 unless the name is a number below `end`, written as we would. */
int64_t folder_number(struct arena *arena, const char *name, int64_t end);

/* Fails if a folder that the pyramid needs is a link, since that could lead anywhere. Either way
 * the caller frees the items of the list, which starts zeroed. */
bool tile_folder_list(const struct pyramid_request *request, found_tile_list *found,
                      struct error *err);
/* Whether the file is in the place of one that the pyramid may write. */
bool found_tile_is_wanted(const struct pyramid_request *request, struct found_tile found);
/* Whether any of them is exactly as we wrote it. */
bool tile_folder_has_own(const char *folder, const found_tile_list *found);
/* Removes the links that stand for this run's tiles, such as a tool makes of equal files. Each
 * tile then gets a file of its own, so none changes with another, and none is written outside the
 * folder. The caller has made sure that the wanted tiles may be replaced. */
bool tile_folder_remove_links(const struct pyramid_request *request, const found_tile_list *found,
                              struct error *err);
/* Removes those of `found` that are not `present`, if they are exactly as we wrote them, and warns
 * of the others. */
bool tile_folder_remove_stale(const struct pyramid_request *request, const found_tile_list *found,
                              const listed_tiles *present, const struct warning_sink *warnings,
                              struct error *err);
/* Does both for a folder that is to hold no pyramid. */
bool tile_folder_clear(const char *folder, const struct overwrite_rule *rule,
                       const struct warning_sink *warnings, struct error *err);
