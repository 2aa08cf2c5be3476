/* argument_files.h: @FILE, which stands for the arguments that are written in FILE. */
#pragma once

#include "base/error.h"
#include "base/memory.h"

struct arguments {
    LIST(char *) words;
    string_list places; /* For each word, the FILE:LINE that it came from, or NULL. */
    string_list files;  /* These have been read. */
};

/* Borrows the words. The lists belong to `arena`. */
struct arguments arguments_of(struct arena *arena, char **words, size_t count);
/* While there is a word at `index` and it is an @FILE, replaces it with that file's words. */
bool arguments_expand(struct arena *arena, struct arguments *arguments, size_t index,
                      struct error *err);
