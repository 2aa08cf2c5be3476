/* session.h: joins loading, scenes and drawing for one input. It belongs to one thread. */
#pragma once

#include "codec/encode.h"
#include "files/file_source.h"
#include "load/loader.h"
#include "scene/scene.h"

struct session {
    const struct file_source *files;
    struct loader *loader;
    struct image_store *images;
    /* What session_scene() shows. The owner may change either between scenes. */
    const struct world *world;
    struct scene_options options;
    int threads;
};

/* Sessions with the same `cache` share tilesets and decoded images. It may be NULL. */
struct session *session_new(const struct file_source *files, const struct load_options *load,
                            const struct scene_options *scene, struct shared_cache *cache,
                            int threads);
void session_free(struct session *session); /* accepts NULL */

/* Sets the world. After this the loader knows every file that a scene can read. */
bool session_load(struct session *session, const char *path, struct error *err);
/* To be freed before the session. NULL on failure. */
struct scene *session_scene(struct session *session, struct error *err);
/* The same, on a background if the format has no transparency. */
struct scene *session_scene_for(struct session *session, const struct encode_options *options,
                                struct error *err);

/* Writes the scene to `path`, whole or not at all. */
bool write_scene(const struct scene *scene, const struct encode_options *options, const char *path,
                 struct error *err);
/* Writes the session's picture. It frees the images that only another scene would need, unless
 * `more_follow`. */
bool session_write(struct session *session, const struct encode_options *options, const char *path,
                   bool more_follow, struct error *err);
