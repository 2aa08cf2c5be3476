/* document.h: a file of Tiled's as a light tree in the shape of TMX, whether it is XML or JSON.
 * Cell data never enters the tree: the parsers decode it into `struct cells` as it streams by.
 *
 * Failure is sticky. The first one is kept, and after it the getters return their fallbacks, so
 * a reader checks `failed` once, at the end. */
#pragma once

#include "base/error.h"
#include "map/cells.h"

struct attribute {
    const char *name, *value;
    const struct attribute *next;
};

struct node {
    const char *name;
    const struct attribute *attributes;
    struct node *parent, *first_child, *last_child, *next;
    int line;
    bool in_array;                 /* JSON only */
    const char *text;              /* of <text> and of an image's <data>; else NULL */
    struct cells *cells;           /* of a layer */
    size_t first_cell, cell_count; /* of <data> and <chunk>, within their layer's cells */
};

/* The names that the root of a file of Tiled's can have; NULL-terminated. */
extern const char *const document_kinds[];

struct document {
    const char *path;
    const char *base;    /* a file beside which its own paths start */
    struct arena *model; /* receives what outlives the tree */
    struct error *err;
    struct arena arena; /* holds the tree */
    struct node *root;
    bool skips_cells, is_json, failed;
    int64_t cell_total;
};

/* Keeps "PATH:LINE: message" unless there is a failure already. Line 0 means the whole file. */
void document_fail(struct document *document, int line, const char *format, ...) PRINTF_LIKE(3);

struct node *node_new(struct document *document, struct node *parent, const char *name, int line);
void node_append(struct node *parent, struct node *child);
/* The strings must live as long as the tree. */
void node_set(struct document *document, struct node *node, const char *name, const char *value);

bool node_is(const struct node *node, const char *name);
/* The first of that name, or NULL. */
struct node *node_child(const struct node *node, const char *name);
size_t node_count_children(const struct node *node, const char *name);
#define FOR_EACH_CHILD(child, parent, wanted)                                                      \
    for (struct node * (child) = (parent)->first_child; (child); (child) = (child)->next)          \
        if (node_is((child), (wanted)))

/* An attribute that is absent or empty gives `fallback`. */
const char *node_string(const struct node *node, const char *name, const char *fallback);
bool node_has(const struct node *node, const char *name);
/* As in Tiled, what is not an integer gives `fallback` too. */
bool node_flag(const struct node *node, const char *name, bool fallback);
uint32_t node_color(const struct node *node, const char *name, uint32_t fallback);
/* These fail on a value that is not a number of their kind and range. */
double node_real(struct document *document, const struct node *node, const char *name,
                 double fallback);
int64_t node_integer_in(struct document *document, const struct node *node, const char *name,
                        int64_t fallback, int64_t low, int64_t high);
/* Any 32-bit signed value. */
int64_t node_integer(struct document *document, const struct node *node, const char *name,
                     int64_t fallback);
/* The value's place in NULL-terminated `choices`; 0 if it is absent or unknown. */
int node_choice(const struct node *node, const char *name, const char *const *choices);
/* The same, but an unknown value fails. */
int node_strict_choice(struct document *document, const struct node *node, const char *name,
                       const char *const *choices);

/* Reads a number within the limit on coordinates from the start of `text`; NULL if there is
 * none, else the rest. */
const char *parse_real(const char *text, double *value);
