/* similarity.h: tells which files are edited copies of which, by the features that they share.
 * The features of a map are its objects and its small groups of cells, wherever those lie. Its
 * tilesets do not count, since unrelated maps share them. Any other file has its lines. */
#pragma once

#include "files/file_source.h"
#include "files/shared_cache.h"

enum { SKETCH_SIZE = 128 };

/* The smallest hashes of a file's distinct features, in order. They are a fair sample of it. */
struct sketch {
    size_t count;
    uint64_t hashes[SKETCH_SIZE];
};

/* It is empty if the file cannot be read. */
struct sketch sketch_of_file(const struct file_source *files, const char *path,
                             struct shared_cache *tilesets);
/* Estimates the share of both files' features that each has, in thousandths. It is 0 for files that
 * share too little to be taken for versions of one. */
int sketches_similarity(const struct sketch *a, const struct sketch *b);
