/* moment_search.h: finds the times at which animated tiles make two pictures differ, when those
 * agree at their start. Only the places where a tile changes are drawn, and no picture is kept. */
#pragma once

#include "render/session.h"
#include "review/maps/pairing.h"

struct moment_search;

/* The scenes are those of the requests, and have one size. The search borrows only the sessions.
 * It is NULL if the animated tiles, and all that lies over and under them, have the same places,
 * art and timing on both sides. */
struct moment_search *moment_search_new(const struct scene_request requests[VERSION_COUNT],
                                        const struct scene *const scenes[VERSION_COUNT]);
void moment_search_free(struct moment_search *search); /* accepts NULL */

#define NO_MOMENT (-1)

/* Gives the start of the next moment that differs, in ms from the time of the requests, or
 * NO_MOMENT. A scene shows that moment 1 ms later. A frame whose art is missing differs. */
bool moment_search_next(struct moment_search *search, int64_t *start, struct error *err);
