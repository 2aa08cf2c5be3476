/* folder.h: the files that a pyramid finds in its folder. */
#pragma once

#include "pyramid/pyramid.h"

/* The regular files that are named as pieces are, sorted. Links are not followed. The caller
 * frees the items. */
piece_keys folder_list_pieces(const char *folder);
/* Fails if one of `found` is in the way of the pyramid and may not be replaced. None may be in a
 * folder that shows no sign of being ours: our viewer, or any piece of ours. */
bool folder_check(const struct pyramid_request *request, const piece_keys *found, bool has_viewer,
                  struct error *err);
/* Removes those of `found` that are not `present`, if they are exactly as we wrote them. */
bool folder_remove_stale(const struct pyramid_request *request, const piece_keys *found,
                         const piece_keys *present, struct error *err);
