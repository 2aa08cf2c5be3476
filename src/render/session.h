/* session.h: joins loading, scenes and drawing for one run, with the caches that its pictures
 * share. It belongs to one thread. */
#pragma once

#include "image/encode.h"
#include "load/loader.h"
#include "scene/scene.h"

struct session {
    struct loader *loader;
    struct image_store *images;
    struct scene_options options;
    int threads;
};

struct session *session_new(const struct scene_options *options, int threads);
void session_free(struct session *session);

/* Writes the scene to `path`, whole or not at all. */
bool write_scene(const struct scene *scene, const struct encode_options *options, const char *path,
                 struct error *err);
