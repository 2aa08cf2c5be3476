/* picture.h: a scene as the source of an image file, in the narrowest pixel format known to hold
 * it. */
#pragma once

#include "codec/encode.h"
#include "scene/scene.h"

struct picture;

/* Borrows the scene. The pixel format has no fewer bytes a pixel than `narrowest`. */
struct picture *picture_new(const struct scene *scene, enum pixel_format narrowest, int threads);
void picture_free(struct picture *picture);

/* The source lasts as long as the picture. */
const struct pixel_source *picture_source(const struct picture *picture);
/* Returns true only if all of `area`, in output pixels, is transparent. It is quick, however large
 * that is. `worker` is as for the source's fill(). */
bool picture_is_clear(struct picture *picture, int worker, struct rect area);
