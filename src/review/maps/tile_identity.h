/* tile_identity.h: tells whether gids of two versions of a map mean the same tile, however their
 * tilesets are numbered, ordered and stored. */
#pragma once

#include "files/file_source.h"
#include "map/map.h"
#include "review/maps/pairing.h"

struct tile_identities;

/* Either map may be NULL, and each has its own files. `tilesets` gets those of the maps and of
 * their objects' templates, paired. All belongs to `arena`. */
struct tile_identities *tile_identities_new(struct arena *arena,
                                            const struct map *const maps[VERSION_COUNT],
                                            const struct file_source *const files[VERSION_COUNT],
                                            pair_list *tilesets);
/* Stands for the tileset, the tile's id and the flags; 0 for no tile. `tilesets` are those of that
 * version's map or of one of its objects. */
uint64_t tile_identity(const struct tile_identities *identities, enum version version,
                       const struct tileset_list *tilesets, uint32_t gid);

/* A path that was written in `owner`, without the part that says where `owner` is. */
const char *path_as_written(const char *owner, const char *path);
