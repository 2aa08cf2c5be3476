/* session.h: joins loading, scenes and drawing for one input. It belongs to one thread. */
#pragma once

#include "codec/encode.h"
#include "load/loader.h"
#include "output/overwrite_rule.h"
#include "scene/scene.h"

struct session_options {
    const struct file_source *files;
    struct load_options load;
    struct scene_options scene;
    string_list named_files; /* These are named by the options, so every picture depends on them. */
    string_list argument_files; /* The options were read from these, which are on the disk. */
    int threads;
};

/* An input and the images that have been decoded for it. Other modules only read its members. */
struct session {
    const struct file_source *files;
    struct loader *loader;
    struct image_store *images;
    const struct world *world; /* It is NULL until session_load() succeeds. */
    struct scene_options options;
    string_list argument_files;
    struct nested_maps *nested_maps; /* It draws the maps that serve as images. */
    struct shared_cache *own_cache;  /* It keeps the list of fonts, if no cache is shared. */
};

/* Sessions with the same `cache` share tilesets, decoded images and the list of fonts. It may be
 * NULL. */
struct session *session_new(const struct session_options *options, struct shared_cache *cache);
void session_free(struct session *session); /* accepts NULL */

/* Reads the world. Even after a failure, the loader then knows every file that the input names. */
bool session_load(struct session *session, const char *path, struct error *err);
/* Keeps outputs from replacing those files. `user` is the input to name in a refusal. */
void session_protect_files(const struct session *session, struct overwrite_rule *rule,
                           const char *user);

/* Keeps scenes of one world, so that the parts of a picture, and the crops to many objects, are cut
 * from a few scenes. Requests that have a cache take turns with the session, so they may be made on
 * any threads. They may differ only in their time, layer, object and part, and in the options
 * `flatten` and `shows_indexes`. */
struct scene_cache;

struct scene_cache *scene_cache_new(void);
/* The scenes that came from it are to be freed first, and its session later. It accepts NULL. */
void scene_cache_free(struct scene_cache *cache);
/* A full cache still gives right scenes, but it builds each of them anew. */
bool scene_cache_is_full(const struct scene_cache *cache);

/* One picture: what it shows, with which options and at what time. It is a value, so a caller that
 * wants another moment or member changes a copy. */
struct scene_request {
    const struct session *session; /* It supplies the images. */
    struct world world;
    struct scene_options options;
    struct rect part;          /* Unless it is empty, only these pixels of the output are wanted. */
    struct scene_cache *cache; /* It may be NULL, unless there is a `part`. */
};

/* What a picture shows of its input. A number is -1, and the part is empty, for no restriction. */
struct focus {
    int64_t member;   /* It counts the maps of a world. */
    int64_t object;   /* It counts the objects that may be cropped to. */
    int64_t layer;    /* It counts the layers through the whole world. */
    struct rect part; /* It is in output pixels. */
};

/* Asks for the whole of the loaded world, with the session's options. */
struct scene_request session_request(const struct session *session);
/* Narrows a request for the whole input. Returns false if that has no such member or layer. */
bool focus_request(struct scene_request *request, struct focus focus);

/* These return NULL on failure. A scene is to be freed before its session. */
struct scene *scene_of_request(const struct scene_request *request, struct error *err);
/* The same, on a background if the format has no transparency. */
struct scene *scene_for_format(const struct scene_request *request, enum image_format format,
                               struct error *err);
/* The view that scene_of_request() would give, made in `arena`, with no warnings. */
const struct view *view_of_request(struct arena *arena, const struct scene_request *request,
                                   struct error *err);
/* Whether those functions go through the request's cache: only parts and objects gain from it. */
bool request_uses_cache(const struct scene_request *request);
/* The cache is built on these two, which ignore it and the request's part. */
struct scene *build_scene_anew(const struct scene_request *request, struct error *err);
const struct view *measure_view_anew(struct arena *arena, const struct scene_request *request,
                                     struct error *err);
/* The scene of session_request(). */
struct scene *session_scene(const struct session *session, struct error *err);

/* Writes the scene to `path`, whole or not at all. */
bool write_scene(const struct scene *scene, const struct encode_options *options, const char *path,
                 struct error *err);
/* Builds the scene and writes it. Unless `more_follow`, it first frees the images that only another
 * scene would need. */
bool write_still(const struct scene_request *request, const struct encode_options *options,
                 const char *path, bool more_follow, struct error *err);
