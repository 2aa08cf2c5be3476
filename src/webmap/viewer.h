/* viewer.h: the one page, with Leaflet built in, that shows a pyramid from its folder. */
#pragma once

#include "render/session.h"
#include "webmap/pyramid_levels.h"

/* Near the start of every such page. */
#define VIEWER_SIGNATURE "<meta name=\"generator\" content=\"tmrender pyramid\">"

struct viewer {
    const struct session *session;
    const struct scene *scene;
    const struct pyramid_levels *levels;
    const web_tile_keys *web_tiles; /* sorted; the page asks for no others */
};

/* Leaves the file alone if it is that page already. */
bool viewer_write(const struct viewer *viewer, const char *path, struct error *err);
