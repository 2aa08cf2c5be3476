/* document.h: a file of Tiled's as a light tree in the shape of TMX, whether it is XML or JSON.
 * Cell data never enters the tree: the parsers decode it into `struct cells` as it streams by.
 *
 * Failure is sticky. The first one is kept, and after it the getters return their fallbacks, so
 * a reader checks `failed` once, at the end. */
#pragma once

#include "base/error.h"
#include "map/map.h"

#include <string.h>

enum json_type { JSON_STRING, JSON_NUMBER, JSON_BOOLEAN, JSON_ARRAY };

struct attribute {
    /* An array's value is "[]". If details are kept, its scalars are inside, between commas. */
    const char *name, *value;
    const struct attribute *next;
    enum json_type json_type;
    int line; /* It is 0 unless this is JSON whose details are kept. */
};

/* A property that JSON gives no type has this attribute in place of "type". */
#define GUESSED_TYPE "guessed type"

struct node {
    const char *name;
    const struct attribute *attributes;
    uint32_t initials; /* It has a bit for the first letter of each attribute's name. */
    struct node *parent, *first_child, *last_child, *next;
    int line;
    bool in_array;    /* It is an item of a JSON array. */
    const char *text; /* Only <text>, <property>, an image's <data> and a list's item keep any. */
    struct cells *cells;           /* Only a tile layer has them. */
    size_t first_cell, cell_count; /* A <data> or <chunk> fills this part of its layer's cells. */
};

/* The names that the root of a file of Tiled's can have, and then NULL. */
extern const char *const document_kinds[];
/* The names of the layers' elements, in the order of `enum layer_kind`, and then NULL. */
extern const char *const layer_kinds[];

struct document {
    const char *path;
    const char *base;    /* The paths in the document start beside this file. */
    struct arena *model; /* It receives what outlives the tree. */
    struct error *err;
    struct arena arena; /* It holds the tree. */
    struct node *root;
    /* These three are as in `struct load_options`. */
    bool skips_cells, keeps_details, keeps_few_attributes;
    bool keeps_list_items; /* Each scalar of a JSON array becomes a node with text. */
    bool is_json, failed;
    /* These two tell why the document has failed. */
    bool is_placeholder; /* The file is empty, an LFS pointer, or in a merge conflict. */
    bool is_foreign;     /* The file is another editor's. */
    int64_t cell_total;  /* It is counted against MAX_CELLS. */
};

/* Keeps "PATH:LINE: message" unless there is a failure already. Line 0 means the whole file. */
void document_fail_as(struct document *document, enum error_kind kind, int line, const char *format,
                      ...) PRINTF_LIKE(4);
#define document_fail(document, ...) document_fail_as((document), ERROR_OTHER, __VA_ARGS__)
/* The same, with a message that names the layer. */
void fail_in_layer(struct document *document, const struct node *layer, int line,
                   const char *format, ...) PRINTF_LIKE(4);
/* Replaces a failure that is only the symptom of `cause`. */
void document_fail_instead(struct document *document, const char *cause);

struct node *node_new(struct document *document, struct node *parent, const char *name, int line);
void node_append(struct node *parent, struct node *child);
/* The strings must live as long as the tree. */
struct attribute *node_set(struct document *document, struct node *node, const char *name,
                           const char *value);

static inline bool node_is(const struct node *node, const char *name)
{
    return node && node->name[0] == name[0] && !strcmp(node->name, name);
}

/* Returns the first child of that name, or NULL. */
struct node *node_child(const struct node *node, const char *name);
size_t node_count_children(const struct node *node, const char *name);
#define FOR_EACH_CHILD(child, parent, wanted)                                                      \
    for (struct node * (child) = (parent)->first_child; (child); (child) = (child)->next)          \
        if (node_is((child), (wanted)))

/* An attribute that is absent or empty gives `fallback`. */
const char *node_string(const struct node *node, const char *name, const char *fallback);
bool node_has(const struct node *node, const char *name);
/* These fail on a value that is not a number of their kind and range. */
double node_real(struct document *document, const struct node *node, const char *name,
                 double fallback);
int64_t node_integer_in(struct document *document, const struct node *node, const char *name,
                        int64_t fallback, int64_t low, int64_t high);
/* This takes any 32-bit signed value. */
int64_t node_integer(struct document *document, const struct node *node, const char *name,
                     int64_t fallback);
/* Returns the value's place in `choices`, which end with NULL, or 0 if it is absent. An unknown
 * value fails. */
int node_strict_choice(struct document *document, const struct node *node, const char *name,
                       const char *const *choices);

/* These are for values that only some pictures depend on. One that cannot be read gives the
 * fallback, as in Tiled, and sets `*unreadable` to a message that lasts as long as the model. If
 * `unreadable` is NULL, it fails the document instead. */
bool node_flag(struct document *document, const struct node *node, const char *name, bool fallback,
               const char **unreadable);
uint32_t node_color(struct document *document, const struct node *node, const char *name,
                    uint32_t fallback, const char **unreadable);
double node_lenient_real(struct document *document, const struct node *node, const char *name,
                         double fallback, const char **unreadable);
/* This gives the value's place in `choices`, with 0 as the fallback. */
int node_choice(struct document *document, const struct node *node, const char *name,
                const char *const *choices, const char **unreadable);
/* Makes such a message. `expected` says what the value must be. */
void note_unreadable(struct document *document, const struct node *node, const char *name,
                     const char *expected, const char **unreadable);

/* An ordinary picture does not depend on these three, so they cannot fail a document. */
double read_real_loosely(const struct node *node, const char *name, double fallback);
const char *read_class_name(struct document *document, const struct node *owner,
                            const char *fallback);
struct z_level read_level(struct document *document, const struct node *owner,
                          struct z_level fallback);

/* Old image layers in TMX have their offset as x and y. */
bool has_old_image_offset(const struct document *document, const struct node *layer);

/* Fails if `name` is one of the format's `names` in another letter case, since all that it holds
 * would be passed over as unknown. */
void check_letter_case(struct document *document, int line, const char *name,
                       const char *const *names);
/* Looks in and below `node` for an element or attribute in the wrong case, and returns false at the
 * first. That fails an XML document. Other programs write JSON with keys of their own, so there it
 * is only a warning. */
bool check_names(struct document *document, const struct node *node,
                 const struct warning_sink *warnings);

typedef int (*item_comparator)(const void *left, const void *right);

/* Returns a sorted copy of `*count` items, in the model. Equal items keep their order, which
 * qsort() does not promise. With `keeps_only_last`, each replaces the one before it. */
void *sort_into_model(struct document *document, const void *items, size_t *count, size_t size,
                      item_comparator compare, bool keeps_only_last);

/* Programs that have only signed integers write a flipped tile's gid as a negative number. Those
 * from this one to -1 would be tiles of no real tileset. */
#define MIN_PLAIN_NUMBER (-(INT64_C(1) << 27))

static inline bool is_gid(int64_t number)
{
    return number < 0 ? number >= INT32_MIN && number < MIN_PLAIN_NUMBER : number <= UINT32_MAX;
}

/* Reads a number within the limit on coordinates from the start of `text`. Returns the rest of the
 * text, or NULL if there is no such number. */
const char *parse_real(const char *text, double *value);
