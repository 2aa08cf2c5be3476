/* similarity.h: tells which files are edited copies of which, by the lines that they share. */
#pragma once

#include "files/file_source.h"

enum { SKETCH_SIZE = 128 };

/* The smallest hashes of a file's distinct lines, in order. They are a fair sample of it. */
struct sketch {
    size_t count;
    uint64_t hashes[SKETCH_SIZE];
};

/* It is empty if the file cannot be read. */
struct sketch sketch_of_file(const struct file_source *files, const char *path);
/* Estimates the share of both files' lines that each has, in thousandths. It is 0 for files that
 * share too little to be taken for versions of one. */
int sketches_similarity(const struct sketch *a, const struct sketch *b);
